package fetch

import (
	"context"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/andybalholm/brotli"

	"sitelens/internal/egress"
	"sitelens/internal/testenv"
	"sitelens/internal/weburl"
)

func newFetcher(t *testing.T, network egress.Config, cfg Config) *Fetcher {
	t.Helper()
	n, err := egress.New(network)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(n.CloseIdleConnections)
	return New(n.Guarded(), cfg)
}

func onWeb(t *testing.T, cfg Config) (*testenv.Web, *Fetcher) {
	t.Helper()
	web := testenv.NewWeb(t)
	return web, newFetcher(t, egress.Config{Offline: true, Proxy: web.ProxyURL, CAFile: web.CAFile}, cfg)
}

func get(f *Fetcher, url string, opts Options) (*Response, Reason) {
	target, _ := weburl.Parse(url)
	res, err := f.Get(context.Background(), target, opts)
	if failure, ok := errors.AsType[*Error](err); ok {
		return nil, failure.Reason
	}
	return res, ""
}

func redirectTo(location string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, location, http.StatusFound) }
}

func TestEveryHopIsKept(t *testing.T) {
	web, f := onWeb(t, Config{})
	web.Handle("https://a.example/", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Set-Cookie", "session=1")
		redirectTo("/stub")(w, r)
	})
	web.HTML("https://a.example/stub", `<meta http-equiv="refresh" content="0; url=/end">`)
	web.Handle("https://a.example/end", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Encoding", "br")
		bw := brotli.NewWriter(w)
		_, _ = io.WriteString(bw, "<title>"+r.Proto+" "+r.Header.Get("Cookie")+"</title>")
		_ = bw.Close()
	})
	res, reason := get(f, "a.example", Options{})
	if reason != "" {
		t.Fatal(reason)
	}
	if len(res.Hops) != 3 || res.Hops[0].Cookies()[0].Name != "session" || res.URL.Path != "/end" || res.Page.Title != "HTTP/2.0 session=1" {
		t.Errorf("hops %+v, title %q", res.Hops, res.Page.Title)
	}
}

func TestFailuresHaveReasons(t *testing.T) {
	web, f := onWeb(t, Config{Timeout: time.Second})
	web.Handle("https://a.example/loop", redirectTo("/loop"))
	web.Handle("https://a.example/app", redirectTo("myapp://open"))
	web.Handle("https://a.example/inside", redirectTo(web.ProxyURL))
	web.Handle("https://a.example/stall", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	web.HTML("https://a.example/image", "\x89PNG\r\n\x1a\n")
	web.Handle("https://a.example/corrupt", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		_, _ = io.WriteString(w, "this is not compressed")
	})
	for path, want := range map[string]Reason{
		"loop": TooManyRedirects, "app": BadRedirect, "inside": AddressRefused, "stall": Timeout, "image": UnsupportedType, "corrupt": BadResponse,
	} {
		if _, got := get(f, "https://a.example/"+path, Options{}); got != want {
			t.Errorf("%s: %q, want %q", path, got, want)
		}
	}
	if hits := web.Hits("https://a.example/loop"); hits != MaxRedirects+1 {
		t.Errorf("the loop was requested %d times", hits)
	}
}

func TestDirectConnections(t *testing.T) {
	hello := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "plain words") })
	plain, selfSigned, closed := httptest.NewServer(hello), httptest.NewUnstartedServer(hello), httptest.NewServer(hello)
	selfSigned.Config.ErrorLog = log.New(io.Discard, "", 0)
	selfSigned.StartTLS()
	defer plain.Close()
	defer selfSigned.Close()
	closed.Close()
	f := newFetcher(t, egress.Config{AllowNetworks: []string{"127.0.0.1"}}, Config{})

	if res, reason := get(f, plain.Listener.Addr().String(), Options{}); reason != "" || res.URL.Scheme != "http" || res.Page.Text != "plain words" {
		t.Errorf("a bare host did not fall back on http: %+v %s", res, reason)
	}
	for url, want := range map[string]Reason{selfSigned.URL: TLSError, selfSigned.Listener.Addr().String(): TLSError, closed.URL: ConnectionFailed} {
		if _, got := get(f, url, Options{}); got != want {
			t.Errorf("%s: %q, want %q", url, got, want)
		}
	}
}

func TestBodyStopsAtTheLimit(t *testing.T) {
	web, f := onWeb(t, Config{})
	web.HTML("http://a.example/", strings.Repeat("é", MaxBodyBytes))
	if res, _ := get(f, "http://a.example/", Options{Raw: true}); len(res.Body) != MaxBodyBytes {
		t.Errorf("read %d bytes", len(res.Body))
	}
}

func TestOneHostGetsFewRequestsAtOnce(t *testing.T) {
	web, f := onWeb(t, Config{PerHost: 2})
	var running atomic.Int32
	web.Handle("http://a.example", func(http.ResponseWriter, *http.Request) {
		if running.Add(1) > 2 {
			t.Error("more than two requests at once")
		}
		time.Sleep(10 * time.Millisecond)
		running.Add(-1)
	})
	var callers sync.WaitGroup
	for range 10 {
		callers.Go(func() { get(f, "http://a.example/", Options{}) })
	}
	callers.Wait()
	if web.Hits("http://a.example/") != 10 || len(f.hosts.hosts) != 0 {
		t.Errorf("%d requests; %d hosts remembered", web.Hits("http://a.example/"), len(f.hosts.hosts))
	}
}

func TestOnlyFurtherPagesObeyRobots(t *testing.T) {
	web, f := onWeb(t, Config{})
	web.HTML("https://a.example", "<p>words")
	web.HTML("https://a.example/robots.txt", "User-agent: *\nDisallow: /private")
	web.Handle("https://a.example/moved", redirectTo("/private"))
	web.HTML("https://open.example/about", "<p>words")
	for _, c := range []struct {
		url     string
		further bool
		want    Reason
	}{
		{"https://a.example/private", false, ""}, {"https://a.example/private", true, RobotsDisallowed}, {"https://a.example/moved", true, RobotsDisallowed},
		{"https://a.example/about", true, ""}, {"https://open.example/about", true, ""},
	} {
		if _, got := get(f, c.url, Options{Further: c.further}); got != c.want {
			t.Errorf("%+v: %q", c, got)
		}
	}
}

func TestAnUnreadRobotsFileIsWorthAnotherTry(t *testing.T) {
	web, f := onWeb(t, Config{})
	web.Handle("https://a.example/robots.txt", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) })
	target, _ := weburl.Parse("https://a.example/")
	_, err := f.Get(t.Context(), target, Options{Further: true})
	if failure, ok := errors.AsType[*Error](err); !ok || failure.Reason != RobotsDisallowed || !failure.Retryable() {
		t.Errorf("got %#v", err)
	}
}

func TestRobotsRules(t *testing.T) {
	rules := parseRobots("User-agent: *\nDisallow: /\n\nuser-agent: other\r\nUSER-AGENT: SiteLens/1.0 # us\r\nDisallow: /a\nAllow: /a/open\n" +
		"Disallow: /*.pdf$\nDisallow: /tie\nAllow: /tie\nUser-agent: third\nDisallow: /b\nUser-agent: sitelens\nDisallow: /caf%C3%A9\nDisallow:")
	for uri, want := range map[string]bool{
		"/": true, "/a/x": false, "/a/open/x": true, "/x.pdf": false, "/x.pdf?v=1": true, "/tie": true, "/b": true, "/café": false, "/A": true,
	} {
		if got := robotsAllow(rules, uri); got != want {
			t.Errorf("%s: allowed = %v", uri, got)
		}
	}
}

func FuzzRobots(f *testing.F) {
	f.Add("User-agent: *\nDisallow: /*a*$\nAllow: /%zz", "/banana")
	f.Fuzz(func(t *testing.T, file, uri string) {
		if !robotsAllow(parseRobots(file), uri) && !strings.Contains(strings.ToLower(file), "disallow") {
			t.Error("forbidden without a rule")
		}
	})
}

func TestRedirectToAnAddressWithAStrayPercentSign(t *testing.T) {
	web, f := onWeb(t, Config{})
	web.Handle("https://a.example/", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Location", "/50%-off")
		w.WriteHeader(http.StatusFound)
	})
	web.HTML("https://a.example/50%25-off", "<p>sale")
	if res, reason := get(f, "https://a.example/", Options{}); reason != "" || res.Page.Text != "sale" {
		t.Errorf("%+v, %q", res, reason)
	}
}

func TestRedirectWithinAHostKeepsItsConnection(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Peer", r.RemoteAddr)
		if r.URL.Path == "/" {
			redirectTo("/en/")(w, r)
		}
	}))
	defer site.Close()
	res, reason := get(newFetcher(t, egress.Config{AllowNetworks: []string{"127.0.0.1"}}, Config{}), site.URL, Options{})
	if reason != "" || res.Hops[0].Header.Get("Peer") != res.Hops[1].Header.Get("Peer") {
		t.Errorf("%+v, %q", res, reason)
	}
}

func TestTextIsNotTakenForAnotherType(t *testing.T) {
	web, f := onWeb(t, Config{})
	web.HTML("https://a.example/", "BMW dealers near you")
	web.Handle("https://a.example/robots.txt", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/octet-stream")
		_, _ = io.WriteString(w, "User-agent: *\nDisallow: /")
	})
	if _, reason := get(f, "https://a.example/", Options{}); reason != "" {
		t.Errorf("a text that begins like a bitmap: %q", reason)
	}
	if _, reason := get(f, "https://a.example/", Options{Further: true}); reason != RobotsDisallowed {
		t.Errorf("a robots.txt served as a download: %q", reason)
	}
}

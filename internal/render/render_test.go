package render

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"sitelens/internal/egress"
	"sitelens/internal/fetch"
	"sitelens/internal/page"
	"sitelens/internal/testenv"
	"sitelens/internal/weburl"
)

// site serves files on 127.0.0.1, the only address that the browser is allowed.
type site struct {
	*httptest.Server
	hits atomic.Int32 // of the page itself
}

func newSite(t *testing.T, files map[string]string) *site {
	t.Helper()
	s, done := &site{}, make(chan struct{})
	finish := sync.OnceFunc(func() { close(done) })
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch path := r.URL.Path; {
		case path == "/":
			s.hits.Add(1)
			http.SetCookie(w, &http.Cookie{Name: "session", Value: "1"})
		case path == "/wait": // keeps a page from going quiet while a busy machine holds its scripts up
			select {
			case <-done:
			case <-r.Context().Done():
			}
		case path == "/done":
			finish()
		case path == "/echo":
			w.Header().Set("Set-Cookie", "visitor=2; Max-Age=600")
			fmt.Fprint(w, r.Header.Get("Cookie"))
		case strings.HasPrefix(files[path], "http"):
			http.Redirect(w, r, files[path], http.StatusFound)
		case strings.HasSuffix(path, ".js"):
			w.Header().Set("Content-Type", "text/javascript")
		}
		fmt.Fprint(w, files[r.URL.Path])
	}))
	t.Cleanup(s.Close)
	return s
}

func render(t *testing.T, s *site, timeout time.Duration) (*page.Page, *page.Browsed, error) {
	t.Helper()
	network, err := egress.New(egress.Config{Offline: true, AllowNetworks: []string{"127.0.0.1/32"}})
	testenv.Check(t, err)
	target, err := weburl.Parse(s.URL)
	testenv.Check(t, err)
	res, err := fetch.New(network.Guarded(), fetch.Config{}).Get(t.Context(), target, fetch.Options{})
	testenv.Check(t, err)
	b, err := New(Config{
		Client: network.Guarded(), Path: testenv.Chromium(t), Timeout: timeout, SlotWords: []string{"ad"},
		Globals: func(context.Context) []string { return []string{"lib.version", "lib.missing.deep", "app"} },
	})
	testenv.Check(t, err)
	return b.Render(t.Context(), res, "")
}

const patience = time.Minute // for a busy machine; a quiet page ends long before

func TestScriptsRun(t *testing.T) {
	s := newSite(t, map[string]string{
		"/": `<!doctype html><body style="margin:0"><img hidden src="/wait"><div id="app"></div><script src="/app.js"></script>`,
		"/app.js": `alert("hello"); window.lib = {version: "2.1"}; window.pbjs = {adUnits: [{bids: [{bidder: "openx"}]}]};
			fetch("/echo").then(r => r.text()).then(cookies => app.innerHTML = "<p style='height:1000px;margin:0'>Größe " + cookies + "</p>" +
				"<div class='ad-wrap'><div class='ad' style='width:683px;height:1000px'></div></div><div class='ad' hidden></div>").then(() => fetch("/done"))`,
	})
	p, browsed, err := render(t, s, patience)
	testenv.Check(t, err)
	if p.Text != "Größe session=1" || s.hits.Load() != 1 {
		t.Errorf("the text is %q after %d fetches", p.Text, s.hits.Load())
	}
	if browsed.AdSlots != 1 || browsed.AdShare < 0.24 || browsed.AdShare > 0.26 {
		t.Errorf("%d slots take %.3f, want one that takes a quarter", browsed.AdSlots, browsed.AdShare)
	}
	cookie := page.BrowserCookie{Name: "visitor", Value: "2", Domain: "127.0.0.1", Persistent: true}
	if len(browsed.Globals) != 1 || browsed.Globals["lib.version"] != "2.1" || !slices.Contains(browsed.Cookies, cookie) ||
		!slices.Equal(browsed.Bidders, []string{"openx"}) || !slices.Equal(browsed.ScriptURLs, []string{s.URL + "/app.js"}) {
		t.Errorf("got %+v", browsed)
	}
	for _, address := range browsed.Requests {
		if !strings.HasPrefix(address, s.URL) {
			t.Errorf("the browser asked for %s, which the page did not", address)
		}
	}
}

func TestOnlyAllowedAddressesAreReached(t *testing.T) {
	private, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.2:0")
	if err != nil {
		t.Skip("this system has one loopback address:", err)
	}
	defer private.Close()
	addr := private.Addr().String()
	datagrams, err := new(net.ListenConfig).ListenPacket(t.Context(), "udp", addr)
	testenv.Check(t, err)
	defer datagrams.Close()
	var reached atomic.Bool
	go func() {
		if _, err := private.Accept(); err == nil {
			reached.Store(true)
		}
	}()
	go func() {
		if _, _, err := datagrams.ReadFrom(make([]byte, 1500)); err == nil {
			reached.Store(true)
		}
	}()

	s := newSite(t, map[string]string{
		"/bounce":    "http://" + addr + "/",
		"/worker.js": `fetch("http://` + addr + `/").catch(() => fetch("/worker-ran")).then(() => postMessage(""))`,
		"/": strings.ReplaceAll(`<img src="/wait"><link rel="preconnect" href="http://ADDR"><img src="http://ADDR/"><img src="/bounce">
			<iframe src="http://ADDR/"></iframe><script src="http://ADDR/a.js"></script><script>
			Promise.all([
				fetch("http://ADDR/", {mode: "no-cors"}).catch(() => document.body.append("refused")),
				new Promise(ran => new Worker("/worker.js").onmessage = ran),
			]).then(() => fetch("/done"));
			navigator.sendBeacon("http://ADDR/"); new WebSocket("ws://ADDR/"); open("http://ADDR/");
			new WebTransport("https://ADDR/");
			const peer = new RTCPeerConnection({iceServers: [{urls: ["stun:ADDR", "turn:ADDR?transport=tcp"], username: "a", credential: "b"}]});
			peer.createDataChannel(""); peer.setLocalDescription(); document.body.append("tried ");
			</script>`, "ADDR", addr),
	})
	p, browsed, err := render(t, s, patience)
	testenv.Check(t, err)
	if !strings.Contains(p.Text, "tried refused") || !slices.Contains(browsed.Requests, s.URL+"/worker-ran") {
		t.Errorf("the page did not try everything: %q, %v", p.Text, browsed.Requests)
	}
	if reached.Load() {
		t.Error("the page reached an address that is not allowed")
	}
}

func TestEndlessScriptLeavesNothingBehind(t *testing.T) {
	temporary, err := os.MkdirTemp("", "t") // t.TempDir is too long for the browser's socket
	testenv.Check(t, err)
	defer os.RemoveAll(temporary)
	t.Setenv("TMPDIR", temporary)
	_, _, err = render(t, newSite(t, map[string]string{"/": "<p>a</p><script>for(;;){}</script>"}), 4*time.Second)
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, want a time-out", err)
	}
	testenv.Eventually(t, "the browser's processes and files are gone", func() bool {
		processes, _ := filepath.Glob("/proc/[0-9]*/cmdline")
		files, _ := os.ReadDir(temporary)
		return len(files) == 0 && !slices.ContainsFunc(processes, func(file string) bool {
			line, _ := os.ReadFile(file)
			return strings.Contains(string(line), temporary)
		})
	})
}

package e2e

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"sitelens/internal/testenv"
)

// These benchmarks do a fixed amount of work: run them with -benchtime 1x.

const benchCallers = 50

// sites serves pages under any query, so that a counter in the query misses every cache.
type sites struct {
	scheme string
	pages  []testenv.SavedPage
}

func (s sites) serve(web *testenv.Web) {
	for i, p := range s.pages {
		web.Handle(s.origin(i), p.ServeHTTP)
	}
}

func (s sites) origin(i int) string {
	u, _ := url.Parse(s.pages[i%len(s.pages)].URL)
	return s.scheme + "://" + u.Host
}

func (s sites) url(i int) string {
	u, _ := url.Parse(s.pages[i%len(s.pages)].URL)
	return fmt.Sprintf("%s%s?n=%d", s.origin(i), cmp.Or(u.EscapedPath(), "/"), i)
}

func (s sites) urls(count int) []string {
	urls := make([]string, count)
	for i := range urls {
		urls[i] = s.url(i)
	}
	return urls
}

// feature is one analysis, with the ways to ask for it.
type feature struct {
	name    string
	command []string
	form    []string // the path, then parameters
	v1      string
	batch   bool
}

func features() []feature {
	return []feature{
		{name: "categorize", command: []string{"categorize"}, form: []string{urlEndpoint, "data_type", "url"}, v1: "/v1/categorize", batch: true},
		{name: "enrich", command: []string{"enrich"}, form: []string{urlEndpoint, "data_type", "url", "expanded_categories", "1", "enrichment_model", "standard"}, v1: "/v1/enrich"},
		{name: "technologies", command: []string{"technologies"}, v1: "/v1/technologies"},
		{name: "check", command: []string{"check"}, form: []string{urlEndpoint, "data_type", "url", "expanded_categories", "malware_social_engineering_malicious_software_detection"}},
		{name: "audience", command: []string{"audience"}, form: []string{"/api/audience/segment.php", "format", "structured"}},
		{name: "mfa", command: []string{"mfa"}, form: []string{"/api/mfa/score.php"}},
		{name: "coppa", command: []string{"coppa"}, form: []string{"/api/coppa/score.php"}},
	}
}

// BenchmarkFeatures runs every feature through every interface, with the cache missed.
func BenchmarkFeatures(b *testing.B) {
	saved := testenv.Pages(b)
	var small, large []testenv.SavedPage
	for i, p := range saved {
		small = append(small, testenv.SavedPage{URL: p.URL, Encoding: "utf-8", Body: []byte(soupPage())})
		if p.IsContent() && i%10 == 0 {
			p.Body = bytes.Repeat(p.Body, 10)
			large = append(large, p)
		}
	}
	for _, f := range features() {
		for _, size := range []struct {
			name  string
			pages []testenv.SavedPage
			count int
		}{{"small", small, 2000}, {"usual", saved, 2 * len(saved)}, {"tenfold", large, 2 * len(large)}} {
			b.Run(f.name+"/"+size.name, func(b *testing.B) { f.measure(b, sites{"http", size.pages}, size.count) })
		}
	}
}

func (f feature) measure(b *testing.B, s sites, count int) {
	through := func(name string, offered bool, run func(*testing.B, *install)) {
		if offered {
			b.Run(name, func(b *testing.B) {
				in := newInstall(b)
				s.serve(in.web)
				run(b, in)
			})
		}
	}
	through("cli", f.command != nil, func(b *testing.B, in *install) {
		measureCommand(b, in, count, slices.Concat(f.command, []string{"--input", in.write("urls.txt", strings.Join(s.urls(count), "\n"))})...)
	})
	through("form", f.form != nil, func(b *testing.B, in *install) {
		n := in.serve()
		measureCalls(b, n, benchCallers, count, func(i int) reply { return n.form(f.form[0], slices.Concat(f.form[1:], []string{"query", s.url(i)})...) })
	})
	through("v1", f.v1 != "", func(b *testing.B, in *install) {
		n := in.serve()
		measureCalls(b, n, benchCallers, count, func(i int) reply { return n.get(f.v1 + "?domain=" + url.QueryEscape(s.url(i))) })
	})
	through("batch", f.batch, func(b *testing.B, in *install) {
		n := in.serve()
		count := min(count, 1000)
		body, _ := json.Marshal(map[string]any{"domains": s.urls(count)})
		measureServer(b, n, count, func() {
			id := n.call("POST", "/v1/batch/categorize", string(body)).expect(202).at("batch_id")
			testenv.Eventually(b, "the batch is done", func() bool { return n.get("/v1/batch/"+id).at("status") == "completed" })
		})
	})
}

// BenchmarkSavedPages is the cost of a URL from request to reply. "as-the-web"
// adds what real sites bring: gzip, and a TLS handshake for every page.
func BenchmarkSavedPages(b *testing.B) {
	pages := testenv.Pages(b)
	for _, variant := range []string{"plain", "as-the-web"} {
		b.Run(variant, func(b *testing.B) {
			in, s := newInstall(b), sites{"http", pages}
			s.serve(in.web)
			if variant == "as-the-web" {
				s.scheme = "https"
				for i, p := range pages {
					in.web.Handle(s.origin(i), packedOnce(p))
				}
			}
			n := in.serve("--metrics-listen", cmp.Or(os.Getenv("SITELENS_METRICS_LISTEN"), "127.0.0.1:0"))
			measureCalls(b, n, benchCallers, 10*len(pages), func(i int) reply { return n.categorizeURL(s.url(i)) })
		})
	}
}

func packedOnce(p testenv.SavedPage) http.HandlerFunc {
	var packed bytes.Buffer
	zw := gzip.NewWriter(&packed)
	_, _ = zw.Write(p.Body)
	_ = zw.Close()
	p.Body = packed.Bytes()
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		w.Header().Set("Connection", "close")
		p.ServeHTTP(w, r)
	}
}

func BenchmarkText(b *testing.B) {
	news := testenv.Dataset[testenv.Example](b, "bbc-news", "dev")
	for _, size := range []int{200, 2000, 20_000} {
		const count = 2000
		text := func(i int) string {
			var all strings.Builder
			for ; all.Len() < size; i++ {
				all.WriteString(strings.ReplaceAll(news[i%len(news)].Text, "\n", " "))
			}
			return all.String()[:size]
		}
		b.Run(fmt.Sprintf("%d-bytes/cli", size), func(b *testing.B) {
			in, list := newInstall(b), new(strings.Builder)
			for i := range count {
				_ = json.NewEncoder(list).Encode(map[string]string{"text": text(i)})
			}
			measureCommand(b, in, count, "categorize", "--text-rows", "--input", in.write("texts.jsonl", list.String()))
		})
		b.Run(fmt.Sprintf("%d-bytes/form", size), func(b *testing.B) {
			n := newInstall(b).serve()
			measureCalls(b, n, benchCallers, count, func(i int) reply { return n.categorizeText(text(i)) })
		})
	}
}

// BenchmarkOneCommand is one text, from the start of the process to its exit.
func BenchmarkOneCommand(b *testing.B) {
	in, took := newInstall(b), make([]time.Duration, 21)
	for i := range took {
		start := time.Now()
		in.run("categorize", "--text", soupText)
		took[i] = time.Since(start)
	}
	slices.Sort(took)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(milliseconds(took[len(took)/2]), "p50-ms")
}

// BenchmarkLongList shows whether memory grows with the list.
func BenchmarkLongList(b *testing.B) {
	for _, count := range []int{10_000, 100_000, 300_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			in, s := newInstall(b), sites{scheme: "http"}
			for i := range 100 {
				s.pages = append(s.pages, testenv.SavedPage{URL: fmt.Sprintf("http://site%d.example/", i), Encoding: "utf-8", Body: []byte(soupPage())})
			}
			s.serve(in.web)
			measureCommand(b, in, count, "categorize", "--input", in.write("urls.txt", strings.Join(s.urls(count), "\n")))
		})
	}
}

// BenchmarkCachedCall compares a cached, metered call with the health check, under wrk.
func BenchmarkCachedCall(b *testing.B) {
	wrk := testenv.Program(b, "wrk")
	in := newInstall(b)
	in.web.HTML("https://kitchen.example/", soupPage())
	n := in.serve()
	load := func(path string) (perSecond, cpuMicroseconds float64, p99 time.Duration) {
		n.get(path).expect(200)
		before := n.footprint().cpu
		out, err := exec.Command(wrk, "-t1", "-c50", "-d5s", "--latency", "-H", "Authorization: Bearer "+n.key, n.url+path).Output()
		if err != nil || bytes.Contains(out, []byte("Non-2xx")) {
			b.Fatalf("%v: %s", err, out)
		}
		_, after, _ := strings.Cut(string(out), " 99% ")
		p99, _ = time.ParseDuration(strings.Fields(after)[0])
		cpu := n.footprint().cpu - before
		return number(string(out), `Requests/sec:\s*([\d.]+)`), float64(cpu.Microseconds()) / number(string(out), `(\d+) requests in`), p99
	}
	healthRate, healthCPU, _ := load("/healthz")
	rate, cpu, p99 := load("/v1/categorize?domain=kitchen.example")
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(healthRate, "healthz/s")
	b.ReportMetric(healthCPU, "healthz-cpu-us")
	b.ReportMetric(rate, "calls/s")
	b.ReportMetric(cpu, "call-cpu-us")
	b.ReportMetric(rate/healthRate, "ratio")
	b.ReportMetric(milliseconds(p99), "p99-ms")
}

// BenchmarkSoak keeps 500 callers on sites that take a second, for $SITELENS_TEST_SOAK or 20 s.
func BenchmarkSoak(b *testing.B) {
	length, err := time.ParseDuration(cmp.Or(os.Getenv("SITELENS_TEST_SOAK"), "20s"))
	testenv.Check(b, err)
	in := newInstall(b)
	s := sites{"http", slices.DeleteFunc(testenv.Pages(b), func(p testenv.SavedPage) bool { return !p.IsContent() })}
	for i, p := range s.pages {
		in.web.Handle(s.origin(i), func(w http.ResponseWriter, r *http.Request) {
			time.Sleep(time.Second)
			p.ServeHTTP(w, r)
		})
	}
	n := in.serve("--metrics-listen", "127.0.0.1:0")
	metricsURL := n.await(`metrics.*?(http://[\d.:]+/metrics)`)
	goroutines := func() float64 {
		res, err := n.client.Get(metricsURL)
		testenv.Check(b, err)
		defer res.Body.Close()
		body, _ := io.ReadAll(res.Body)
		return number(string(body), `\ngo_goroutines (\d+)`)
	}
	n.categorizeURL(s.url(0)).expect(200)
	time.Sleep(8 * time.Second) // the job queues start one by one
	restingGoroutines, resting := goroutines(), n.footprint()

	var (
		calls   atomic.Int64
		callers sync.WaitGroup
		end     = time.Now().Add(length)
	)
	for range 500 {
		callers.Go(func() {
			for time.Now().Before(end) && !b.Failed() {
				n.categorizeURL(s.url(int(calls.Add(1)))).expect(200)
			}
		})
	}
	var resident []string
	for range 10 {
		time.Sleep(length / 10)
		resident = append(resident, fmt.Sprintf("%.0f", n.footprint().residentMB))
	}
	callers.Wait()
	b.Logf("resident MB at each tenth: %s", strings.Join(resident, " "))
	testenv.Eventually(b, "idle connections are closed", func() bool {
		n.client.CloseIdleConnections()
		return goroutines() <= restingGoroutines+5 && n.footprint().descriptors <= resting.descriptors+20
	})
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(calls.Load())/length.Seconds(), "items/s")
	b.ReportMetric(n.footprint().peakResidentMB, "peak-MB")
	b.ReportMetric(goroutines()-restingGoroutines, "goroutines-left")
	b.ReportMetric(float64(n.footprint().descriptors-resting.descriptors), "descriptors-left")
}

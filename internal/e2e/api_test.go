package e2e

import (
	"io"
	"net/http"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"sitelens/internal/testenv"
)

func TestFormAPIShapesAndErrors(t *testing.T) {
	t.Parallel()
	in := newInstall(t)
	in.web.HTML("https://paper.example/sport/derby", footballPage())
	in.web.Handle("https://paper.example/report.pdf", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "%PDF-1.7") })
	n := in.serve()

	r := n.categorizeURL("http://https://PAPER.example./sport/derby").expect(200,
		"status", 200, "error", "absent", "domain", "paper.example", "language", "en", "meta.source", "page", "meta.request_id", "req_*",
		"iab_taxonomy.0.0", "Category name: Sports*", "iab_taxonomy.0.1", "Confidence: *", "iab_taxonomy_version2.0.0", "Category name: Sports*",
		"filtering_taxonomy.0.0", "Category name: *", "categories.0.name", "Sports*", "total_credits", "*", "remaining_credits", "*")
	r.has("iab_classification", r.at("iab_taxonomy"), "meta.request_id", r.header.Get("X-Request-Id"))
	n.form(urlEndpoint, "data_type", "text", "query", soupText).expect(200, "categories.0.name", "Food & Drink*", "domain", "null")
	n.categorizeText(soupText, "explain", "1").expect(200, "categories.0.phrases.0", "*", "explanation", `{"*`)

	const form = "application/x-www-form-urlencoded"
	n.call("POST", textEndpoint, "api_key="+operatorKey+"&data_type=text&query=50% off; tomato soup recipe", "Content-Type", form).
		expect(200, "categories.0.name", "Food & Drink*")
	n.get(textEndpoint+"?api_key="+operatorKey+"&data_type=text&query=tomato+soup+recipe").expect(200, "categories.0.name", "Food & Drink*")

	n.as("wrong").categorizeText(soupText).expect(401, "status", 401, "classification", "invalid*", "total_credits", "absent")
	n.form(urlEndpoint, "query", "paper.example").expect(400, "status", 407, "remaining_credits", "*")
	n.categorizeText(soupText, "api_key", operatorKey+"\n").expect(200)
	n.categorizeURL("paper.example/sport/derby", "expanded_categories", "malware").expect(400, "classification", "expanded_categories must be*")
	n.categorizeURL("pаypal.com", "expanded_categories", malwareOnly).expect(200, "threat.page_read", false, "iab_classification", "[]")
	n.categorizeURL("").expect(400, "status", 400)
	n.categorizeURL("ftp://paper.example/").expect(400, "classification", "not a valid URL*")
	n.categorizeText(strings.Repeat("word ", 1<<18)).expect(400, "classification", "the text is longer*")
	n.categorizeText("").expect(410, "status", 410, "reason", "empty", "retryable", false)
	n.categorizeText("12 + 34 …").expect(410, "reason", "empty")
	n.categorizeURL("paper.example/gone").expect(410, "reason", "error_page")
	n.categorizeURL("paper.example/report.pdf").expect(410, "reason", "unsupported_type")
	n.categorizeURL("down.example").expect(411, "status", 411, "reason", "proxy_error", "retryable", true)
	n.categorizeURL(in.web.ProxyURL).expect(411, "reason", "address_refused", "retryable", false)
	n.call("POST", "/"+textEndpoint, "", "Content-Type", form).expect(401, "status", 401)
	n.get("/api/nothing.php").expect(404, "status", 404)

	n.stop()
	for _, secret := range []string{operatorKey, "tomato", "derby"} {
		if strings.Contains(n.output(), secret) {
			t.Errorf("the log holds %q:\n%s", secret, n.output())
		}
	}
}

func TestV1Categorize(t *testing.T) {
	t.Parallel()
	in := newInstall(t)
	in.web.HTML("https://www.kitchen.example/", soupPage()) // the bare name is down
	in.web.HTML("https://blank.example/", "<html></html>")
	n := in.serve()

	n.get("/v1/categorize?domain=kitchen.example").expect(200,
		"domain", "kitchen.example", "categories.0.name", "Food & Drink*", "categories.0.tier", "*", "meta.credits_used", 1, "meta.cached", false)
	n.get("/v1/categorize?domain=kitchen.example").expect(200, "meta.cached", true)
	n.as("").get("/v1/categorize?domain=kitchen.example").expect(401, "error", "unauthorized", "message", "*")
	n.get("/v1/categorize").expect(400, "error", "invalid_request")
	n.get("/v1/categorize?domain=down.example").expect(422, "error", "unreachable")
	n.get("/v1/categorize?domain=blank.example").expect(422, "error", "no_content")
	n.get("/v1/nothing").expect(404, "error", "not_found")
	n.call("DELETE", "/v1/categorize", "").expect(405, "error", "method_not_allowed")
	if r := n.call("OPTIONS", "/v1/categorize", "").expect(204); r.header.Get("Access-Control-Allow-Origin") != "*" {
		t.Errorf("CORS is closed: %v", r.header)
	}
}

func TestCacheSharesOneFetchAndSurvivesARestart(t *testing.T) {
	t.Parallel()
	const url = "https://paper.example/story?token=s3cret"
	in := newInstall(t)
	in.web.Handle(url, func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(200 * time.Millisecond)
		_, _ = io.WriteString(w, footballPage())
	})
	n := in.serve()

	n.categorizeURL(url, "html", soupPage()).expect(200, "categories.0.name", "Food & Drink*")
	var callers sync.WaitGroup
	for range 50 {
		callers.Go(func() { n.categorizeURL(url).expect(200, "categories.0.name", "Sports*") })
	}
	callers.Wait()
	if code := n.stop(); code != 0 {
		t.Errorf("exit code %d: %s", code, n.output())
	}
	if strings.Contains(in.read("data/sitelens.db"), "s3cret") {
		t.Error("the URL's query is in the database")
	}

	n = in.serve()
	n.categorizeURL(url).expect(200, "meta.cached", true)
	if hits := in.web.Hits(url); hits != 1 {
		t.Errorf("fetched %d times, want once", hits)
	}
	in.web.HTML(url, soupPage())
	n.categorizeURL(url, "refresh", "1").expect(200, "categories.0.name", "Food & Drink*", "meta.cached", false)
	n.categorizeURL(url).expect(200, "categories.0.name", "Food & Drink*", "meta.cached", true)
}

func TestRootDomainStandsInOnlyWhenAsked(t *testing.T) {
	t.Parallel()
	const fallback = "use_domain_as_basis_of_categorization_for_insufficient_subdomain_content"
	in := newInstall(t)
	in.web.HTML("https://club.example/", footballPage())
	in.web.Handle("https://cdn.club.example", http.NotFound)
	in.web.HTML("https://food.club.example/", soupPage())
	n := in.serve()

	n.categorizeURL("cdn.club.example", fallback, "1").expect(200, "categories.0.name", "Sports*", "meta.source", "domain_root", "domain", "cdn.club.example")
	n.categorizeURL("cdn.club.example").expect(410)
	n.categorizeURL("food.club.example", fallback, "1").expect(200, "categories.0.name", "Food & Drink*", "meta.source", "page")
}

func TestFirstStartPrintsAKeyAndACurlLineOnce(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "curl")
	in := newInstall(t)
	delete(in.env, "SITELENS_API_KEY")
	n := in.serve()
	out, err := exec.Command("sh", "-c", n.await(`curl .*`)+" --noproxy '*'").Output()
	if err != nil {
		t.Fatal(err)
	}
	reply{t: t, body: string(out)}.has("status", 200, "categories.0.name", "Food & Drink*")
	n.stop()
	if again := in.serve().output(); strings.Contains(again, "api_key=") {
		t.Errorf("the second start printed a key:\n%s", again)
	}
}

func TestOverloadIsShedAndShutdownWaits(t *testing.T) {
	t.Parallel()
	in := newInstall(t)
	release := make(chan struct{})
	in.web.Handle("https://slow.example/", func(w http.ResponseWriter, _ *http.Request) {
		<-release
		_, _ = io.WriteString(w, soupPage())
	})
	n := in.serve("--max-requests", "1", "--metrics-listen", "127.0.0.1:0")
	var slow sync.WaitGroup
	slow.Go(func() { n.categorizeURL("slow.example").expect(200) })
	testenv.Eventually(t, "the slow call has started", func() bool { return in.web.Hits("https://slow.example/") == 1 })

	if r := n.categorizeText(soupText).expect(503, "status", 503); r.header.Get("Retry-After") == "" {
		t.Error("no Retry-After")
	}
	n.get("/v1/categorize?domain=a.example").expect(503, "error", "unavailable")
	n.get("/healthz").expect(200)
	n.get("/readyz").expect(200)
	metrics := *n
	metrics.url = n.await(`metrics.*?(http://[\d.:]+)`)
	if body := metrics.get("/metrics").body; !strings.Contains(body, `status="503"} 2`) {
		t.Errorf("the refusals were not counted:\n%s", body)
	}

	time.AfterFunc(300*time.Millisecond, func() { close(release) })
	if code := n.stop(); code != 0 {
		t.Errorf("exit code %d: %s", code, n.output())
	}
	slow.Wait()
}

func TestMetricsAreNotPublic(t *testing.T) {
	t.Parallel()
	if r := newInstall(t).serve().get("/metrics"); strings.Contains(r.body, "go_goroutines") {
		t.Error("the API listener serves metrics")
	}
}

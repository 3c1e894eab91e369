package e2e

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"strings"
	"testing"
	"time"

	"sitelens/internal/testenv"
)

// numberedSites names the sites of hostSites.
func numberedSites(n int) []string {
	urls := make([]string, n)
	for i := range urls {
		urls[i] = fmt.Sprintf("http://site%d.example", i)
	}
	return urls
}

// hostSites serves a recipe on every path of n sites, each after a delay.
func (in *install) hostSites(n int, delay time.Duration) {
	for _, url := range numberedSites(n) {
		in.web.Handle(url, func(w http.ResponseWriter, _ *http.Request) {
			time.Sleep(delay)
			_, _ = io.WriteString(w, soupPage())
		})
	}
}

// batchBody is a request for domains. fields are further names and values in turn.
func batchBody(domains []string, fields ...string) string {
	body := map[string]any{"domains": domains}
	for i := 0; i < len(fields); i += 2 {
		body[fields[i]] = fields[i+1]
	}
	text, _ := json.Marshal(body)
	return string(text)
}

func (n *node) createBatch(domains []string, fields ...string) reply {
	n.t.Helper()
	return n.call(http.MethodPost, "/v1/batch/categorize", batchBody(domains, fields...))
}

// awaitBatch returns the results of a batch once it has finished.
func (n *node) awaitBatch(id string) reply {
	n.t.Helper()
	testenv.Eventually(n.t, "the end of "+id, func() bool { return n.get("/v1/batch/"+id).at("pending") == "0" })
	return n.get("/v1/batch/" + id + "/results")
}

func TestBatchFromRequestToResults(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, in *install) {
		in.web.HTML("https://soup.example", soupPage())
		in.web.HTML("https://football.example", footballPage())
		n := in.serve("--batch-concurrency", "0", "--public-url", "https://lens.example/").as(in.unlimitedAccount("acme", 10))
		domains := []string{"SOUP.example.", "https://down.example", "=1+1 not a domain", "", "football.example"}
		create := func(domains []string) reply {
			return n.call("POST", "/v1/batch/categorize", batchBody(domains), "Idempotency-Key", "once")
		}
		id := create(domains).expect(202, "status", "queued", "total_domains", 5, "results_url", "https://lens.example/v1/batch/*").at("batch_id")
		create(domains).expect(202, "batch_id", id)
		create(domains[:1]).expect(400, "error", "invalid_request")
		n.createBatch(numberedSites(6)).expect(403, "error", "quota_exceeded")
		n.get("/v1/usage").expect(200, "reserved_credits", 5, "remaining_credits", 5)
		n.get("/v1/batch/"+id+"/results").expect(200, "status", "queued", "results.4.status", "pending", "results.4.categories", "[]").
			hasOnly("batch_id", "failed", "results", "status", "successful", "total_domains")

		in.start("worker")
		results := n.awaitBatch(id).expect(200, "status", "completed", "successful", 2, "failed", 3,
			"results.0.domain", domains[0], "results.0.status", "ok", "results.0.error", "null", "results.0.source", "page",
			"results.1.status", "failed", "results.1.error.code", "unreachable", "results.1.categories", "[]",
			"results.2.error.code", "invalid_request", "results.3.error.code", "invalid_request", "results.5", "absent")
		n.get("/v1/usage").expect(200, "used_credits", 2, "reserved_credits", 0, "remaining_credits", 8)
		n.get("/v1/categorize?domain=football.example").expect(200, "categories", results.at("results.4.categories"))
		n.get("/v1/batch").expect(200, "batches.0.batch_id", id, "batches.1", "absent")

		lines, err := csv.NewReader(strings.NewReader(n.get("/v1/batch/" + id + "/results?format=csv").body)).ReadAll()
		if err != nil || len(lines) != 6 || lines[5][3] != results.at("results.4.categories.0.name") || lines[3][0][0] == '=' {
			t.Errorf("CSV = %q, %v", lines, err)
		}
	})
}

func TestBatchAddsTaxonomies(t *testing.T) {
	t.Parallel()
	in := newInstall(t)
	in.web.HTML("https://soup.example", soupPage())
	n := in.serve()
	n.call("PUT", "/v1/taxonomies/mine", "path\nSoup recipes\nFootball\n", "Content-Type", "text/csv").expect(200)
	n.createBatch([]string{"soup.example"}, "taxonomies", "mine,google").expect(400, "error", "invalid_request")
	want := n.get("/v1/categorize?domain=soup.example&taxonomies=mine").expect(200, "mine_taxonomy.0.name", "Soup recipes").at("mine_taxonomy")
	domains := []string{"soup.example", "down.example"}
	for _, created := range []reply{
		n.createBatch(domains, "taxonomies", "Mine"),
		n.call("POST", "/v1/batch/categorize", `{"domains": ["soup.example", "down.example"], "taxonomies": ["mine"]}`),
		n.call("POST", "/v1/batch/categorize?taxonomies=mine", batchBody(domains)),
		n.call("POST", "/v1/batch/upload?taxonomies=mine", strings.Join(domains, "\n"), "Content-Type", "text/plain"),
	} {
		id := created.expect(202).at("batch_id")
		n.awaitBatch(id).expect(200, "results.0.mine_taxonomy", want, "results.0.further", "absent", "results.1.mine_taxonomy", "[]")
		lines, err := csv.NewReader(strings.NewReader(n.get("/v1/batch/" + id + "/results?format=csv").body)).ReadAll()
		if err != nil || lines[0][10] != "mine_taxonomy" || !strings.HasPrefix(lines[1][10], "Soup recipes") {
			t.Errorf("CSV = %q, %v", lines, err)
		}
	}
}

func TestBadBatchNamesItsFaultAndCostsNothing(t *testing.T) {
	t.Parallel()
	n := newInstall(t).serve()
	one := numberedSites(1)
	for body, cause := range map[string]string{
		`{"domains": ["a.example"`:      "not valid JSON",
		``:                              "not valid JSON",
		`["a.example"]`:                 "must be a JSON object",
		`{"domains": "a.example"}`:      "domains cannot hold a JSON string",
		`{"domains": [1]}`:              "domains cannot hold a JSON number",
		`{"domains": []}`:               "at least one",
		`{}`:                            "at least one",
		batchBody(numberedSites(1001)):  "1001 entries and the limit is 1000",
		batchBody(one, "name", "a\x00"): "one line of text",

		batchBody(one, "webhook_url", "hooks.example/in"):    "webhook_url",
		batchBody(one, "webhook_url", "ftp://hooks.example"): "webhook_url",
		batchBody(one, "webhook_url", n.url):                 "not public",
	} {
		if r := n.call("POST", "/v1/batch/categorize", body).expect(400, "error", "invalid_request"); !strings.Contains(r.at("message"), cause) {
			t.Errorf("%.60s: %s", body, r.body)
		}
	}
	n.get("/v1/usage").expect(200, "used_credits", 0, "reserved_credits", 0)
	n.get("/v1/batch").expect(200, "batches", "[]")
}

func TestUploadTakesListsOfUpTo50000(t *testing.T) {
	t.Parallel()
	n := newInstall(t).serve("--batch-concurrency", "0")
	upload := func(query, body, contentType string) reply {
		return n.call("POST", "/v1/batch/upload"+query, body, "Content-Type", contentType)
	}
	expectList := func(r reply) {
		t.Helper()
		id := r.expect(202, "total_domains", 2).at("batch_id")
		n.get("/v1/batch/"+id+"/results").expect(200, "results.0.domain", "a.example", "results.1.domain", "https://b.example/x")
	}
	for _, file := range []string{
		"a.example\r\n\r\nhttps://b.example/x\r\n",
		"\ufeffOur sites\n\nCompany;Website\nA;a.example\nB;https://b.example/x\n",
		`["a.example", "https://b.example/x"]`,
		`{"domains": ["a.example", "https://b.example/x"]}`,
	} {
		expectList(upload("", file, "text/plain"))
	}

	var form bytes.Buffer
	writer := multipart.NewWriter(&form)
	part, err := writer.CreateFormFile("file", "sites.csv")
	testenv.Check(t, err)
	_, _ = io.WriteString(part, "url,second\nx.example,a.example\ny.example,https://b.example/x\n")
	testenv.Check(t, writer.WriteField("column", "second"))
	testenv.Check(t, writer.Close())
	expectList(upload("", form.String(), writer.FormDataContentType()).has("name", "sites.csv"))

	upload("", form.String()[:form.Len()-20], writer.FormDataContentType()).expect(400)
	upload("", "", "text/plain").expect(400)
	upload("?column=site", "url\na.example\n", "text/csv").expect(400)
	upload("", strings.Join(numberedSites(50_001), "\n"), "text/plain").expect(400, "message", "invalid batch: the file has more than 50000 domains")
	id := upload("", strings.Join(numberedSites(50_000), "\n"), "text/plain").expect(202).at("batch_id")
	n.call("DELETE", "/v1/batch/"+id, "").expect(200, "status", "failed", "failed", 50_000, "failure.code", "cancelled")
	n.get("/v1/batch/"+id+"/results").expect(200, "results.49999.domain", "http://site49999.example")
	n.get("/v1/usage").expect(200, "reserved_credits", 10, "used_credits", 0)
}

func TestBackupWhileServingResumesOnTheOtherDatabase(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, in *install) {
		in.hostSites(20, 0)
		key, events := in.unlimitedAccount("acme", 100), in.receiveWebhooks()
		n := in.serve("--batch-concurrency", "0").as(key)
		n.categorizeText(soupText).expect(200)
		id := n.createBatch(numberedSites(20), "webhook_url", events.url).at("batch_id")
		in.run("backup", "saved.db")
		n.categorizeText(soupText).expect(200, "remaining_credits", 78)
		n.kill()
		for _, command := range []string{"backup", "restore"} {
			testenv.Eventually(t, command+" over what is there is refused", func() bool {
				r := in.try("", command, "saved.db")
				return r.code != 0 && strings.Contains(r.stderr, "--replace")
			})
		}

		if in.env["SITELENS_DATABASE"] == "" {
			in.onPostgres()
		} else {
			in.env["SITELENS_DATABASE"] = ""
		}
		in.run("restore", "saved.db")
		n = in.serve().as(key)
		events.await("batch.completed", id).has("data.successful", 20)
		n.get("/v1/usage").expect(200, "used_credits", 21, "reserved_credits", 0)
	})
}

// BenchmarkBatch times a batch from its upload to its last row, on sites that each take the given time.
func BenchmarkBatch(b *testing.B) {
	for _, c := range []struct {
		workers, rows int // no workers: one server on SQLite
		delay         time.Duration
	}{{0, 1000, time.Second}, {0, 10_000, 0}, {1, 1000, time.Second}, {1, 4000, time.Second}, {2, 4000, time.Second}} {
		b.Run(fmt.Sprintf("workers=%d/rows=%d/page=%v", c.workers, c.rows, c.delay), func(b *testing.B) {
			in := newInstall(b)
			in.hostSites(c.rows, c.delay)
			var flags []string
			if c.workers > 0 {
				in.onPostgres()
				flags = []string{"--batch-concurrency", "0"}
			}
			n := in.serve(flags...)
			for range c.workers {
				in.start("worker").await("working")
			}
			for round := 0; b.Loop(); round++ {
				path := fmt.Sprintf("/%d\n", round) // a new page each time, so nothing is cached
				id := n.call("POST", "/v1/batch/upload", strings.Join(numberedSites(c.rows), path)+path).at("batch_id")
				n.awaitBatch(id).expect(200, "successful", c.rows)
			}
			b.ReportMetric(float64(b.N*c.rows)/b.Elapsed().Seconds(), "rows/s")
		})
	}
}

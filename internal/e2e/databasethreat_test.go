package e2e

import (
	"net/http"
	"strings"
	"testing"

	"sitelens/internal/testenv"
)

func TestDatabaseFromResultsKeepsThreats(t *testing.T) {
	t.Parallel()
	in := newInstall(t)
	in.web.HTML("https://soup.example", soupPage())
	in.web.HTML("https://listed.example", soupPage())
	in.web.HTML("https://new-lure.example", `<title>Log in to your PayPal account</title><form><input name=email><input type=password></form>`)
	in.web.Handle("https://short.example", http.RedirectHandler("https://listed.example/", http.StatusFound).ServeHTTP)
	in.run("data", "import", "phishing", in.write("list.txt", "listed.example\n"))
	n := in.serve()
	for _, host := range []string{"soup.example", "new-lure.example", "short.example"} {
		n.categorizeURL(host).expect(200)
	}
	n.stop() // which saves its cache
	in.run("db", "build", "--from-results")
	n = in.serve()
	for _, host := range []string{"new-lure.example", "short.example"} {
		n.categorizeURL(host).expect(200, "meta.source", "database", "filtering_taxonomy.0.0", phishingPair)
	}
	n.categorizeURL("soup.example").expect(200, "meta.source", "database", "filtering_taxonomy.0.0", "Category name: Food")
}

func TestThreatListsCorrectTheDatabase(t *testing.T) {
	t.Parallel()
	in := withDomains(t)
	in.run("overrides", "set", "bets-news.example", "--filtering", "Business")
	n := in.serve()
	path := "/v1/lists/squid?category=phishing-suspicious&token=" + in.run("db", "tokens", "create", "squid")
	before := n.as("").get(path)
	in.run("data", "import", "phishing", in.write("list.txt", "bets-news.example\nlure.bets.example\n"))

	rows := jsonLines(t, in.run("db", "lookup", "bets-news.example", "lure.bets.example", "bets.example"))
	rows[0].has("filtering", `["Phishing / Suspicious","Business"]`)
	rows[1].has("filtering", `["Phishing / Suspicious"]`)
	rows[2].has("filtering.0", "Gambling")
	testenv.Eventually(t, "the subscriber gets the listed name", func() bool {
		return strings.Contains(n.as("").call("GET", path, "", "If-None-Match", before.header.Get("ETag")).body, ".bets-news.example")
	})
	n.categorizeURL("bets-news.example").expect(200, "filtering_taxonomy.0.0", phishingPair,
		"filtering_taxonomy.0.1", "Confidence: 0.99", "filtering_taxonomy.1.1", "Confidence: 0.99")
}

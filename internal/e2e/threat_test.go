package e2e

import (
	"compress/gzip"
	"io"
	"net/http"
	"strings"
	"testing"

	"golang.org/x/net/dns/dnsmessage"

	"sitelens/internal/testenv"
)

const (
	malwareOnly  = "malware_social_engineering_malicious_software_detection"
	phishingPair = "Category name: Phishing / Suspicious"
	feedPath     = "/api/database/?action=download_phishing&api_key="
)

func (n *node) malware(url string) reply {
	n.t.Helper()
	return n.categorizeURL(url, "expanded_categories", malwareOnly)
}

func TestThreatDetection(t *testing.T) {
	t.Parallel()
	in := newInstall(t)
	for _, url := range []string{"https://soup.example", "https://listed.example", "https://zz-lure.github.io", "https://zz-other.github.io", "https://xn--bcher-kva.example"} {
		in.web.HTML(url, soupPage())
	}
	in.web.HTML("https://new-lure.example", `<title>Log in to your PayPal account</title><form><input name=email><input type=password></form>`)
	for from, to := range map[string]string{
		"https://short.example/a": "https://listed.example/on", "https://listed.example/on": "https://soup.example/", "https://short.example/b": "https://dead.example/",
	} {
		in.web.Handle(from, http.RedirectHandler(to, http.StatusFound).ServeHTTP)
	}
	n := in.serve()
	n.malware("listed.example").expect(200, "malware", "Inconclusive: a threat list*", "threat.verdict", "unknown", "iab_taxonomy.0", "*", "data", "absent")
	n.categorizeURL("short.example/a").expect(200)

	in.run("data", "import", "phishing", in.write("list.txt", "listed.example\ndead.example\nzz-lure.github.io\n"))
	testenv.Eventually(t, "the server has the list", func() bool { return n.malware("listed.example").at("threat.verdict") == "malicious" })
	for _, url := range []string{"listed.example", "zz-lure.github.io", "dead.example", "short.example/a", "short.example/b"} {
		n.malware(url).expect(200, "malware", "Threat detected*", "threat.findings.0.source", "phishing", "threat.findings.0.date", "20*")
		n.categorizeURL(url).expect(200, "filtering_taxonomy.0.0", phishingPair)
		n.categorizeURL(url, "expanded_categories", "1").expect(200, "malware", "Threat detected*")
	}
	n.categorizeURL("dead.example").expect(200, "meta.source", "list", "iab_taxonomy", "[]")
	n.malware("new-lure.example").expect(200, "threat.verdict", "malicious", "threat.findings.0.kind", "brand_impersonation")
	n.categorizeURL("new-lure.example").expect(200, "filtering_taxonomy.0.0", phishingPair)

	for _, url := range []string{"soup.example", "zz-other.github.io", "BÜCHER.example."} {
		r := n.categorizeURL(url, "expanded_categories", "1").expect(200, "malware", "No malware*", "threat.verdict", "clean")
		if strings.Contains(r.at("filtering_taxonomy"), phishingPair) || !strings.Contains(r.at("malware"), "Phishing.Database as of 20") {
			t.Errorf("%s: %s", url, r.body)
		}
	}
	n.malware("gone.example").expect(411, "malware", "absent")
	n.categorizeText("How to make leek soup", "expanded_categories", "1").expect(200, "malware", "Unchecked*")
	n.categorizeText("How to make leek soup", "expanded_categories", malwareOnly).expect(400)
	n.as(in.run("accounts", "create", "small", "--credits", "5")).malware("soup.example").expect(200, "remaining_credits", 4)

	rows := jsonLines(t, in.run("check", "short.example/b", "soup.example", "https://pаypal.com"))
	rows[0].has("verdict", "malicious", "page_read", false, "findings.0.listed", "dead.example")
	rows[1].has("verdict", "clean", "malware", "No malware*")
	rows[2].has("verdict", "malicious", "findings.0.kind", "homograph_host")
}

func TestPhishingFeed(t *testing.T) {
	t.Parallel()
	in := newInstall(t)
	resolver := testenv.NewResolver(t, func(name string) dnsmessage.RCode {
		if name == "gone.example" {
			return dnsmessage.RCodeNameError
		}
		return dnsmessage.RCodeSuccess
	})
	n := in.serve("--resolver", resolver.Addr)
	n.get(feedPath+operatorKey).expect(503, "reason", "feed_not_built", "classification", "the phishing feed has not been built yet: no threat list*")
	n.get(feedPath+in.run("accounts", "create", "plain")).expect(401, "status", 401)

	imported := in.try("", "data", "import", "phishing", in.write("list.txt",
		"https://sites.google.com/view/zz-lure\nzz-lure.github.io\nhttp://bank.example@lure.example:8080/x\na.example,http:\nBÜCHER.example.\ngone.example\n"))
	if !strings.Contains(imported.stdout, "5 entries, 1 rejected") || !strings.Contains(imported.stderr, "list.txt: line 4:") {
		t.Errorf("%+v", imported)
	}
	path := feedPath + in.run("accounts", "create", "subscriber", "--feed")
	testenv.Eventually(t, "the feed is built", func() bool { return n.get(path).status == 200 })
	const want = "domain,category,dns_status\nlure.example,phishing/malware,resolves\n" +
		"xn--bcher-kva.example,phishing/malware,resolves\nzz-lure.github.io,phishing/malware,resolves\n"
	plain := n.call(http.MethodGet, path, "", "Accept-Encoding", "gzip;q=0")
	unzipped, err := gzip.NewReader(strings.NewReader(n.call(http.MethodGet, path, "", "Accept-Encoding", "br, gzip").body))
	testenv.Check(t, err)
	if body, _ := io.ReadAll(unzipped); plain.body != want || string(body) != want || in.run("data", "feed")+"\n" != want {
		t.Errorf("the feed is %q, and unzipped %q", plain.body, body)
	}
	n.call(http.MethodGet, path, "", "If-None-Match", plain.header.Get("ETag")).expect(304)
	n.get(strings.Replace(path, "download_phishing", "other", 1)).expect(400)

	if bad := in.try("", "data", "import", "phishing", in.write("bad.txt", "<html><p>Moved")); bad.code != 1 || !strings.Contains(in.run("data", "list"), "list.txt") {
		t.Errorf("a bad file: %+v", bad)
	}
}

func TestServePullsSources(t *testing.T) {
	t.Parallel()
	in := newInstall(t)
	in.web.Handle("https://mirror.example/secret/list.txt", func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, "dead.example\n") })
	in.env["SITELENS_SOURCE_URL"] = "urlhaus=https://mirror.example/secret/list.txt rank=https://mirror.example/secret/missing.csv"
	n := in.serve()
	n.await("source not updated")
	testenv.Eventually(t, "the list is in use", func() bool { return n.malware("dead.example").at("threat.findings.0.source") == "urlhaus" })
	pulled := in.try("", "data", "pull")
	listing := in.run("data", "list")
	if pulled.code != 1 || !strings.Contains(pulled.stdout, "urlhaus: already current") || !strings.Contains(listing, "mirror.example answered HTTP 404") {
		t.Errorf("%+v\n%s", pulled, listing)
	}
	if strings.Contains(listing+pulled.stderr+n.output(), "secret") {
		t.Error("a source's URL, which may hold a key, is shown")
	}
}

func TestNoRealPageIsCalledMalicious(t *testing.T) {
	t.Parallel()
	in := newInstall(t)
	pages := testenv.Pages(t)
	in.web.Replay(pages)
	for source, file := range map[string]string{
		"phishing": "phishing-database-domains-active-part2.txt", "phishtank": "phishtank-online-valid.sample.csv", "urlhaus": "urlhaus-recent.sample.csv",
	} {
		in.run("data", "import", source, testenv.Shared(t, "reference", "feeds", file))
	}
	var list strings.Builder
	for _, p := range pages {
		list.WriteString(p.URL + "\n")
	}
	verdicts := map[string]int{}
	for _, row := range jsonLines(t, in.try(list.String(), "check", "--input", "-").stdout) {
		if verdicts[row.at("verdict")]++; row.at("status") == "ok" {
			row.has("verdict", "clean")
		}
	}
	if t.Log(verdicts); verdicts["clean"] < len(pages)/2 {
		t.Errorf("of %d pages: %v", len(pages), verdicts)
	}
}

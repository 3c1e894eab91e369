package e2e

import (
	"fmt"
	"net"
	"net/http"
	"os/exec"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/miekg/dns"

	"sitelens/internal/testenv"
)

const domainRows = `domain,iab_v2_tier1,iab_v2_tier2,iab_v2_tier3,iab_v2_tier4,iab_v3_tier1,iab_v3_tier2,iab_v3_tier3,iab_v3_tier4,web_filtering_category,personas,open_page_rank,country
bets.example,Sports,Poker and Professional Gambling,,,Attractions,Casinos & Gambling,,,Gambling|Gaming,Punter,3.5,MT
live.bets.example,,,,,,,,,Gambling,,,
bets-news.example,,,,,Sports,,,,News/Media,,,
BÜCHER.example.,,,,,,,,,Gambling,,,
github.io,,,,,,,,,Gambling,,,
`

func withDomains(t *testing.T) *install {
	in := newInstall(t)
	in.run("db", "import", in.write("domains.csv", domainRows))
	return in
}

func gamblingList(in *install, format string) string {
	return in.run("db", "export", "--format", format, "--category", "gambling") + "\n"
}

func TestDatabaseAnswersWithoutAFetch(t *testing.T) {
	in := newInstall(t)
	in.web.HTML("https://bets.example/", marathonPage)
	in.web.HTML("https://bets.example/run", marathonPage)
	n := in.serve()
	in.run("db", "import", in.write("domains.csv", domainRows)) // no restart
	n.get("/v1/categorize?domain=WWW.bets.example").expect(200, "meta.source", "database", "categories.0.name", "Attractions > Casinos & Gambling", "categories.0.id", "181")
	n.categorizeURL("bets.example").expect(200, "filtering_taxonomy.0.0", "Category name: Gambling")
	if hits := in.web.Hits("https://bets.example/"); hits != 0 {
		t.Errorf("the page was fetched %d times", hits)
	}
	n.get("/v1/categorize?domain=bets.example/run").expect(200, "meta.source", "page")
	n.get("/v1/categorize?domain=bets.example&refresh=1").expect(200, "meta.source", "page")

	got := in.try("", "db", "lookup", "https://a.b.bets.example/x", "xn--bcher-kva.example", "tenant.github.io")
	rows := jsonLines(t, got.stdout)
	rows[0].has("domain", "bets.example", "open_page_rank", "3.5", "country", "MT")
	rows[1].has("filtering.0", "Gambling", "open_page_rank", "null")
	rows[2].has("status", "failed")

	before := in.run("db", "export")
	if bad := in.try("domain,iab_v3_tier1\nnew.example,Pets\nnot a name,Pets\n?,Pets\n", "db", "import", "-"); bad.code == 0 || !strings.Contains(bad.stderr, "line 3") {
		t.Errorf("a bad file gave %+v", bad)
	}
	in.run("db", "import", in.write("again.csv", before))
	if after := in.run("db", "export"); after != before {
		t.Errorf("the database changed from\n%s\nto\n%s", before, after)
	}
}

func TestBlockLists(t *testing.T) {
	in := withDomains(t)
	check := func(format, want string) {
		t.Helper()
		if _, got, _ := strings.Cut(gamblingList(in, format), "\n"); strings.Join(strings.Fields(strings.ReplaceAll(got, "0.0.0.0", "")), " ") != want {
			t.Errorf("%s: got\n%s\nwant %s", format, got, want)
		}
	}
	check("squid", ".bets.example .xn--bcher-kva.example github.io")
	check("adguard", "||bets.example^ ||xn--bcher-kva.example^ |github.io^")
	check("hosts", "bets.example www.bets.example live.bets.example www.live.bets.example xn--bcher-kva.example www.xn--bcher-kva.example github.io")
	in.run("overrides", "set", "help.bets.example", "--filtering", "Health")
	in.run("overrides", "set", "bücher.example", "--filtering", "Shopping")
	in.run("overrides", "set", "casino.example", "--filtering", "Gambling")
	in.run("overrides", "set", "dice.example", "--scope", "host", "--filtering", "Gambling")
	check("squid", "bets.example www.bets.example .live.bets.example .casino.example dice.example www.dice.example github.io")
	for _, args := range [][]string{{"--format", "hosts"}, {"--category", "gamble"}, {"--category", "MT"}, {"--format", "xml"}, {"--output", "data/domains.sldb"}} {
		if got := in.try("", append([]string{"db", "export"}, args...)...); got.code != 2 || got.stdout != "" {
			t.Errorf("%v gave %+v", args, got)
		}
	}
}

func TestRPZPassesNamedCheckzone(t *testing.T) {
	checker, in := testenv.Program(t, "named-checkzone"), withDomains(t)
	in.run("db", "export", "--format", "rpz", "--category", "gambling", "--output", "block.rpz")
	out, err := exec.Command(checker, "-i", "local", "-D", "block.rpz.example", in.dir+"/block.rpz").CombinedOutput()
	if err != nil || !strings.Contains(string(out), "*.bets.example.block.rpz.example.") {
		t.Errorf("%v: %s", err, out)
	}
}

func TestDnsmasqBlocksASubscribedName(t *testing.T) {
	program, in := testenv.Program(t, "dnsmasq", "/usr/sbin/dnsmasq"), withDomains(t)
	list := in.serve().as("").get("/v1/lists/hosts?category=gambling&token=" + in.run("db", "tokens", "create", "dnsmasq"))
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	free.Close()
	resolver := exec.CommandContext(t.Context(), program, "--no-daemon", "--conf-file=/dev/null", "--no-resolv", "--no-hosts", "--bind-interfaces",
		"--listen-address=127.0.0.1", "--port="+strconv.Itoa(free.Addr().(*net.TCPAddr).Port),
		"--address=/example/192.0.2.1", "--addn-hosts="+in.write("hosts", list.body))
	if err := resolver.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { resolver.Wait() })
	for name, want := range map[string]string{"www.bets.example.": "0.0.0.0", "bets-news.example.": "192.0.2.1"} {
		testenv.Eventually(t, name+" resolves to "+want, func() bool {
			answer, err := dns.Exchange(new(dns.Msg).SetQuestion(name, dns.TypeA), free.Addr().String())
			return err == nil && len(answer.Answer) == 1 && answer.Answer[0].(*dns.A).A.String() == want
		})
	}
}

func TestSubscriptionNeedsAToken(t *testing.T) {
	in := withDomains(t)
	keyed := in.serve()
	n, token := keyed.as(""), in.run("db", "tokens", "create", "office")
	url := "/v1/lists/squid?category=gambling&token=" + token
	list := n.get(url)
	if list.body != gamblingList(in, "squid") {
		t.Errorf("got %d %s", list.status, list.body)
	}
	n.call("GET", url, "", "If-None-Match", list.header.Get("ETag")).expect(304)
	in.run("overrides", "set", "casino.example", "--filtering", "Gambling")
	if got := n.call("GET", url, "", "If-None-Match", list.header.Get("ETag")); !strings.Contains(got.body, "casino.example") {
		t.Errorf("after an override: %d %s", got.status, got.body)
	}
	n.get("/v1/lists/squid?token=" + token).expect(400)
	keyed.get("/v1/lists/squid?category=gambling").expect(401)
	in.run("db", "tokens", "revoke", "office")
	n.get(url).expect(401)
	if strings.Contains(keyed.output(), token) {
		t.Error("the token is in the log")
	}
}

func TestBuildGoesOnAfterAKill(t *testing.T) {
	in := newInstall(t)
	var list strings.Builder
	for i := range 20 {
		fmt.Fprintf(&list, "https://site%d.example/private?id=1\n", i)
		in.web.HTML(fmt.Sprintf("https://site%d.example/", i), marathonPage)
	}
	var stalled atomic.Bool
	in.web.Handle("https://slow.example/", func(w http.ResponseWriter, r *http.Request) {
		if stalled.CompareAndSwap(false, true) {
			<-r.Context().Done()
		}
		fmt.Fprint(w, "<html>"+marathonPage)
	})
	in.write("list.txt", list.String()+"slow.example\ndead.example\nprinter.local\n")
	in.run("overrides", "set", "site1.example", "--filtering", "Health")
	in.write("data/domains.sldb.build.jsonl", "")
	build := in.start("db", "build", "--input", "list.txt")
	testenv.Eventually(t, "20 rows are done", func() bool {
		return stalled.Load() && strings.Count(in.read("data/domains.sldb.build.jsonl"), "\n") == 20
	})
	build.kill()
	if out := in.run("db", "build", "--input", "list.txt"); !strings.HasSuffix(out, "now has 21") || in.web.Hits("https://site3.example/") != 1 {
		t.Errorf("%s; a page was fetched %d times", out, in.web.Hits("https://site3.example/"))
	}
	in.run("overrides", "remove", "site1.example")
	jsonLines(t, in.run("db", "lookup", "site1.example"))[0].has("filtering.0", "Sports & Recreation", "language", "en")
}

func TestBuildFromResultsTakesHomePagesOnly(t *testing.T) {
	in := newInstall(t)
	n := in.serve()
	for _, url := range []string{"https://www.runs.example/", "https://deep.example/page", "https://query.example/?token=1", "https://wiki.internal/"} {
		in.web.HTML(url, marathonPage)
		n.categorizeURL(url).expect(200)
	}
	n.categorizeURL("https://markup.example/", "html", marathonPage).expect(200)
	n.stop()
	in.run("db", "build", "--from-results")
	if got := strings.Split(in.run("db", "export"), "\n"); len(got) != 2 || !strings.HasPrefix(got[1], "runs.example,") {
		t.Errorf("got %q", got)
	}
}

package e2e

import (
	"fmt"
	"html"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"sitelens/internal/testenv"
)

const (
	password  = "correct horse battery"
	setupLink = `(http://\S+/dashboard/join/\w+)`
	// markup becomes an element that tab.inspect finds, wherever it is not escaped.
	markup = `"'></textarea><img id=injected src=x>`
)

func serveCoffeeShop(in *install) {
	page, err := os.ReadFile("testdata/coffee-shop.html")
	testenv.Check(in.t, err)
	in.web.Handle("https://harbourlight.example/", func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Server", "nginx/1.26.2")
		w.Write(page)
	})
}

func (b *tab) join(link, name string) {
	b.t.Helper()
	b.open(link)
	b.fill("Email", name, "New password", password, "New password again", password)
	b.follow("Save and sign in")
	b.sees("main", "Welcome")
}

// explore pastes a query, since typing a long one is slow, and sends it with Enter.
func (b *tab) explore(query string) {
	b.t.Helper()
	b.tabTo("URL or text")
	b.eval(`text => { document.activeElement.value = text }`, query)
	b.follow("URL or text")
}

// shell runs a curl line that a page shows.
func shell(t *testing.T, line, key string) reply {
	t.Helper()
	testenv.Program(t, "curl")
	cmd := exec.Command(testenv.Program(t, "sh"), "-c", line)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "SITELENS_KEY=" + key}
	out, err := cmd.Output()
	testenv.Check(t, err)
	return reply{t: t, body: string(out)}
}

// The steps share one server and one browser, and each builds on those before it.
func TestDashboardInChromium(t *testing.T) {
	t.Parallel()
	b, in := newTab(t), newInstall(t)
	delete(in.env, "SITELENS_API_KEY")
	serveCoffeeShop(in)
	in.run("data", "import", "phishing", in.write("list.txt", "lure.example\n"))
	in.web.Handle("https://mirror.example/ranks.csv", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "1,paper.example") })
	n := in.serve("--page-timeout", "1m", "--source-url", "rank=https://mirror.example/ranks.csv")
	n = n.as(n.await(`(sl_\w+)`))
	t.Cleanup(func() {
		for _, line := range regexp.MustCompile(`.*level=ERROR.*`).FindAllString(n.output(), -1) {
			t.Error(line)
		}
	})

	for _, step := range []func(*tab, *install, *node){
		firstStart, exploreSite, exploreHostilePage, correctCategory, manageKeys, runBatch, readUsage, tryWebhook, browseTaxonomy, operate, useOnPhone,
	} {
		step(b, in, n)
	}
}

func firstStart(b *tab, _ *install, n *node) {
	b.open(n.url)
	b.sees("main", "Create the operator first")
	b.inspect("not-set-up")
	link := n.await(setupLink)
	b.open(link)
	b.inspect("setup")
	b.join(link, "Admin@Example.com")
	b.inspect("explore-empty")
	b.follow("Sign out")
	b.open(link)
	b.sees("main", "no longer works")
	b.inspect("bad-link")

	b.open(n.url + "/dashboard/usage?days=7")
	b.fill("Email", "admin@example.com", "Password", "not the password")
	b.follow("Sign in")
	b.sees("[role=alert]", "The user name or password is wrong.")
	b.inspect("sign-in")
	b.fill("Password", password)
	b.follow("Sign in")
	b.sees("[aria-current=true]", "7 days")
	b.sees("main", "No calls in this period")
	b.inspect("usage-empty")
}

func exploreSite(b *tab, in *install, n *node) {
	b.follow("Explore")
	b.explore("harbourlight.example")
	b.sees("#categories", "Food & Drink", "espresso")
	b.sees("#technologies", "WordPress", "Nginx")
	b.sees("#threats", "Clean")
	b.sees("#mfa", "Clean")
	b.sees("#coppa", "Low")
	b.sees("#company", "Harbour Light Coffee Ltd", "2014", "Bristol")
	b.sees("#content", "espresso")
	b.sees("#audience", "Interests")
	b.inspect("explore")
	b.sees(".subject", n.get("/v1/usage").at("used_credits")+" credits")
	// The second fetch is the ad score's, as a visitor from a paid link.
	if hits := in.web.Hits("https://harbourlight.example/"); hits > 2 {
		b.t.Errorf("one report fetched the page %d times", hits)
	}

	// Each view's curl line gives the JSON beside it.
	for view, field := range map[string]string{
		"categories": "categories", "company": "company", "content": "data", "threats": "threat", "technologies": "technologies",
		"audience": "evidence", "mfa": "traits", "coppa": "sub_scores",
	} {
		shown := func(i int) string {
			return b.eval(`(id, i) => document.querySelectorAll("#" + id + " pre")[i].textContent`, view, i)
		}
		squeeze := func(r reply) string { return strings.Join(strings.Fields(r.at(field)), "") }
		if got, want := squeeze(shell(b.t, shown(0), n.key)), squeeze(reply{body: shown(1)}); got != want || got == "absent" {
			b.t.Errorf("%s: curl gives %s and the page shows %s", view, got, want)
		}
	}
	b.press("curl and JSON")
	b.sees("#categories", "curl "+n.url, `"iab_taxonomy"`)
	b.inspect("explore-json")

	b.explore("The striker's late goal won the football final; $(exit 1) `fans` sang.")
	b.sees("#categories", "Sports")
	shell(b.t, b.eval(`() => document.querySelector("#categories pre").textContent`), n.key).has("categories.0.name", "Sports*")
	b.inspect("explore-text")

	b.explore("nothing-here.example")
	b.sees(".gap", "No answer for: Categories", "not charged")
	b.inspect("explore-error")
	b.explore("lure.example")
	b.sees("#threats", "Malicious", "lure.example is listed")
	b.inspect("explore-threat")
}

func exploreHostilePage(b *tab, in *install, _ *node) {
	escaped := html.EscapeString(markup)
	in.web.HTML("https://hostile.example/", `<title>`+escaped+`</title><meta property="og:site_name" content="`+escaped+`">
		<meta name="description" content="Bread recipes `+escaped+`"><meta name="generator" content="WordPress `+escaped+`">
		<h1>`+escaped+`</h1><p>`+strings.Repeat("Knead the dough and bake the bread "+escaped+" in a hot oven. ", 12))
	b.explore("hostile.example")
	b.sees("#categories", "Food & Drink")
	b.sees("#company", markup)
	b.inspect("explore-hostile")
	b.explore("Bake the bread " + markup)
	if got := b.eval(`() => document.querySelector("textarea").value`); got != "Bake the bread "+markup {
		b.t.Errorf("the query came back as %q", got)
	}
	b.inspect("explore-hostile-text")
}

func correctCategory(b *tab, _ *install, n *node) {
	b.explore("https://harbourlight.example/?token=secret")
	b.follow("Wrong category?")
	if strings.Contains(b.location(), "secret") {
		b.t.Errorf("the page's query went into %s", b.location())
	}
	b.fill("IAB category", "No such thing")
	b.follow("Save override")
	b.sees("[role=alert]", "No such thing")
	b.inspect("overrides-error")
	b.fill("IAB category", "Horse Racing", "Note", markup)
	b.follow("Save override")
	b.sees("#matches", "harbourlight.example", "Horse Racing", markup)
	b.inspect("overrides")
	n.get("/v1/categorize?domain=harbourlight.example").expect(200, "categories.0.id", "497", "meta.source", "override")
	b.press("Remove")
	b.do(chromedp.KeyEvent(kb.Tab))
	b.follow("Remove")
	b.sees("main", "No overrides yet")
	n.get("/v1/categorize?domain=harbourlight.example").expect(200, "meta.source", "page")
}

func manageKeys(b *tab, _ *install, n *node) {
	b.follow("API keys")
	b.fill("Name of the new key", "staging")
	b.follow("Create key")
	first := n.as(b.text("#secret pre"))
	b.inspect("keys-new")
	shell(b.t, b.text("#secret h3 + .code pre"), "").has("status", 200)

	b.press("Rotate")
	b.inspect("keys-rotate")
	b.follow("Rotate")
	b.sees("main", "Replacement key: staging", "Ends")
	second := n.as(b.text("#secret pre"))
	first.get("/v1/usage").expect(200)
	second.get("/v1/usage").expect(200)

	b.press("Revoke")
	b.follow("Revoke")
	b.sees("main", "The key is revoked.")
	second.get("/v1/usage").expect(401)
	first.get("/v1/usage").expect(200)
	b.inspect("keys")
}

func runBatch(b *tab, in *install, _ *node) {
	release := make(chan struct{})
	list := "website,owner\nharbourlight.example,a\nslow.example,b\n=1+2,c\n\"" + strings.ReplaceAll(markup, `"`, `""`) + "\",d\n"
	for i := range 60 {
		topic := []string{"football match striker goal league", "mortgage loan interest rates savings", "football cup final penalty", "flights hotels beach holiday"}[i%4]
		in.web.HTML(fmt.Sprintf("https://site%d.example/", i), "<title>"+topic+"</title><p>"+strings.Repeat(topic+". ", 20))
		list += fmt.Sprintf("site%d.example,e\n", i)
	}
	in.web.Handle("https://slow.example/", func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-release:
		case <-r.Context().Done():
		}
		http.NotFound(w, r)
	})
	b.follow("Batches")
	b.inspect("batches-empty")
	b.follow("Start batch")
	b.sees("[role=alert]", "Choose a file")
	b.tabTo("Drop a file")
	b.do(chromedp.SetUploadFiles(chromedp.CSS("[type=file]"), []string{in.write("partners.csv", list)}))
	b.sees(".drop", "partners.csv")
	b.follow("Start batch")
	b.sees("#progress", "Running", "98%")
	b.inspect("batch-running")
	close(release)
	b.sees("#progress", "Completed", "61", "Sports")
	b.sees("#matches", markup, "=1+2", "1 to 50 of 64")
	b.inspect("batch")

	b.press("Download CSV")
	if file := b.downloaded(); strings.Count(file, "\n") != 65 || !strings.Contains(file, "\n'=1+2,failed") || !strings.Contains(file, "\nharbourlight.example,ok") {
		b.t.Errorf("the download is\n%s", file)
	}
	rows := func(want string) {
		b.t.Helper()
		testenv.Eventually(b.t, want+" rows are listed", func() bool { return b.eval(`() => document.querySelectorAll("#matches tbody tr").length`) == want })
	}
	b.follow("Sports")
	rows("30")
	b.fill("Filter rows", "site58")
	rows("1")
	b.inspect("batch-filtered")
	b.follow("Batches")
	b.sees("#batches", "partners.csv", "Completed")
	b.inspect("batches")
}

func readUsage(b *tab, _ *install, n *node) {
	b.follow("Usage")
	b.sees(".tile b", n.get("/v1/usage").at("used_credits"))
	b.sees("table", "Categorize", "Batch\t61\t61", "MFA", "COPPA", "Audience")
	b.inspect("usage")
}

func tryWebhook(b *tab, in *install, _ *node) {
	var received atomic.Int32
	in.web.Handle("https://hooks.example/in", func(http.ResponseWriter, *http.Request) { received.Add(1) })
	b.follow("Webhooks")
	b.inspect("webhooks-empty")
	b.fill("URL", "ftp://hooks.example/in")
	b.follow("Save")
	b.sees("[role=alert]", "http")
	b.fill("URL", "https://hooks.example/in")
	b.follow("Save")
	b.follow("Send a test event")
	b.sees("#attempts", "Delivered", "HTTP 200")
	b.follow("Send again")
	testenv.Eventually(b.t, "the event arrives again", func() bool { return received.Load() == 2 })
	b.sees("#attempts tbody tr:nth-child(2)", "Acknowledged")
	b.inspect("delivery")
	b.follow("Webhooks")
	b.press("Show the secret")
	b.sees("main", "whsec_", "webhook.test")
	b.inspect("webhooks")
}

func browseTaxonomy(b *tab, _ *install, n *node) {
	b.follow("Taxonomies")
	b.follow("Automotive")
	b.sees("#matches", "Auto Insurance")
	b.inspect("taxonomies")
	b.fill("Search names", "horse rac")
	b.sees("#matches", "Sports › Equine Sports › Horse Racing", "497")
	b.inspect("taxonomies-search")
	b.open(n.url + "/dashboard/taxonomies?name=iptc")
	b.sees(".empty", "sitelens data pull iptc")
	b.inspect("taxonomies-missing")
}

func operate(b *tab, in *install, n *node) {
	b.follow("Plans")
	b.fill("Name", "trial", "Credits a month", "2,500", "Requests a second", "5", "MFA", " ")
	b.follow("Save plan")
	b.follow("Edit trial")
	b.sees("table", "2,500")
	b.inspect("plans")

	b.follow("Accounts")
	b.fill("Name", "acme "+markup, "Plan", "trial")
	b.follow("Create account")
	acme := n.as(b.text("#secret pre"))
	b.fill("Credits a month", "77", "Phishing feed", " ")
	b.follow("Save")
	acme.get("/v1/usage").expect(200, "plan", "trial", "total_credits", 77, "feed_subscription", true, "endpoints", `["categorize","enrich","batch","audience","coppa"]`)
	b.follow("Invite someone")
	invitation := b.text("#secret pre")
	b.inspect("account")
	b.follow("Accounts")
	b.inspect("accounts")

	b.follow("Shared overrides")
	b.fill("Domain or URL", "intranet.example", "Web filtering", "Business")
	b.follow("Save override")
	acme.get("/v1/categorize?domain=intranet.example").expect(200, "filtering_categories.0.name", "Business")
	b.inspect("shared-overrides")

	b.follow("Data sources")
	b.sees("#sources", "Kept current")
	pulls := in.web.Hits("https://mirror.example/ranks.csv")
	b.follow("Refresh rank")
	testenv.Eventually(b.t, "the source is pulled again", func() bool { return in.web.Hits("https://mirror.example/ranks.csv") > pulls })
	b.sees("main", "The download has started.")
	b.inspect("sources")

	b.join(invitation, "member")
	b.explore("harbourlight.example")
	b.sees(".gap", "No answer for: Made for advertising", "not part of the trial plan")
	b.sees(".subject", "8 credits") // all other views, although they are more than the plan allows in a second
	b.open(n.url + "/dashboard/operator/accounts")
	b.sees("main", "for operators")
	b.inspect("forbidden")
}

func useOnPhone(b *tab, _ *install, _ *node) {
	b.do(chromedp.EmulateViewport(375, 700))
	b.press("Menu")
	b.screenshot("menu-375-light.png", "light")
	b.follow("member")
	b.fill("Current password", password, "New password", password+"!", "New password again", password+"!")
	b.follow("Change password")
	b.sees("main", "Your password is changed")
	b.inspect("profile")
}

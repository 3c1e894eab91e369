package page

import (
	"net/http"
	"strings"
	"testing"
)

func TestJudge(t *testing.T) {
	report := "<p>" + cyclingReport + "</p>"
	menu := "<nav>" + strings.Repeat(`<a href="/a">Section</a>`, 60) + "</nav>"
	pharmacy := `<ul><li><a href=1>Cheap Viagra</a><li><a href=2>Online pharmacy</a><li><a href=3>Buy Cialis</a>` +
		`<li><a href=4>Pain pills</a><li><a href=5>Diet pills</a><li><a href=6>No prescription</a></ul>`
	for _, c := range []struct {
		name, html string
		status     int
		header     http.Header
		want       State
	}{
		{name: "report under a notice", html: cookieNotice + report, want: Content},
		{name: "notice alone", html: "<title>Velo cycling news</title>" + cookieNotice, want: ConsentOnly},
		{name: "notice alone in its box", html: `<div class="cookie-wall"><main>` + cookieNotice, want: ConsentOnly},
		{name: "one sentence", html: "<p>Fresh bread daily", want: Content},

		{name: "sale over ads", html: "<h1>This domain is for sale</h1>" + pharmacy, want: Parked},
		{name: "named sale under ads", html: pharmacy + "<footer>The domain pills.example may be for sale.</footer>", want: Parked},
		{name: "broker's long page", html: "<title>Site.example is for sale | Broker</title>" + menu + strings.Repeat(report+"<p>x", 9), want: Parked},
		{name: "parking script", html: `<script src="https://ads.example/adsense/domains/caf.js"></script>`, want: Parked},
		{name: "article on selling domains", want: Content, html: `<title>How to sell a domain name</title><h1>Is your domain for sale?</h1>
<p>Put up a page that says "This domain is for sale" and name a price.</p><p>Most buyers look for a buy this domain button, so a landing page
with an escrow service behind it sells sooner than a listing in a marketplace, where fees run to a fifth of the price.</p>` + report},
		{name: "news of a sale", html: "<title>Voice.example is for sale, says owner</title>" + report, want: Content},
		{name: "house for sale", html: "<h1>This house is for sale</h1><p>Three bedrooms and a garden.", want: Content},

		{name: "challenge", want: BotWall, status: 200, html: "<style>" + strings.Repeat("p{color:red}", 13000) +
			`</style><script src="/challenge.js"></script><p>Please wait while we check your browser.</p>`},
		{name: "unknown vendor's challenge", want: BotWall, html: `<title>Velo cycling news</title><script src="/x/challenge.js"></script><p>Please wait a few seconds…</p>`},
		{name: "challenge header", html: report, status: 403, header: http.Header{"Cf-Mitigated": {"challenge"}}, want: BotWall},
		{name: "rate limit", status: 429, want: BotWall},
		{name: "form with a captcha", html: report + "<form><label>I am not a robot</label></form>", want: Content},
		{name: "region", html: "<p>Sorry, this service isn’t available in your country.", want: GeoBlock},

		{name: "404 with content", html: menu + report, status: 404, want: ErrorPage},
		{name: "soft 404", html: "<title>Page not found | Velo</title>" + menu + "<p>Try the search.", want: ErrorPage},
		{name: "soft 404 in German", html: menu + "<h1>Seite nicht gefunden</h1>", want: ErrorPage},
		{name: "article on errors", html: "<title>502 Bad Gateway: what it means and how to fix it</title>" + report, want: Content},
		{name: "server default", html: "<title>Welcome to nginx!</title>" + report, want: Placeholder},
		{name: "coming soon", html: "<title>Acme</title><h1>Coming soon!</h1>", want: Placeholder},
		{name: "a garage's services", html: "<title>Maintenance | Acme Garage</title>" + report, want: Content},

		{name: "shell", html: `<title>React App</title><noscript>You need to enable JavaScript.</noscript><script src=a.js></script>`, want: ScriptShell},
		{name: "shell that is loading", html: `<div>Loading…</div><script src=a.js></script>`, want: ScriptShell},
		{name: "shell with a description", html: `<meta name=description content="Book cheap flights"><script src=a.js></script>`, want: Content},
		{name: "stub", html: `<meta http-equiv=refresh content="0;URL='/next'"><p>Redirecting…`, want: RedirectStub},
		{name: "nothing", want: Empty},
		{name: "no letters", html: "<p>12 34 \x00\xff", want: Empty},
	} {
		if got := Parse(mustURL(t, "https://site.example/"), c.html).Judge(c.status, c.header); got.State != c.want || (got.Evidence == "") != (c.want == Content) {
			t.Errorf("%s: got %v, want %s", c.name, got, c.want)
		}
	}
}

func TestRedirectTarget(t *testing.T) {
	for src, want := range map[string]string{
		`<meta http-equiv="Refresh" content="0; url=../b?x=1">`:                                "https://site.example/b?x=1",
		`<meta http-equiv="refresh" content="2,https://other.example/">`:                       "https://other.example/",
		`<script>window.location.replace("/home")</script>`:                                    "https://site.example/home",
		`<meta http-equiv="refresh" content="900; url=/logout">`:                               "",
		`<meta http-equiv="refresh" content="0; url=javascript:go()">`:                         "",
		`<meta http-equiv="refresh" content="0; url=/a/#top">`:                                 "",
		`<noscript><meta http-equiv="refresh" content="0; url=/j"></noscript>`:                 "",
		`<frameset rows="100%,*"><frame src="https://other.example/"><frame src="blank.html">`: "https://other.example/",
		`<frameset><frame name=contents src=menu.html><frame name=Main src=home.html>`:         "https://site.example/a/home.html",
		`<meta name=description content="Plumbers in Leeds"><frameset><frame src=home.html>`:   "",
		`<iframe src="https://video.example/"></iframe>`:                                       "",
		`<script>location.href = "/find?q=" + term</script>`:                                   "",
	} {
		got := ""
		if u := Parse(mustURL(t, "https://site.example/a/"), src).RedirectTarget(); u != nil {
			got = u.String()
		}
		equal(t, src, got, want)
	}
}

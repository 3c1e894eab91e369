package techdetect

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sitelens/internal/page"
	"sitelens/internal/testenv"
)

func onSite(markup string) Input {
	return Input{Page: page.Parse(&url.URL{Scheme: "https", Host: "www.shop.example", Path: "/"}, markup)}
}

func withHeaders(headers ...http.Header) (in Input) {
	for _, h := range headers {
		in.Responses = append(in.Responses, Response{Header: h})
	}
	return in
}

// summary lists detections as "Name version@confidence", leaving out an absent version and full confidence.
func summary(found []Technology) string {
	var all []string
	for _, t := range found {
		s := t.Name
		if t.Version != nil {
			s += " " + *t.Version
		}
		if t.Confidence < fullConfidence {
			s += fmt.Sprint("@", t.Confidence)
		}
		all = append(all, s)
	}
	return strings.Join(all, ", ")
}

func TestDetect(t *testing.T) {
	for _, c := range []struct {
		name string
		in   Input
		want string
	}{
		{"nothing", Input{}, ""},
		{"prose that names technologies", onSite(`<p>We moved from WordPress and jquery.js to React.`), ""},
		{"meta, with what it implies", onSite(`<meta name="Generator" content="WordPress 6.4.2">`), "MySQL, PHP, WordPress 6.4.2"},
		{"implied twice over", onSite(`<html data-x><meta name=generator content="WooCommerce 8.1.0"><script src="/wp-includes/a.js"></script>`),
			"MySQL, PHP, WooCommerce 8.1.0, WordPress"},
		{"script address", onSite(`<script src="/js/jquery-3.7.1.min.js"></script>`), "jQuery 3.7.1"},
		{"a plugin's version is not the library's", onSite(`<script src="/libs/zoom/3.5.7/jquery.zoom.js"></script>`), "jQuery"},
		{"name in a query string", onSite(`<script src="/ads/serve?topic=backbone.js"></script>`), ""},
		{"name in a combiner's query", onSite(`<script src="/min/?f=js/backbone.js"></script>`), "Backbone.js, Underscore.js"},
		{"name at the end of a hash", onSite(`<script src="/app.51e7fac3.js"></script>`), ""},
		{"another site's assets", onSite(`<link rel="stylesheet" href="https://other.example/wp-content/themes/a/style.css">` +
			`<script src="//other.example/wp-includes/a.js"></script>`), "MySQL@50, PHP@50, WordPress@50"},
		{"own assets after another's", onSite(`<link rel="stylesheet" href="https://other.example/wp-content/a.css">` +
			`<link rel="stylesheet" href="https://cdn.shop.example/wp-content/a.css">`), "MySQL, PHP, WordPress"},
		{"link to another site", onSite(`<a href="https://other.example/webapp/wcs/stores/">Books</a>`), ""},
		{"element", onSite(`<app-root ng-version="17.0.3"></app-root>`), "Angular 17.0.3, TypeScript"},
		{"connection hint", onSite(`<link rel="dns-prefetch" href="//fonts.googleapis.com">`), "Google Font API@50"},
		{"inline script", onSite(`<script>_linkedin_partner_id = "1"</script>`), "Linkedin Insight Tag"},
		{"loader snippet", onSite(`<script>s=document.createElement("script");s.src="https://connect.facebook.net/en_US/fbevents.js"</script>`), "Facebook Pixel"},
		{"every hop", withHeaders(http.Header{"Server": {"nginx/1.25.3"}}, http.Header{"Set-Cookie": {"PHPSESSID=secret; Path=/"}}), "Nginx 1.25.3, PHP"},
		{"cookie by prefix", withHeaders(http.Header{"Set-Cookie": {"_ga_X1=1"}}), "Google Analytics GA4"},
		{"DNS", Input{DNS: Records{
			"MX": {"ASPMX.L.GOOGLE.COM.", "mx.notpphosted.com."}, "NS": {"ns-1.awsdns-07.org."}, "TXT": {"v=spf1 include:spf.mtasv.net ~all"},
		}}, "Amazon Route 53, Google Workspace, Postmark"},
		{"rendered", Input{Rendered: Rendered{Globals: map[string]string{"jQuery.fn.jquery": "3.6.0"}, ScriptURLs: []string{"https://js.stripe.com/v3/"}}},
			"Stripe, jQuery 3.6.0"},
	} {
		found := BuiltIn().Detect(c.in)
		if got := summary(found); !strings.EqualFold(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
		for _, tech := range found {
			if tech.Evidence == "" || strings.Contains(tech.Evidence, "secret") {
				t.Errorf("%s: evidence of %s is %q", c.name, tech.Name, tech.Evidence)
			}
		}
	}
}

func TestRecord(t *testing.T) {
	in := onSite("")
	in.Responses = []Response{{Header: http.Header{"X-Powered-By": {"Acme/2.1"}}}}
	got, err := json.Marshal(mustLoad(t, `{"Acme Server": {"cats": [22], "website": "https://acme.example", "headers": {"X-Powered-By": "acme"}}}`).Detect(in))
	want := `[{"slug":"acme-server","name":"Acme Server","description":"","confidence":100,"version":null,"icon":"default.svg","website":"https://acme.example",` +
		`"cpe":null,"categories":[{"id":22,"slug":"web-servers","name":"Web servers"}],"rootPath":true,"evidence":"header x-powered-by: acme"}]`
	if err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func mustLoad(t *testing.T, technologies string) *Detector {
	t.Helper()
	d, err := Load([]byte(`{"technologies":` + technologies + `}`))
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestRelations(t *testing.T) {
	d := mustLoad(t, `{
		"A": {"cats": 1, "html": ["aaaa\\;confidence:40", "aaab\\;confidence:40"], "implies": "B"},
		"B": {"cats": 1, "implies": ["C\\;confidence:60\\;version:2", "A"]},
		"C": {"cats": 6},
		"Addon": {"cats": 5, "dom": "div.x > b[data-y^='z' i]", "requires": "C"},
		"Carrier": {"cats": 5, "text": "\\bParcelCo\\b", "requiresCategory": 6},
		"New": {"cats": 5, "scriptSrc": "lib(-pro)?\\.js\\;version:\\1?pro:free", "excludes": "Old"},
		"Old": {"cats": 5, "scriptSrc": "(?!legacy)lib"}}`)
	const extras = `<div class="w x"><b data-y=Zed>ParcelCo</b></div>`
	for markup, want := range map[string]string{
		extras:                                 "",
		"aaaa aaab " + extras:                  "Addon, Carrier, A@80, B@80, C 2@60",
		`<script src="/lib-pro.js"></script>`:  "New pro",
		`<script src="/lib.js"></script>`:      "New free",
		`<script src="/lib/a.js"></script>`:    "Old",
		`<script src="/legacy/lib/"></script>`: "",
	} {
		if got := summary(d.Detect(onSite(markup))); got != want {
			t.Errorf("%s: got %q, want %q", markup, got, want)
		}
	}
}

func TestCountLeavesOutWhatNeedsABrowser(t *testing.T) {
	_, base := mustLoad(t, `{"A": {"cats": 1, "html": "aaaa"}}`).Count()
	_, got := mustLoad(t, `{"A": {"cats": 1, "html": "aaaa", "implies": "Implied"}, "Implied": {"cats": 1},
		"Global": {"cats": 1, "js": {"x": ""}}, "Request": {"cats": 1, "xhr": "x"}, "Broken": {"cats": 1, "html": "(a"},
		"Property": {"cats": 1, "dom": {"div": {"properties": {"x": ""}}}}, "VersionOnly": {"cats": 1, "html": "b\\;confidence:0"}}`).Count()
	if got != base {
		t.Errorf("counted %d more", got-base)
	}
	all, static := BuiltIn().Count()
	t.Logf("%d technologies, %d without a browser", all, static)
	if static < 6000 {
		t.Error("fewer than 6,000 without a browser")
	}
}

// TestIndexLosesNoMatch holds the literal index to running the expression itself.
func TestIndexLosesNoMatch(t *testing.T) {
	piece := rapid.SampledFrom([]string{"abca", "Bc", "c", "(?:ab|cab)", "(bcab)?", "[ab]", "a+", ".*", "(?:abcc){2}", "|", `\.`})
	testenv.Property(t, func(t *rapid.T) {
		source := strings.Join(rapid.SliceOfN(piece, 1, 5).Draw(t, "pattern"), "")
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom([]string{"a", "ab", "bc", "abca", "c", "."})).Draw(t, "text"), "")
		p, _ := parsePattern(source)
		var index literalIndex
		index.add(0, p.literals())
		got := slices.ContainsFunc(index.hits(text), func(h hit) bool {
			for range p.matches(text, h) {
				return true
			}
			return false
		})
		if want := regexp.MustCompile("(?i)" + source).MatchString(text); got != want {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestLower(t *testing.T) {
	var all, want []byte
	for i := range 700 {
		c := byte(i)
		if all = append(all, c); c >= 'A' && c <= 'Z' {
			c += 'a' - 'A'
		}
		want = append(want, c)
	}
	if lower(string(all)) != string(want) {
		t.Error("changed more or less than A to Z")
	}
}

const fuzzMarkup = `<script src="//a.example/wp-content/jquery.js?ver=1"></script><a href=//b/cart class=x>`

func checkConfidences(t *testing.T, found []Technology) {
	for _, tech := range found {
		if tech.Confidence < 1 || tech.Confidence > fullConfidence {
			t.Fatalf("%s has confidence %d", tech.Name, tech.Confidence)
		}
	}
}

func FuzzDetect(f *testing.F) {
	d := BuiltIn() // too slow to count against the first input
	f.Add(fuzzMarkup, "nginx/1.2")
	f.Add(`<meta name=generator content="WordPress 6.1"><link rel=preconnect href=//cdn.shopify.com><script>document.write("//x/gtm.js")</script>`, "PHPSESSID=1")
	f.Fuzz(func(t *testing.T, markup, header string) {
		in := onSite(markup)
		in.Responses = []Response{{Header: http.Header{"Server": {header}, "Set-Cookie": {header}}}}
		checkConfidences(t, d.Detect(in))
	})
}

func FuzzRules(f *testing.F) {
	f.Add(fuzzMarkup, `jquery(\d)?\;version:\1?a:b`, `a[href*='/cart' i] > b, .x`)
	f.Add(`<p id=a>Built with X 2</p>`, `with (?!y)x (\d)\;confidence:50`, `p#a\;version:1`)
	f.Fuzz(func(t *testing.T, markup, expression, css string) {
		patterns := list[string]{expression}
		only := &fingerprint{HTML: patterns, ScriptSrc: patterns, Scripts: patterns, DOM: domField{css: {Exists: new(""), Text: &expression}}}
		checkConfidences(t, compile(map[string]*fingerprint{"T": only}, map[int]string{}, 0).Detect(onSite(markup)))
	})
}

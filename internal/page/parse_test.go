package page

import (
	"reflect"
	"strings"
	"testing"
)

const cyclingReport = `The peloton split on the second climb of the day, where the mountain stage turned into a test of nerve. ` +
	`Three riders broke away with forty kilometres to go and held a lead of two minutes over the summit. ` +
	`The chasing group closed on the descent, but a puncture cost the race leader his place in it. ` +
	`In the final sprint the youngest of the three came round the outside to win by a wheel, taking the yellow jersey ` +
	`and the points lead before the time trial on Sunday.`

const cookieNotice = `<h2>We value your privacy</h2>
<p>We and our partners use cookies and similar technologies to store and access information on your device, and to process personal data such as unique identifiers and browsing data.</p>
<p>With your consent we use this data for personalised advertising and content, advertising measurement, audience research and the development of services. Some vendors rely on legitimate interest, to which you may object.</p>
<p>Strictly necessary cookies keep the website working and cannot be switched off. Analytics cookies count visits and traffic sources so that we can improve performance.</p>
<p>You can change your preferences or withdraw your consent at any time in the privacy settings at the foot of every page. Your choices apply to this site only.</p>
<button>Accept all</button><button>Manage preferences</button>`

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %#v\nwant %#v", what, got, want)
	}
}

func TestParse(t *testing.T) {
	p := Parse(mustURL(t, "https://velo.example/news/stage-9"), `<!doctype html><HTML lang="en-GB"><head>
<title> Stage 9 &ndash;
 Velo </title><base href="/static/"><meta NAME="Description" content="Tea &amp; racing">
<meta property="og:site_name" content="Velo"><meta name=keywords content="cycling, Tour,cycling,">
<link rel="preload stylesheet" href="a.css"><link rel=canonical href="/news/stage-9"><meta http-equiv="refresh" content="300">
<script src="app.js?a=1&copy=2&amp;b=3"></script><script>if (a<b) document.write("<p>no</p>")</script><style>p{}</style></head>
<body class="has-sidebar"><header><nav><ul><li><a href="/">Home</a><li><a href="/road">Road</a><li><a href="/">Home</a></ul></nav></header>
<div class="layout-with-sidebar"><article><h1>Three <em>get</em> away</h1><svg><title>icon</title><text>x</text></svg>
<p>`+cyclingReport+`<div class="ad-slot">Cheap loans for everyone</div><p>Sec&shy;ond&nbsp; line<br>third</article>
<aside>Most read</aside></div><iframe src="https://video.example/1"></iframe>
<form action=/join method=POST><label for=e>E-mail:</label><input id=e name=mail type=EMAIL required>
<label>Age <select name=age><option>9</select></label><button>Join</button></form><input name=q placeholder=Search>
<footer>© Velo Ltd <a href="https://social.example/velo" rel=me><img alt="Our feed"></a></footer>`)

	equal(t, "metadata", []string{p.Title, p.Description, p.SiteName, p.Language, p.DeclaredLanguage},
		[]string{"Stage 9 – Velo", "Tea & racing", "Velo", "en", "en-GB"})
	equal(t, "keywords", p.Keywords, []string{"cycling", "Tour"})
	equal(t, "headings", p.Headings, []Heading{{1, "Three get away"}})
	equal(t, "text", p.Text, "Three get away\n"+cyclingReport+"\nSecond line\nthird")
	equal(t, "navigation", p.Navigation, "Home\nRoad")
	equal(t, "rest", p.Rest, "Most read\nE-mail:\nAge\nJoin\n© Velo Ltd")
	equal(t, "scripts", p.Scripts, []Script{{Src: "app.js?a=1&copy=2&b=3"}, {Inline: `if (a<b) document.write("<p>no</p>")`}})
	equal(t, "stylesheet", p.Resolve(p.Stylesheets[0]).String(), "https://velo.example/static/a.css")
	equal(t, "iframes", p.Iframes, []string{"https://video.example/1"})
	equal(t, "refresh", p.Refresh, &Refresh{Seconds: 300})
	equal(t, "links", p.Links[2:], []Link{{"/", "Home", "", RegionNavigation}, {"https://social.example/velo", "Our feed", "me", RegionFooter}})
	equal(t, "forms", p.Forms, []Form{
		{"/join", "post", []Field{
			{Type: "email", Name: "mail", ID: "e", Label: "E-mail", Required: true}, {Type: "select", Name: "age", Label: "Age"}, {Type: "submit", Label: "Join"},
		}},
		{Fields: []Field{{Type: "text", Name: "q", Placeholder: "Search"}}},
	})
}

func TestMainTextSurvivesMisleadingMarkup(t *testing.T) {
	report := "<p>" + cyclingReport + "</p>"
	for name, src := range map[string]string{
		"notice in a named box":  `<div id="cookieBanner">` + cookieNotice + `</div>` + report,
		"notice in a plain box":  `<div>` + cookieNotice + `</div>` + report,
		"notice after the text":  report + cookieNotice,
		"unclosed menu":          `<nav><a href=/>Home</a>` + report,
		"wrapper named sidebar":  `<div class="content-sidebar-wrap">` + report + `</div>`,
		"wrapper named cookie":   `<div class="cookie-recipe">` + report + `</div>`,
		"streamed in hidden":     `<div hidden id="S:0">` + report + `</div>`,
		"served inside noscript": `<noscript>` + report + `</noscript>`,
		"self-closed script":     `<script src="a.js"/>` + report,
		"nested past the limit":  strings.Repeat("<div>", 5000) + report,
	} {
		equal(t, name, Parse(nil, src).Text, cyclingReport)
	}
}

func TestWritingAboutCookiesIsKept(t *testing.T) {
	for name, src := range map[string]string{
		"recipe": `<p>For these cookies we use brown butter and leave the dough overnight.</p>`,
		"news":   `<p>The regulator fined the firm for setting advertising cookies without consent.</p>`,
		"policy": `<title>Cookie policy</title><p>We use cookies on this website to remember your settings.</p>`,
	} {
		if p := Parse(nil, src); p.Consent != "" || p.Text == "" {
			t.Errorf("%s: text %q, consent %q", name, p.Text, p.Consent)
		}
	}
}

func TestFromText(t *testing.T) {
	p := FromText(nil, "\ufeff  Der Zug &amp; die <Bahn>\r\n\r\nsind\tnicht da ")
	equal(t, "text and language", []string{p.Text, p.Language}, []string{"Der Zug &amp; die <Bahn>\nsind nicht da", "de"})
}

func TestElements(t *testing.T) {
	elements := Parse(nil, `<ul ID=list><li>One &amp; <b>all</b><li data-x>Two</ul><p>`).Elements()
	equal(t, "count", len(elements), 5)
	second := &elements[3]
	id, _ := second.Parent.Attr("id")
	_, flagged := second.Attr("data-x")
	equal(t, "second item", []any{id, flagged, second.Inner, second.Previous.Text()}, []any{"list", true, "Two", "One & all"})
}

func TestItems(t *testing.T) {
	p := Parse(nil, `<script type="application/ld+json">{"@type": broken</script>
<script type="application/ld+json">//<![CDATA[
{"@graph": [{"@type": ["schema:Article"], "publisher": {"@type": "Organization", "name": "Tea &amp;
 Co, ]", "foundingDate": 1999,},},]};
//]]></script>
<div itemscope itemtype="https://schema.org/Product"><h1 itemprop=name>Red <b>kettle</b></h1>
<p itemprop=offers itemscope itemtype="http://schema.org/Offer"><meta itemprop=price content=20></div>`)
	equal(t, "top-level items", len(p.Items()), 2)
	firm, product := p.FindItems("organization")[0], p.FindItems("Product")[0]
	equal(t, "values",
		[]string{firm.String("name"), firm.String("foundingDate"), p.Items()[0].String("publisher"), product.String("name"), product.Children("offers")[0].String("price")},
		[]string{"Tea & Co, ]", "1999", "Tea & Co, ]", "Red kettle", "20"})
}

func TestDetectLanguage(t *testing.T) {
	for _, c := range []struct{ text, hint, want string }{
		{"12 + 3", "en", ""},
		{"football", "", "en"},
		{"cheap running shoes marathon training plan", "", "en"},
		{"Kontakt Impressum", "de-AT", "de"},
		{"Le gouvernement a présenté son budget pour les écoles et les hôpitaux.", "en-US", "fr"},
		{"El equipo ganó la final con un gol en el último minuto.", "", "es"},
		{"Команда выиграла финал, и это был лучший матч.", "en", "ru"},
		{"Команда виграла фінал, і це був її найкращий матч.", "ru", "uk"},
		{"苹果发布新款 iPhone 和 MacBook", "en", "zh"},
		{"東京で新しい美術館が開館しました", "", "ja"},
		{"این تیم در بازی پایانی برنده شد", "", "fa"},
		{"Οι εκλογές έγιναν την Κυριακή", "", "el"},
	} {
		equal(t, c.text, DetectLanguage(c.text, c.hint), c.want)
	}
}

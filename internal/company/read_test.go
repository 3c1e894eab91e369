package company_test

import (
	"encoding/json"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sitelens/internal/company"
	"sitelens/internal/page"
	"sitelens/internal/testenv"
)

func parse(path, html string) *page.Page {
	return page.Parse(&url.URL{Scheme: "https", Host: "www.harbourkilns.example", Path: path}, html)
}

func ld(object string) string { return `<script type="application/ld+json">` + object + `</script>` }

func footer(lines ...string) string {
	return "<footer><p>" + strings.Join(lines, "<p>") + "</footer>"
}

func TestRead(t *testing.T) {
	for _, c := range []struct{ kind, path, html, want, never string }{
		{"name in a title", "/", "<title>Home | Harbour Kilns | Fired with care</title>", `"name":"Harbour Kilns"`, ""},
		{"slogan is no name", "/", "<title>The best pots in town</title>", "", `"name"`},
		{"JSON-LD", "/", ld(`{"@type":"Corporation","name":"HK Group","foundingDate":"1987-03-01","numberOfEmployees":{"minValue":51,"maxValue":200},
			"address":{"addressLocality":"Cork","addressCountry":"IE"}}`), `"employee_range":"51-200","founded_year":1987,"headquarters":{"city":"Cork","country":"Ireland"}`, ""},
		{"microdata", "/", `<div itemscope itemtype="https://schema.org/LocalBusiness"><b itemprop="name">Harbour Kilns</b><i itemprop="telephone">+353 21 555 0142</i></div>`, `"phones":["+353 21 555 0142"]`, ""},
		{"OpenGraph", "/", `<meta property="business:contact_data:locality" content="Cork">`, `"city":"Cork"`, ""},
		{"broken JSON-LD", "/", ld(`{"@type":"Organization","foundingDate":`) + footer("© 2024 Harbour Kilns Ltd. All rights reserved."), `"legal_name":"Harbour Kilns Ltd."`, "founded"},
		{"a listed business", "/shops/vale", ld(`{"@type":"LocalBusiness","name":"Vale Clay","url":"/shops/vale","telephone":"021 555 0199"}`), "", "Vale"},
		{"a customer's site", "/", ld(`{"@type":"Organization","name":"Vale Clay","url":"https://vale.example"}`), "", "Vale"},
		{"parent in the notice", "/", footer("Copyright © 2001-24 Tidewater Holdings, LLC | Privacy"), `"legal_name":"Tidewater Holdings, LLC"`, ""},
		{"software credit", "/", footer("Forum software © 2010-2021 Boardware Ltd."), "", "Boardware"},
		{"imprint", "/impressum", "<p>Harbour Kilns GmbH & Co. KG<p>Töpferstraße 12<p>20457 Hamburg<p>Geschäftsführer: Anna Vogt, Jan Roth<p>Aufsicht: Amt, Ringweg 1, 10115 Berlin",
			`"legal_name":"Harbour Kilns GmbH \u0026 Co. KG","headquarters":{"city":"Hamburg"}`, "Berlin"},
		{"officers", "/impressum", "<p>Geschäftsführer:<p>Anna Vogt und Jan Roth", `{"name":"Jan Roth","role":"Geschäftsführer"}`, ""},
		{"US address", "/", footer("410 Dock Street, Suite 200", "Kansas City, MO 64105"), `"headquarters":{"city":"Kansas City","state":"MO","country":"United States"}`, ""},
		{"UK address", "/", footer("7 Quay Road, Bristol BS1 4DJ"), `"city":"Bristol","country":"United Kingdom"`, ""},
		{"two towns", "/contact", "<p>4 Dock St, Salem, OR 97301<p>9 Mill Rd, Boise, ID 83702", "Boise", "headquarters"},
		{"own history", "/about", "<p>Founded in 1987 by Mara Quill, Harbour Kilns is headquartered in Salem, Oregon. We have over 200 employees.", `"employee_range":"201-500","founded_year":1987,"headquarters":{"city":"Salem"`, ""},
		{"another's history", "/", "<p>Founded in 1902, Vale Clay Works is the oldest of the potteries.<p>We serve companies with 500 employees or more.", "{}", ""},
		{"a parent's ticker", "/", "<p>Harbour Kilns is a subsidiary of Tidewater Inc. (NYSE: TDW).", "", "Public"},
		{"own ticker", "/", "<p>Harbour Kilns Inc. (NYSE: HKN) makes kilns.", `"company_type":"Public"`, ""},
		{"an article", "/news/vale", `<p>We were founded in 1902, said Vale.<p><a href="https://x.com/valeclay">a</a><a href="tel:0215550199">b</a>`, "{}", ""},
		{"team", "/about", "<p>Mara Quill<p>Founder & CEO<p>“Fine kilns.”<p>Tom Reed<p>Owner<p>Ida Marsh, CEO, Vale Clay", `"people":[{"name":"Mara Quill","role":"Founder \u0026 CEO"}]`, ""},
		{"contacts", "/contact", "<p>sales [at] harbourkilns.example or help@regulator.example<p>Phone: (503) 555-0142 Fax: (503) 555-0143",
			`"emails":["sales@harbourkilns.example"],"phones":["(503) 555-0142"]`, ""},
		{"share buttons", "/", footer(`<a href="https://www.facebook.com/sharer/sharer.php?u=x">f</a><a href="https://twitter.com/intent/tweet">t</a>
			<a href="https://www.linkedin.com/shareArticle">l</a><a href="https://x.com/someone/status/1">s</a><a href="https://instagram.com/wix">i</a>`), "{}", ""},
		{"profile", "/", footer(`<a href="https://uk.linkedin.com/company/hk-group/about/?trk=1">in</a>`), `"url":"https://www.linkedin.com/company/hk-group"`, ""},
		{"a megabyte for a name", "/a/b", ld(`{"@type":"Organization","name":"Harbour Kilns` + strings.Repeat(" a", 500_000) + `"}`), "{}", ""},
		{"a designer's account", "/", footer(`Site by <a href="https://github.com/valedesign">Vale Design</a>`), "{}", ""},
		{"Japanese notice", "/", footer("Copyright © 株式会社港窯業 All Rights Reserved."), `"legal_name":"株式会社港窯業"`, ""},
		{"Chinese notice", "/", footer("© 2024 版权所有上海港窑科技有限公司 沪ICP备1号"), `"legal_name":"上海港窑科技有限公司"`, ""},
		{"Russian notice", "/", footer("© 2024 ООО «Портовые печи». Все права защищены"), `"legal_name":"ООО «Портовые печи»"`, ""},
		{"German history", "/", "<p>Seit 1921 bauen wir Öfen, Regale und Zubehör für Töpfereien. Unsere 80 Mitarbeiter helfen gern.", `"employee_range":"51-200","founded_year":1921`, ""},
		{"a blog's name", "/a/b", `<meta property="og:site_name" content="The Harbour Kilns Blog">`, `"name":"Harbour Kilns"`, ""},
		{"slogan as site name", "/a/b", `<html lang="en"><meta property="og:site_name" content="Expert advice for Studio Potters"><p>This is how you fire a glaze in the kiln.`, "", `"name"`},
		{"a name is no description", "/", `<title>Harbour Kilns of Cork Ltd</title><meta name="description" content="Harbour Kilns of Cork Ltd">`, `"name"`, "description"},
		{"country in the town's field", "/", ld(`{"@type":"Organization","address":{"addressLocality":"Cork, Ireland"}}`), `"headquarters":{"city":"Cork","country":"Ireland"}`, ""},
		{"country in the state's field", "/", ld(`{"@type":"Organization","address":{"addressLocality":"Cork","addressRegion":"Ireland"}}`), `"headquarters":{"city":"Cork","country":"Ireland"}`, ""},
		{"a town's state", "/", "<p>We are based in Salem." + footer("4 Dock St, Salem, OR 97301"), `"headquarters":{"city":"Salem","state":"OR"`, ""},
		{"shop", "/", `<a href="/a">Shop now</a><a href="/b">Cart</a>`, `"business_model":"E-commerce"`, ""},
	} {
		data, _ := json.Marshal(company.Read(parse(c.path, c.html), false))
		if got := string(data); !strings.Contains(got, c.want) || (c.never != "" && strings.Contains(got, c.never)) {
			t.Errorf("%s: %s", c.kind, got)
		}
	}
}

func TestFurtherPages(t *testing.T) {
	p := parse("/blog/glazes", `<a href="/members/vale/about">About</a><a href="https://vale.example/contact">Contact</a>`+
		footer(`<a href="/en/about-us#top">Story</a><a href="/p?id=7">Impressum</a><a href="mailto:a@b.example">Contact</a><a href="/privacy">Privacy</a>`))
	var got []string
	for _, f := range company.FurtherPages(p, false) {
		got = append(got, strings.TrimPrefix(f.URL.String(), "https://www.harbourkilns.example"))
	}
	if want := "/ /p?id=7 /en/about-us /privacy"; strings.Join(got, " ") != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestFillKeepsWhatIsKnown(t *testing.T) {
	facts := rapid.Custom(func(t *rapid.T) company.Facts {
		word := rapid.StringMatching(`[ab]{0,2}`)
		return company.Facts{Name: word.Draw(t, "name"), Emails: rapid.SliceOf(word).Draw(t, "emails")}
	})
	testenv.Property(t, func(t *rapid.T) {
		var first company.Facts
		first.Fill(facts.Draw(t, "first"), "first")
		before, _ := json.Marshal(first)
		both := first
		both.Fill(facts.Draw(t, "second"), "second")
		if after, _ := json.Marshal(first); string(after) != string(before) {
			t.Fatalf("a copy changed %s to %s", before, after)
		}
		if first.Name != "" && (both.Name != first.Name || both.Evidence["name"] != "first") || (both.Name == "") != (both.Evidence["name"] == "") {
			t.Fatalf("got %+v", both)
		}
	})
}

// FuzzRead puts a short text in one place of a page. The fuzzer shrinks each new
// find in quadratic time, so with whole pages for inputs it does little else.
func FuzzRead(f *testing.F) {
	places := []string{
		"%s", "<title>%s</title>", "<p>Inhaber:<p>%s<p>Founder", footer("4 Dock St", "%s"), footer(`<a href="%s">About</a>`), footer(`<a href="https://%s">a</a>`),
		ld(`{"@type":"Organization","name":"Harbour Kilns",%s}`), ld(`{"@type":"Store","name":"%s","address":"%s","sameAs":"%s","numberOfEmployees":"%s"}`),
	}
	paths := []string{"/", "/about", "/imprint", "/a/b"}
	for place, texts := range [][]string{
		{"<p>We have 20 employees", "<p>Founded in 1987 by Al Roth", "<p>We (NYSE: HK) raised a seed round", "<p>We are based in Salem, OR"},
		{"Home | Harbour Kilns"}, {"Anna Vogt und Jan Roth", "Ringweg 1, 20457 Hamburg"},
		{"Salem, OR 97301", "© 2024 A & B Co. KG", "Tel: +49 40 555 0142", "a [at] b.example"},
		{"/cdn-cgi/l/email-protection#01", "tel:5550142", "/en/about"}, {"facebook.com/pages/a/1", "x.com/@"},
		{`"publisher":{"founder":[1]}`, `"address":{"addressLocality":"A"}`}, {"1 A"},
	} {
		for _, text := range texts {
			for path := range paths {
				f.Add(uint8(place), uint8(path), text)
			}
		}
	}
	f.Fuzz(func(t *testing.T, place, path uint8, text string) {
		if len(text) > 40 {
			t.Skip()
		}
		p := parse(paths[int(path)%len(paths)], strings.ReplaceAll(places[int(place)%len(places)], "%s", text))
		if facts := company.Read(p, false); facts.Name != "" && facts.Evidence["name"] == "" {
			t.Errorf("%q has no source", facts.Name)
		}
		if n := len(company.FurtherPages(p, false)); n > 4 {
			t.Errorf("%d further pages", n)
		}
	})
}

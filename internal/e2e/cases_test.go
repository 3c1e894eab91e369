package e2e

import (
	"bytes"
	"compress/gzip"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"

	"golang.org/x/text/encoding/htmlindex"

	"sitelens/internal/testenv"
)

func TestLegacyCharsetsReadLikeUTF8(t *testing.T) {
	t.Parallel()
	in := newInstall(t)
	n := in.serve()
	for charset, text := range map[string]string{
		"gbk":          "这场足球比赛中，前锋在下半场打进两球，球队以三比一赢得联赛冠军，教练称赞守门员和后卫的表现。",
		"big5":         "這場籃球比賽中，後衛在第四節連得十分，球隊贏得總冠軍，教練稱讚球員的防守與籃板表現。",
		"shift_jis":    "簡単なカレーのレシピです。玉ねぎと鶏肉を炒めて、水を加えて煮込み、ご飯と一緒に盛り付けます。",
		"windows-1251": "Центральный банк повысил процентную ставку, чтобы сдержать инфляцию. Курс рубля и цены на акции выросли.",
	} {
		enc, _ := htmlindex.Get(charset)
		body, err := enc.NewEncoder().String("<body><p>" + text + "</p>")
		if err != nil {
			t.Fatal(err)
		}
		// The copies differ by a digit only, since the words of a URL count as evidence.
		const base = "https://site.example/"
		serve := func(digit, contentType, head string) string {
			in.web.Handle(base+digit, func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Type", contentType)
				_, _ = io.WriteString(w, head+body)
			})
			return base + digit
		}
		in.web.HTML(base+"0", "<body><p>"+text+"</p>")
		want := n.categorizeURL(base+"0", "refresh", "1").expect(200)
		for _, url := range []string{serve("1", "text/html; charset="+charset, ""), serve("2", "text/html", `<meta charset="`+charset+`">`)} {
			n.categorizeURL(url, "refresh", "1").expect(200, "categories.0.name", want.at("categories.0.name"), "language", want.at("language"))
		}
	}
}

func TestHostileBodiesGetAnAnswerOrAReason(t *testing.T) {
	t.Parallel()
	var member bytes.Buffer
	zw := gzip.NewWriter(&member)
	_, _ = zw.Write(bytes.Repeat([]byte("<p>tick</p>"), 1<<20))
	_ = zw.Close()
	noise := make([]byte, 1<<16)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)

	in := newInstall(t)
	in.web.Handle("https://odd.example/endless", func(w http.ResponseWriter, _ *http.Request) {
		for err := error(nil); err == nil; {
			_, err = io.WriteString(w, strings.Repeat("<p>tick</p>", 1000))
		}
	})
	in.web.Handle("https://odd.example/bomb", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		w.Header().Set("Content-Encoding", "gzip")
		_, _ = w.Write(bytes.Repeat(member.Bytes(), 100)) // over 1 GB
	})
	in.web.HTML("https://odd.example/nested", strings.Repeat("<div><b>", 200_000)+soupText)
	in.web.HTML("https://odd.example/binary", string(noise))
	in.web.HTML("https://odd.example/empty", "")
	n := in.serve()

	for _, path := range []string{"endless", "bomb"} {
		if r := n.categorizeURL("odd.example/" + path); r.status != 200 && r.status != 410 {
			t.Errorf("%s: %s", path, r.body)
		}
	}
	n.categorizeURL("odd.example/nested").expect(200, "categories.0.name", "Food & Drink*")
	n.categorizeURL("odd.example/binary").expect(410, "reason", "unsupported_type")
	n.categorizeURL("odd.example/empty").expect(410)
	n.categorizeURL("odd.example/", "html", strings.Repeat("x", 6<<20)).expect(400, "classification", "the request body is larger*")
}

func TestWhatStandsInForContentGetsNoTopic(t *testing.T) {
	t.Parallel()
	notice := `<div class="cookie-banner"><p>` + strings.Repeat("We and our partners use cookies to store and access information on your device, "+
		"personalise ads and measure our audience. You can accept all cookies, reject them or manage your privacy settings. ", 6) + "</p></div>"
	cycling := strings.Repeat("The peloton caught the breakaway on the final climb, and the cyclist in the yellow jersey won the stage "+
		"of the bicycle race with a sprint after his team had led all day. ", 3)
	links := ""
	for _, drug := range []string{"Buy Viagra online", "Cheap Cialis", "Online pharmacy", "Xanax no prescription", "Tramadol pills", "Discount drugs"} {
		links += `<li><a href="/search?q=1">` + drug + "</a></li>"
	}

	in := newInstall(t)
	in.web.HTML("https://news.example/report", "<body>"+notice+"<p>"+cycling+"</p>")
	in.web.HTML("https://news.example/notice", "<body>"+notice)
	in.web.HTML("https://pills.example/", "<title>pills.example</title><h1>This domain is for sale</h1><ul>"+links+"</ul>")
	in.web.HTML("https://news.example/domains", article("How to sell a domain name", strings.Repeat(
		"Investors who list a domain for sale should research comparable prices first. Brokers take a commission, and an escrow service protects both sides while the registrar moves the name. ", 8)))
	in.web.HTML("https://walled.example/", "<title>Just a moment...</title><style>"+strings.Repeat(".a{color:red}", 12_000)+
		`</style><script src="/cdn-cgi/challenge-platform/h/b/orchestrate/chl_page/v1"></script><p>Please wait while we check your browser.</p>`)
	n := in.serve()

	n.categorizeURL("news.example/report").expect(200, "categories.0.name", "Sports > Cycling")
	n.categorizeURL("news.example/notice").expect(410, "reason", "consent_only")
	n.categorizeURL("pills.example").expect(200, "filtering_taxonomy.0.0", "Category name: Parked / For-Sale Domains", "filtering_taxonomy.1", "absent", "iab_taxonomy", "[]")
	n.categorizeURL("news.example/domains").expect(200, "iab_taxonomy.0", "*")
	n.categorizeURL("walled.example").expect(411, "reason", "bot_wall", "categories", "absent")
}

func TestAddressesAndLabels(t *testing.T) {
	t.Parallel()
	in := newInstall(t)
	in.web.HTML("https://xn--bcher-kva.example/sport/derby", footballPage())
	in.web.HTML("https://xn--bcher-kva.example/food/soup", soupPage())
	in.web.HTML("https://clinic.example/", article("Free STI tests and contraception", "Our sexual health clinic offers free, confidential tests for "+
		"chlamydia, gonorrhoea and HIV, and advice on contraception: condoms, the pill and implants. Book an appointment with a nurse or walk in."))
	n := in.serve()

	n.categorizeURL("BÜCHER.example./sport/derby").expect(200, "categories.0.name", "Sports*", "domain", "xn--bcher-kva.example")
	n.categorizeURL("xn--bcher-kva.example/food/soup").expect(200, "categories.0.name", "Food & Drink*", "meta.cached", false)
	n.categorizeURL("xn--bcher-kva.example/sport/derby").expect(200, "categories.0.name", "Sports*", "meta.cached", true)
	if r := n.categorizeURL("clinic.example").expect(200, "filtering_taxonomy.0.0", "Category name: Health"); strings.Contains(r.at("filtering_taxonomy"), "Adult") {
		t.Errorf("a clinic is called adult: %s", r.body)
	}
	n.categorizeText("The jockey rode the thoroughbred to victory in the horse racing derby, a length clear at the racecourse's final furlong.").
		expect(200, "categories.0.name", "Sports > Equine Sports > Horse Racing", "categories.0.id", 497, "categories.0.parent_id", 496)
}

func TestSavedPagesReplayed(t *testing.T) {
	t.Parallel()
	pages := testenv.Pages(t)
	in := newInstall(t)
	in.web.Replay(pages)
	var list strings.Builder
	for _, p := range pages {
		list.WriteString(p.URL + "\n")
	}
	rows := jsonLines(t, in.try(list.String(), "categorize").stdout)
	if len(rows) != len(pages) {
		t.Fatalf("%d rows for %d pages", len(rows), len(pages))
	}

	type share struct{ right, all float64 }
	var categorized, language, refused share
	count := func(s *share, right bool, p testenv.SavedPage, row reply) {
		if s.all++; right {
			s.right++
		} else {
			t.Logf("%s (%s, %s): %s %s", p.File, p.Kind, p.Lang, row.at("language"), row.at("error.reason"))
		}
	}
	for i, p := range pages {
		hasTopic := rows[i].at("categories.0") != "absent" && rows[i].at("source") == "page" // a known site is answered past its wall
		switch {
		case p.IsContent():
			count(&categorized, hasTopic, p, rows[i])
			if p.Lang != "" {
				count(&language, rows[i].at("language") == p.Lang, p, rows[i])
			}
		case p.Kind == "bot_wall" || p.Kind == "geo_block" || p.Kind == "error" || p.Kind == "placeholder" || p.Kind == "parked":
			count(&refused, !hasTopic, p, rows[i])
		}
	}
	for _, goal := range []struct {
		name  string
		got   share
		least float64
	}{{"content with categories", categorized, .97}, {"right language", language, .96}, {"non-content without a topic", refused, .90}} {
		t.Logf("%s: %.0f of %.0f", goal.name, goal.got.right, goal.got.all)
		if goal.got.right < goal.least*goal.got.all {
			t.Errorf("%s: under %.0f%%", goal.name, 100*goal.least)
		}
	}
}

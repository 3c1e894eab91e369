package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"sitelens/internal/testenv"
)

const (
	audiencePath = "/api/audience/segment.php"
	mfaPath      = "/api/mfa/score.php"
	coppaPath    = "/api/coppa/score.php"

	adTag = `<script src="https://pagead2.googlesyndication.com/pagead/js/adsbygoogle.js"></script>`
	// kidsGame takes the markup that follows its text.
	kidsGame = `<title>Squirrel Sums: a free counting game for kids</title><h1>Squirrel Sums</h1>
		<p>Help Sammy the squirrel count his acorns and earn stickers! For ages 5-8. Ask a grown-up if you get stuck.</p>%s`
	signUpAndPixels = `<form><label>Your name <input name="n"></label><input type="email" name="e"><button>Join</button></form>
		<script src="https://connect.facebook.net/en_US/fbevents.js"></script>` + adTag
)

func TestThreeScoresShareOneFetch(t *testing.T) {
	t.Parallel()
	in, direct, paid := newInstall(t), make(chan string, 9), make(chan string, 9)
	in.web.Handle("https://paper.example/soup", func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Has("utm_source") {
			paid <- r.Referer()
		} else {
			direct <- r.Referer()
		}
		fmt.Fprint(w, soupPage()+adTag)
	})
	in.web.Handle("https://paper.example/ads.txt", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "# sellers\nads.example, 1, DIRECT\r\nother.example, 2, reseller, abc\n")
	})
	n, address := in.serve(), "https://paper.example/soup"

	n.form(audiencePath, "query", address, "format", "structured").expect(200,
		"url", address, "vocab_version", "1.0", "audience_type", "b2c", "interests.tier1.0", "INT.food_drink",
		"purchase_intent.codes", "[]", "purchase_intent.confidence", "low", "b2b.seniority", "[]", "labels.b2c", "Consumers")
	n.form(audiencePath, "query", address).expect(200, "interests.tier1.0", "Food & Drink", "labels", "absent")
	n.form(audiencePath, "query", address, "format", "xml").expect(400)
	n.form(mfaPath, "query", address).expect(200,
		"signals.monetization_observed", true, "ad_technologies_detected.0", "Google AdSense", "signals.publicly_flagged_mfa", "null",
		"signals.ads_txt.direct", 1, "signals.ads_txt.resellers", 1, "signals.mfa_llm_likelihood_source", "built_in", "meta.credits_used", 1)
	n.form(coppaPath, "query", address).expect(200, "risk_level", "LOW", "classification.is_child_directed", false)
	if len(direct) != 1 || len(paid) != 1 || <-paid == "" {
		t.Errorf("%d direct and %d paid fetches, want one of each, the paid one with a referrer", len(direct), len(paid))
	}
	in.web.HTML("https://paper.example/stew", soupPage()+adTag)
	n.form(mfaPath, "query", "https://paper.example/stew").expect(200, "signals.ads_txt.direct", 1)
	n.form(mfaPath, "query", "https://paper.example/stew", "refresh", "1").expect(200)
	if hits := in.web.Hits("https://paper.example/ads.txt"); hits != 2 {
		t.Errorf("ads.txt was fetched %d times, want once and again for the refresh", hits)
	}
}

func TestNoScoreWithoutAPage(t *testing.T) {
	t.Parallel()
	in := newInstall(t)
	in.web.HTML("https://wall.example/", `<title>Just a moment...</title><p>Checking your browser before accessing the site.</p>`)
	in.web.HTML("https://empty.example/", `<div id="app"></div><script src="/app.js"></script>`)
	in.web.HTML("https://parked.example/", `<title>parked.example</title><h1>This domain is for sale</h1><p>Buy this domain</p>`)
	n := in.serve()
	for _, path := range []string{audiencePath, mfaPath, coppaPath} {
		for host, status := range map[string]int{"wall": 411, "down": 411, "empty": 410, "parked": 410} {
			n.form(path, "query", "https://"+host+".example/").expect(status, "reason", "*", "mfa_score", "absent", "coppa_risk_score", "absent")
		}
	}
}

func TestHeavierAdsForPaidVisitorsAreEnoughAlone(t *testing.T) {
	t.Parallel()
	in := newInstall(t)
	in.web.Handle("https://cloak.example/derby", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, footballPage())
		if r.Referer() != "" {
			fmt.Fprint(w, adTag+strings.Repeat(`<ins class="adsbygoogle"></ins>`, 12))
		}
	})
	jsonLines(t, in.run("mfa", "cloak.example/derby"))[0].has("mfa_risk", "HIGH", "signals.paid_visitor_ad_slot_count", 12, "traits.2.decisive", true)
}

func TestLanguageModelJudgesWhereConfigured(t *testing.T) {
	t.Parallel()
	in, answers := newInstall(t).direct(), make(chan string, 2)
	answers <- `{"likelihood":"high"}`
	answers <- `{"likelihood":80}`
	close(answers)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, soupPage()) }))
	defer site.Close()
	n := in.serve("--llm-url", testenv.LanguageModel(t, func(testenv.Prompt) string { return <-answers }), "--llm-model", "test")
	n.form(mfaPath, "query", site.URL).expect(200, "signals.mfa_llm_likelihood_source", "built_in")
	for range 2 { // the failure is asked again, and the answer is kept
		n.form(mfaPath, "query", site.URL).expect(200, "signals.mfa_llm_likelihood_source", "language_model", "signals.mfa_llm_likelihood", 0.8)
	}
}

func TestOperatorsMFAList(t *testing.T) {
	t.Parallel()
	in := newInstall(t)
	labels := map[string]string{
		"https://farm.example/a": "audit", "https://go.farm.example/a": "audit", "https://paper.example/promo/a": "study",
		"https://paper.example/promotion": "null", "https://more.paper.example/a": "study", "https://paper.example/a": "null",
	}
	in.run("data", "import", "mfa", in.write("audit.csv", "Domain;Source\nWWW.Farm.example;\npaper.example/promo/;study\n\nmore.paper.example;study\n"))
	for address, label := range labels {
		in.web.HTML(address, footballPage())
		risk := "HIGH"
		if label == "null" {
			risk = "CLEAN"
		}
		jsonLines(t, in.run("mfa", address))[0].has("signals.publicly_flagged_mfa", label, "mfa_risk", risk, "signals.monetization_observed", false)
	}
}

func TestCOPPAFollowsThePolicyLink(t *testing.T) {
	t.Parallel()
	in := newInstall(t)
	score := func(host, policy string) (int, reply) {
		in.web.HTML("https://"+host+"/", fmt.Sprintf(kidsGame, signUpAndPixels+`<footer><a href="/legal?token=1">Privacy</a></footer>`))
		in.web.HTML("https://"+host+"/legal", article("Privacy policy", policy))
		row := jsonLines(t, in.run("coppa", host))[0].has("sub_scores.privacy_controls_absent.signals.0", "privacy_policy: read at "+host+"/legal")
		points, _ := strconv.Atoi(row.at("sub_scores.privacy_controls_absent.score"))
		return points, row
	}
	stock, row := score("stock.example", "We do not knowingly collect information from children under 13 without parental consent.")
	row.has("classification.is_child_directed", true)
	full, _ := score("full.example", "We obtain verifiable parental consent first. Parents can review what we hold. We delete it after a year.")
	if stock < full+10 {
		t.Errorf("a stock sentence costs %d points and a full policy %d", stock, full)
	}
}

func TestAScoreThatMissedEvidenceIsNotKept(t *testing.T) {
	t.Parallel()
	in := newInstall(t)
	in.web.HTML("https://game.example/", fmt.Sprintf(kidsGame, signUpAndPixels+`<footer><a href="/legal">Privacy</a></footer>`))
	for path, body := range map[string]string{
		"legal": article("Privacy policy", "We obtain verifiable parental consent first."), "ads.txt": "ads.example, 1, DIRECT\n",
	} {
		var hits atomic.Int32
		in.web.Handle("https://game.example/"+path, func(w http.ResponseWriter, _ *http.Request) {
			if hits.Add(1) == 1 {
				w.WriteHeader(http.StatusServiceUnavailable)
				return
			}
			fmt.Fprint(w, body)
		})
	}
	n, address := in.serve(), "https://game.example/"
	n.form(coppaPath, "query", address).expect(200, "meta.cached", false)
	n.form(mfaPath, "query", address).expect(200, "signals.ads_txt", "null")
	for _, cached := range []bool{false, true} {
		n.form(coppaPath, "query", address).expect(200, "meta.cached", cached, "sub_scores.privacy_controls_absent.signals.0", "privacy_policy: read at*")
		n.form(mfaPath, "query", address).expect(200, "meta.cached", cached, "signals.ads_txt.direct", 1)
	}
}

func TestScoresOfAListAsCSV(t *testing.T) {
	t.Parallel()
	in := newInstall(t)
	in.web.HTML("https://game.example/", fmt.Sprintf(kidsGame, signUpAndPixels))
	in.web.HTML("https://paper.example/", footballPage())
	list := in.write("sites.txt", "game.example\npaper.example\n")
	for command, want := range map[string]string{"coppa": ",HIGH,true,", "mfa": ",CLEAN,false,", "audience": "INT.sports"} {
		if output := in.run(command, "--input", list, "--format", "csv"); strings.Count(output, "\n") != 2 || !strings.Contains(output, want) {
			t.Errorf("%s lacks %q:\n%s", command, want, output)
		}
	}
}

func TestVocabularyNeedsNoKey(t *testing.T) {
	t.Parallel()
	n := newInstall(t).serve().as("")
	n.get("/api/audience/filters.php").expect(200,
		"vocab_version", "1.0", "fields.age_bracket.2", "25_34", "labels.upper_middle", "Upper-middle*", "iab_audience_ids.25_34", `["5","6"]`,
		"fields.interests_tier2.284", "INT.*", "fields.purchase_intent.282", "PI.*")
	if page := n.get("/audience-segmentation-taxonomy.php").expect(200).body; !strings.Contains(page, "<code>PI.software.computer_software</code><td>Computer Software<td>1600") {
		t.Errorf("the page lacks a code: %.300s", page)
	}
}

func TestRendering(t *testing.T) {
	t.Parallel()
	in := newInstall(t)
	in.env["SITELENS_CHROMIUM"], in.env["SITELENS_RENDER_TIMEOUT"] = testenv.Chromium(t), "1m"
	in.web.HTML("https://app.example/", `<!doctype html><div id="app"></div><script src="https://cdn.example/app.js"></script>`)
	in.web.Handle("https://cdn.example/app.js", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `app.innerHTML = %q; window.jQuery = {fn: {jquery: "3.7.1"}};
			document.head.append(Object.assign(document.createElement("script"), {src: "https://cdn.taboola.com/libtrc/a/loader.js"}));`,
			footballPage()+strings.Repeat(`<div class="ad" style="width:970px;height:250px"></div>`, 8))
	})

	jsonLines(t, in.try("", "categorize", "--format", "jsonl", "app.example").stdout)[0].has("status", "failed")
	jsonLines(t, in.run("categorize", "--render", "auto", "app.example"))[0].has("categories.0.name", "Sports*")
	jsonLines(t, in.run("mfa", "--render", "always", "app.example"))[0].has(
		"signals.ad_to_content_ratio_source", "measured", "signals.ad_slot_count", 8, "signals.paid_visitor_ad_slot_count", 8,
		"ad_technologies_detected.0", "Taboola", "traits.0.present", true)
	if found := in.run("technologies", "--render", "auto", "app.example"); !strings.Contains(found, `"3.7.1"`) {
		t.Errorf("a library that a script loads is not found: %s", found)
	}
}

func TestRenderedPageStaysInsideAllowedNetworks(t *testing.T) {
	t.Parallel()
	in, reached := newInstall(t), make(chan struct{}, 9)
	private := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached <- struct{}{} }))
	defer private.Close()
	in.web.HTML("http://app.example/", fmt.Sprintf(`<div id="app"></div><script>fetch(%q, {mode: "no-cors"}).catch(() => app.innerHTML = %q)</script>`, private.URL, soupPage()))
	output := in.run("categorize", "--render", "auto", "--render-timeout", "1m", "--chromium", testenv.Chromium(t), "http://app.example/")
	jsonLines(t, output)[0].has("categories.0.name", "Food & Drink*")
	if len(reached) > 0 {
		t.Error("the page reached a loopback port")
	}
}

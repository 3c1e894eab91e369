package adrisk

import (
	"strings"
	"testing"
)

const gpt = `<script src="https://securepubads.g.doubleclick.net/tag/js/gpt.js"></script>`

func mfa(markup string) MFA { return ScoreMFA(MFAInput{Page: parse("https://site.example/a", markup)}) }

func TestBands(t *testing.T) {
	for score, want := range map[int]string{0: "CLEAN", 25: "CLEAN", 26: "LOW RISK", 45: "LOW RISK", 46: "MODERATE", 65: "MODERATE", 66: "HIGH", 85: "HIGH", 86: "VERY HIGH"} {
		if got := mfaRisk(score); got != want {
			t.Errorf("MFA %d is %s, want %s", score, got, want)
		}
	}
	for score, want := range map[int]string{30: "LOW", 31: "MEDIUM", 55: "MEDIUM", 56: "HIGH", 80: "HIGH", 81: "CRITICAL"} {
		if got := coppaLevel(score); got != want {
			t.Errorf("COPPA %d is %s, want %s", score, got, want)
		}
	}
}

func TestSlotsAreCountedOnce(t *testing.T) {
	for markup, want := range map[string]int{
		`<div class="ad-wrap"><div class="ad-label">Ad</div><div id="div-gpt-ad-1"></div></div>`:    1,
		`<aside class="ads"><ins class="adsbygoogle"></ins><ins class="adsbygoogle"></ins></aside>`: 2,
		`<div class="AdSlot_box__a1"></div><div data-ad-unit="x"></div>`:                            2,
		`<div class="header download c-4ad7f"></div><div class="no-ads"></div>`:                     0,
		`<div class="ad">Sofa for sale, good condition, collection only, call after six</div>`:      0,
		`<script>googletag.defineSlot("/1/a"); googletag.defineSlot("/1/b")</script>`:               2,
	} {
		if got := mfa(markup).Signals.AdSlots; got != want {
			t.Errorf("%s has %d slots, want %d", markup, got, want)
		}
	}
}

func TestRefreshPeriod(t *testing.T) {
	for script, want := range map[string]int{
		`setInterval(() => googletag.pubads().refresh(), 15 * 1000)`: 15,
		`cfg = {"adRefreshInterval":"45000"}`:                        45,
		`setInterval(tick, 10000)`:                                   0,
		`refreshToken = 12`:                                          0,
	} {
		if got := refreshSeconds(parse("", "<script>"+script+"</script>")); got != want {
			t.Errorf("%s refreshes every %d s, want %d", script, got, want)
		}
	}
}

func TestBiddersAndSellersFlagNothing(t *testing.T) {
	const body = gpt + `<p>Rates were held.</p>`
	r := ScoreMFA(MFAInput{
		Page:   parse("https://site.example/a", body+`<script>bids = [{bidder: 'openx'}, {"bidder":"ix"}, {bidder: "nobody"}]; x = {bidders: ["criteo", "ix"]}</script>`),
		AdsTxt: &AdsTxt{Direct: 40, Resellers: 2000},
	})
	if r.Signals.Bidders != 3 || r.Score != mfa(body).Score {
		t.Errorf("got %+v", r)
	}
}

func TestAShopsOwnPixelsAreNoMonetization(t *testing.T) {
	r := mfa(`<title>You Won't Believe These 10 Socks</title><script src="https://bat.bing.com/bat.js"></script>` + adPixels)
	if r.Signals.Monetized || r.Risk != "CLEAN" || len(r.Technologies) != 3 {
		t.Errorf("got %+v", r)
	}
}

func TestTwoTraitsAreNotHigh(t *testing.T) {
	traits := []Trait{{Score: 36, Present: true}, {Score: 22, Present: true}, {Score: 9}, {Score: 8}}
	if got := total(traits, true); got != mfaModerate {
		t.Errorf("got %d", got)
	}
}

func TestAScoreThatIsNotTheSumSaysWhy(t *testing.T) {
	p := parse("https://site.example/a", "<p>A short note.")
	for want, in := range map[string]MFAInput{"no ads were seen": {Page: p}, "enough alone": {Page: p, ListedBy: "audit"}} {
		if got := ScoreMFA(in).Adjustment(); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if got := mfa(gpt + "<p>A short note.").Adjustment(); got != "" {
		t.Errorf("got %q for a plain sum", got)
	}
}

func TestSlogansAndDishesAreNoClickbait(t *testing.T) {
	const dish = "Sweet & Spicy Honey Garlic Chicken Wings"
	for _, c := range []struct {
		path, markup string
		bait         bool
	}{
		{"/a", "<title>Find The Perfect Sofa For You</title>", true},
		{"/", "<title>Find The Perfect Sofa For You</title>", false},
		{"/a", "<title>" + dish + "</title>", true},
		{"/a", "<title>" + dish + `</title><script type="application/ld+json">{"@type":"Recipe","name":"` + dish + `"}</script>`, false},
	} {
		if chance, _ := clickbait(parse("https://site.example"+c.path, c.markup)); chance >= 0.5 != c.bait {
			t.Errorf("%s at %s: %.2f", c.markup, c.path, chance)
		}
	}
}

// FuzzScores puts a short text in one place of a page: the fuzzer shrinks each new find in quadratic time.
func FuzzScores(f *testing.F) {
	places := [][2]string{
		{"%s", "a.example, 1, DIRECT"}, {"<title>%s</title>", "Games for kids ages 3-5"},
		{"<title>Games for kids</title><form><input %s></form>", `name="birthYear"`},
		{gpt + `<div class="ad" %s></div>`, `style="width:99999999999px"`},
		{gpt + `<a href="/2">Next</a><p>%s`, "1/30"}, {`<a href="%s">privacy</a><script src="%s"></script>`, "//a.example/prebid.js"},
		{gpt + "<script>%s</script>", `bidders:["ix"]`}, {gpt + "<script>%s</script>", "refresh_rate: 20"}, {gpt + "<script>setInterval(%s</script>", "reloadAd, 9000)"},
	}
	for i, place := range places {
		f.Add(uint8(i), place[1])
	}
	f.Fuzz(func(t *testing.T, place uint8, text string) {
		if len(text) > 32 {
			t.Skip()
		}
		markup := strings.ReplaceAll(places[int(place)%len(places)][0], "%s", text)
		ReadAdsTxt(markup)
		if r := mfa(markup); r.Score < 0 || r.Score > 100 || r.Signals.AdShare < 0 || r.Signals.AdShare > 1 {
			t.Errorf("got %+v", r)
		}
		r, sum := coppa(markup), 0
		for _, part := range []Part{r.Parts.ChildDirected, r.Parts.Collection, r.Parts.Tracking, r.Parts.ControlsAbsent, r.Parts.Appropriateness} {
			if sum += part.Score; part.Score < 0 || part.Score > part.Max {
				t.Errorf("got %+v", part)
			}
		}
		if sum != r.Score || !r.Classification.ChildDirected && r.Level != "LOW" {
			t.Errorf("got %+v", r)
		}
	})
}

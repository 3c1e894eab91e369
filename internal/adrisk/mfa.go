package adrisk

import (
	"fmt"
	"math"

	"sitelens/internal/page"
	"sitelens/internal/phrase"
)

// The tops of the bands, and the rules that tie a score to them.
const (
	mfaClean, mfaLow, mfaModerate, mfaHigh = 25, 45, 65, 85

	traitsForHigh = 3
	// presentStrength is the strength from which a trait counts as present.
	presentStrength = 0.5
	// decisiveScore is the least score of a page with a sign that is enough alone.
	decisiveScore = 75
)

// MFAInput is a page with whatever else could be learned of it. Only Page is needed.
type MFAInput struct {
	Page    *page.Page
	Browsed *page.Browsed
	// Paid is the same address as a visitor from a paid link gets it, read in the same way as Page.
	Paid        *page.Page
	PaidBrowsed *page.Browsed
	AdsTxt      *AdsTxt
	// ListedBy names the operator's list that holds the page.
	ListedBy string
	// Judgement is a language model's estimate, from 0 to 1, that the text exists only to carry ads.
	Judgement *float64
}

// MFA is the risk that a page is made for advertising.
type MFA struct {
	Score        int        `json:"mfa_score"`
	Risk         string     `json:"mfa_risk"`
	Signals      MFASignals `json:"signals"`
	Technologies []string   `json:"ad_technologies_detected"`
	Traits       []Trait    `json:"traits"`
}

// MFASignals are the measurements behind the traits. Nil means not checked.
type MFASignals struct {
	AdScripts        int     `json:"ad_script_count"`
	Bidders          int     `json:"header_bidding_bidders"`
	AdSlots          int     `json:"ad_slot_count"`
	AdShare          float64 `json:"ad_to_content_ratio"`
	AdShareSource    string  `json:"ad_to_content_ratio_source"`
	Words            int     `json:"content_word_count"`
	Clickbait        float64 `json:"clickbait_score"`
	Trust            float64 `json:"trustworthiness_score"`
	Likelihood       float64 `json:"mfa_llm_likelihood"`
	LikelihoodSource string  `json:"mfa_llm_likelihood_source"`
	Originality      string  `json:"content_originality"`
	ListedBy         *string `json:"publicly_flagged_mfa"`
	Monetized        bool    `json:"monetization_observed"`
	RefreshSeconds   *int    `json:"ad_refresh_seconds"`
	PaidSlots        *int    `json:"paid_visitor_ad_slot_count"`
	AdsTxt           *AdsTxt `json:"ads_txt"`
}

// Trait is one mark of a made-for-advertising page.
type Trait struct {
	Name    string `json:"name"`
	Score   int    `json:"score"`
	Max     int    `json:"max"`
	Present bool   `json:"present"`
	// Decisive marks a sign that makes the page HIGH on its own.
	Decisive bool     `json:"decisive"`
	Evidence []string `json:"evidence"`

	strength float64
}

func newTrait(name string, most int) Trait { return Trait{Name: name, Max: most, Evidence: []string{}} }

// add records evidence, and raises the trait by strength, from 0 to 1.
func (t *Trait) add(strength float64, format string, args ...any) {
	t.strength = min(t.strength+strength, 1)
	t.Score, t.Present = int(math.Round(t.strength*float64(t.Max))), t.strength >= presentStrength
	t.Evidence = append(t.Evidence, fmt.Sprintf(format, args...))
}

func (t *Trait) decide(format string, args ...any) {
	t.add(1, format, args...)
	t.Decisive = true
}

// ads is the advertising on one view of a page.
type ads struct {
	*stack
	layout
	words       int // of the main text
	allWords    int // with side bars, captions and comments
	adShare     float64
	shareSource string
}

func readAds(p *page.Page, browsed *page.Browsed) ads {
	a := ads{stack: readStack(p, browsed), layout: readLayout(p), words: phrase.Words(p.Text), shareSource: "markup_estimate"}
	a.allWords = a.words + phrase.Words(p.Rest)
	a.adShare = a.share(a.allWords)
	if browsed != nil {
		a.autoplay = a.autoplay || browsed.Autoplay
		// Slots that stayed empty say that no ad was sold to this browser, not that the page has none.
		if 2*browsed.AdSlots >= a.slots {
			a.slots, a.adShare, a.shareSource = browsed.AdSlots, browsed.AdShare, "measured"
		}
	}
	return a
}

// observed needs an ad company or many slots: a few boxes with ad-like names may be the site's own banners.
func (a ads) observed() bool {
	return a.slots >= 5 || len(a.bidders) > 0 || len(a.namesWhere(role.showsAds)) > 0
}

// ScoreMFA scores the page at one address, not its whole site.
func ScoreMFA(in MFAInput) MFA {
	a, writing, links := readAds(in.Page, in.Browsed), readWriting(in.Page), readLinks(in.Page)
	bait, baitTrait := clickbait(in.Page)
	trust, trustTrait := accountability(in.Page, links, in.AdsTxt, a)
	content := writing.trait(a.words, in.Judgement)
	s := MFASignals{
		AdScripts: a.adScripts, Bidders: len(a.bidders), AdSlots: a.slots, AdShare: round(a.adShare), AdShareSource: a.shareSource,
		Words: a.words, Clickbait: round(bait), Trust: round(trust), Originality: writing.originality(a.words),
		Likelihood: round(0.5*content.strength + 0.3*baitTrait.strength + 0.2*trustTrait.strength), LikelihoodSource: "built_in",
		Monetized: a.observed(), AdsTxt: in.AdsTxt,
	}
	if in.Judgement != nil {
		s.Likelihood, s.LikelihoodSource = round(*in.Judgement), "language_model"
	}
	if seconds := refreshSeconds(in.Page); seconds > 0 && s.Monetized {
		s.RefreshSeconds = &seconds
	}
	var paid *ads
	if in.Paid != nil {
		if paid = &a; in.Paid != in.Page {
			paid = new(readAds(in.Paid, in.PaidBrowsed))
		}
		s.PaidSlots, s.Monetized = &paid.slots, s.Monetized || paid.observed()
	}
	traits := []Trait{density(in.Page, a), behaviour(in.Page, a, s.RefreshSeconds), paidTraffic(in.Page, a, paid), content, baitTrait, trustTrait}
	if in.ListedBy != "" {
		listed := newTrait("listed", 0)
		listed.decide("the operator's list %q holds this address", in.ListedBy)
		s.ListedBy, traits = &in.ListedBy, append(traits, listed)
	}
	score := total(traits, s.Monetized)
	return MFA{Score: score, Risk: mfaRisk(score), Signals: s, Technologies: a.namesWhere(role.isAdTech), Traits: traits}
}

// total adds the traits up, within the bounds that their number and kind allow.
func total(traits []Trait, monetized bool) int {
	score, present, decisive := 0, 0, false
	for _, t := range traits {
		score += t.Score
		decisive = decisive || t.Decisive
		if t.Present {
			present++
		}
	}
	switch {
	case decisive:
		score = max(score, decisiveScore)
	case !monetized:
		score = min(score/3, mfaClean)
	case present < traitsForHigh:
		score = min(score, mfaModerate)
	}
	return min(score, 100)
}

// Adjustment says why the score is not the sum of its traits, or is "" if it is.
func (m MFA) Adjustment() string {
	sum := 0
	for _, t := range m.Traits {
		sum += t.Score
	}
	why := "fewer than three traits are present, so the score stops at 65"
	switch {
	case m.Score == min(sum, 100):
		return ""
	case m.Score > sum:
		why = "one sign is enough alone"
	case !m.Signals.Monetized:
		why = "no ads were seen, so they count a third, up to 25"
	}
	return fmt.Sprintf("The traits add up to %d, but %s.", sum, why)
}

func mfaRisk(score int) string {
	switch {
	case score <= mfaClean:
		return "CLEAN"
	case score <= mfaLow:
		return "LOW RISK"
	case score <= mfaModerate:
		return "MODERATE"
	case score <= mfaHigh:
		return "HIGH"
	}
	return "VERY HIGH"
}

func round(share float64) float64 { return math.Round(share*1000) / 1000 }

package audience

import (
	"slices"
	"strings"
	"sync"

	"sitelens/internal/classify"
	"sitelens/internal/page"
	"sitelens/internal/phrase"
)

const (
	// maxTextBytes is about 2,500 words; a longer text says nothing new about its readers.
	maxTextBytes = 16 << 10
	// A phrase in the title is enough alone; in the text it takes two, or a topic that agrees.
	leadPhraseWeight = 0.6
	textPhraseWeight = 0.2
	// nearTie is the share of the first category's confidence from which another may as well be the page's subject.
	nearTie = 0.8
)

var cues = sync.OnceValue(func() *phrase.List { return phrase.Parse(table("cues")) })

// Segment estimates the audience of a page from its IAB v3 categories, best first, and its wording.
func Segment(p *page.Page, categories []classify.Category) Result {
	b := &ballot{tallies: map[string]*tally{}}
	text := phrase.Clip(p.Text, maxTextBytes)
	// On a page about a condition or a faith even age or gender could give a reader away.
	if slices.ContainsFunc(categories, func(c classify.Category) bool {
		return isWithheld(c) && c.Confidence >= nearTie*categories[0].Confidence
	}) {
		categories = nil
	} else {
		b.votePhrases(p, text)
	}
	categories = slices.DeleteFunc(slices.Clone(categories), isWithheld)
	for _, c := range categories {
		b.voteTopic(c)
	}
	trade := readCommerce(p, text)
	contentType, why := contentTypeOf(p, trade)

	atWork := b.electAudienceType()
	demographic := b.electDemographics()
	professional := 0.0
	if atWork {
		professional = max(b.elect("company_size_employees", 1), b.elect("seniority", 3), b.elect("job_function", 3), b.elect(industry, 3))
	}
	interest := b.electInterests()
	buying := b.electIntent(trade.evidence(contentType))
	b.declare(contentType, why)
	b.declare(readingLevel(text))
	b.declare(trade.priceSignal())

	r := arrange(b.findings, func(f Finding) string { return f.Code })
	r.Demographics.Confidence, r.B2B.Confidence = confidenceOf(demographic), confidenceOf(professional)
	r.Interests.Confidence, r.PurchaseIntent.Confidence = confidenceOf(interest), confidenceOf(buying)
	r.Personas, r.Labels = personasOf(categories), map[string]string{}
	for _, f := range b.findings {
		r.Labels[f.Code] = f.Label
	}
	return r
}

func (b *ballot) votePhrases(p *page.Page, text string) {
	vote := func(matches phrase.Matches, weight float64) {
		for _, m := range matches {
			for code := range strings.FieldsSeq(m.Label) {
				b.vote(code, weight, "the page says "+phrase.Quote([]string{m.Phrase}))
			}
		}
	}
	vote(cues().Find(p.Title, p.Description), leadPhraseWeight)
	vote(cues().Find(text), textPhraseWeight)
}

// electAudienceType reports whether people read the page for their work.
func (b *ballot) electAudienceType() bool {
	business, consumer := b.weight("b2b"), b.weight("b2c")
	if min(business, consumer) >= mediumWeight && business < highWeight {
		b.declare("b2b_b2c", b.tallies["b2b"].reasons[0]+"; "+b.tallies["b2c"].reasons[0])
		return true
	}
	if business >= highWeight {
		delete(b.tallies, "b2c")
	}
	return b.elect(audienceType, 1) > 0 && b.findings[0].Code == "b2b"
}

func (b *ballot) electDemographics() float64 {
	if min(b.weight("strongly_female"), b.weight("strongly_male")) >= textPhraseWeight {
		b.declare("balanced", "the page addresses both women and men")
	} else {
		b.elect(genderSkew, 1)
	}
	best := max(b.elect("age_bracket", 4), b.elect("life_stage", 3))
	for _, field := range []string{"income_level", "education_level", "household_composition", "employment_status", "home_ownership", "urbanicity"} {
		best = max(best, b.elect(field, 1))
	}
	return best
}

func (b *ballot) electInterests() float64 {
	best := b.elect(interests, 3)
	for _, t := range b.leaders(subInterests, 5) {
		b.declare(parentCode(t.Code), t.reasons[0])
	}
	b.elect(subInterests, 5)
	return best
}

// electIntent needs a sign of trade: reading about cars is not shopping for one.
func (b *ballot) electIntent(strength float64, evidence string) float64 {
	if strength == 0 {
		return 0
	}
	for _, t := range b.leaders(intent, 5) {
		t.reasons = slices.Insert(t.reasons, 0, evidence)
	}
	return min(strength, b.elect(intent, 5))
}

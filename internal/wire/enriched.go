package wire

import (
	"cmp"

	"sitelens/internal/enrichment"
	"sitelens/internal/techstack"
	"sitelens/internal/textual"
)

const maxEntitySentiments = 15

// Expanded is what expanded_categories=1 adds to a categorization.
type Expanded struct {
	Data      ExpandedData `json:"data"`
	Sentiment struct {
		Content  contentSentiment  `json:"content_sentiment"`
		Entities []entitySentiment `json:"entity_sentiment"`
	} `json:"sentiment_analysis"`
	techstack.Report
	Chosen string `json:"chosen_category,omitempty"`
}

// ExpandedData has the keys that clients read.
type ExpandedData struct {
	Topics       [][2]string `json:"Topics"`
	Entities     [][2]string `json:"Key Named Entities"`
	Personas     [][2]string `json:"Likely Buyer Personas"`
	Keywords     []string    `json:"Related Keywords"`
	Companies    [][2]string `json:"Similar companies"`
	Domains      [][2]string `json:"Similar domains"`
	Tags         []string    `json:"Tags"`
	Profiles     []string    `json:"Social media profiles"`
	Demographics [][2]string `json:"Likely Audience Demographics"`
	Sentiments   [][4]string `json:"Sentiment Analysis"`
	Language     []string    `json:"Language"`
	Legal        [][2]string `json:"Legal Entity & Address"`
}

type contentSentiment struct {
	Label        *string        `json:"overall_sentiment"`
	Score        *int           `json:"sentiment_score"`
	Confidence   *int           `json:"confidence"`
	Distribution map[string]int `json:"distribution"`
	Tone         []string       `json:"tone"`
	Summary      *string        `json:"summary"`
}

type entitySentiment struct {
	Name      string `json:"name"`
	Type      string `json:"type"`
	Sentiment string `json:"sentiment"`
	Score     int    `json:"sentiment_score"`
	Context   string `json:"context"`
}

// ExpandedOf converts an enrichment.
func ExpandedOf(r enrichment.Result) Expanded {
	pair := func(r enrichment.Reasoned) [2]string { return [2]string{r.Name, r.Reason} }
	e := Expanded{Report: r.Technologies, Chosen: r.Chosen, Data: ExpandedData{
		Topics:   each(r.Text.Topics, func(t textual.Topic) [2]string { return [2]string{t.Title, t.Description} }),
		Entities: each(r.Text.Entities, func(e textual.Entity) [2]string { return [2]string{e.Name, string(e.Type)} }),
		Personas: each(r.Personas, pair), Companies: each(r.Companies, pair), Domains: each(r.Domains, pair),
		Keywords: list(r.Text.Keywords), Tags: list(r.Text.Tags), Profiles: profileLines(r), Legal: legalEntity(r),
		Demographics: [][2]string{}, Sentiments: [][4]string{}, Language: []string{},
	}}
	for _, f := range r.Demographics {
		e.Data.Demographics = append(e.Data.Demographics, [2]string{f.Label, f.Reason})
	}
	if r.Categories.Language != "" {
		e.Data.Language = []string{r.Categories.Language}
	}
	e.Sentiment.Content, e.Sentiment.Entities = contentSentimentOf(r.Text), []entitySentiment{}
	for _, entity := range r.Text.Entities {
		if entity.Sentiment != "" && len(e.Sentiment.Entities) < maxEntitySentiments {
			s := entitySentiment{entity.Name, string(entity.Type), string(entity.Sentiment), entity.Score, entity.Context}
			e.Sentiment.Entities, e.Data.Sentiments = append(e.Sentiment.Entities, s), append(e.Data.Sentiments, [4]string{s.Name, s.Type, s.Sentiment, s.Context})
		}
	}
	return e
}

func contentSentimentOf(text textual.Analysis) contentSentiment {
	c := contentSentiment{Summary: OrNull(text.Summary), Distribution: map[string]int{}, Tone: []string{}}
	if s := text.Sentiment; s != nil {
		c.Label, c.Score, c.Confidence, c.Tone = OrNull(string(s.Label)), &s.Score, &s.Confidence, list(s.Tone)
		c.Distribution = map[string]int{"positive": s.Distribution.Positive, "neutral": s.Distribution.Neutral, "negative": s.Distribution.Negative}
	}
	return c
}

// profileLines states their absence, as clients expect.
func profileLines(r enrichment.Result) (lines []string) {
	for _, p := range r.Company.Profiles {
		lines = append(lines, p.URL)
	}
	switch {
	case lines != nil:
		return lines
	case r.Sources.Pages == 0:
		return []string{"No social media profiles found: no page of a site was read"}
	}
	return []string{"No social media profiles found"}
}

func legalEntity(r enrichment.Result) [][2]string {
	c := r.Company
	switch {
	case c.LegalName != "" && len(c.Addresses) > 0:
		return [][2]string{{c.LegalName, c.Addresses[0].Text}}
	case c.LegalName != "":
		return [][2]string{{c.LegalName, "No address found"}}
	case len(c.Addresses) > 0:
		return [][2]string{{cmp.Or(c.Name, r.Categories.Domain), c.Addresses[0].Text + " (no registered name found)"}}
	}
	return [][2]string{}
}

// each converts a list. Like list, it never returns nil, which would encode as null.
func each[From, To any](items []From, convert func(From) To) []To {
	out := make([]To, len(items))
	for i, item := range items {
		out[i] = convert(item)
	}
	return out
}

func list[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}

package enrichment

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"sitelens/internal/audience"
	"sitelens/internal/classify"
	"sitelens/internal/lookup"
	"sitelens/internal/persona"
	"sitelens/internal/phrase"
	"sitelens/internal/textual"
)

const maxPersonas = 5

// pageReading is the analysis of a page's text. It is the same for every account.
type pageReading struct {
	Text         textual.Analysis   `json:"text"`
	Demographics []audience.Finding `json:"demographics"`
	// Gist is a few lines that stand for the page in comparisons.
	Gist string `json:"gist"`
}

func (s *Service) readPage(doc *lookup.Document, categories lookup.Result) (pageReading, error) {
	analyser, err := s.analyser()
	if err != nil {
		return pageReading{}, err
	}
	r := pageReading{Text: analyser.Analyse(doc.Page)}
	r.Demographics = audience.Segment(doc.Page, s.ownCategories(doc, categories)).DemographicFindings()
	r.Gist = phrase.Clip(doc.Title, 200) + "\n" + phrase.Clip(cmp.Or(doc.Description, doc.Text), 400) + "\n" + strings.Join(r.Text.Keywords, ", ")
	return r, nil
}

// ownCategories are the page's, before any account's overrides. A page without words has none.
func (s *Service) ownCategories(doc *lookup.Document, seen lookup.Result) []classify.Category {
	if seen.Judged() {
		return seen.V3
	}
	if doc.HTML == "" {
		result, _ := s.cfg.Model.Text(doc.Text, classify.Options{})
		return result.V3
	}
	result, _ := s.cfg.Model.Page(doc.Page, classify.Options{})
	return result.V3
}

func (s *Service) addContent(ctx context.Context, r *Result, v *lookup.Visit, site siteReading, written bool) error {
	reading, _, err := lookup.Analyse(ctx, v, "content/1", func(_ context.Context, doc *lookup.Document) (pageReading, error) {
		return s.readPage(doc, r.Categories)
	})
	if fatal(err, r.Categories) != nil {
		return err
	}
	r.Text, r.Demographics = reading.Text, reading.Demographics
	r.Text.Entities = withOwner(r.Text.Entities, r.Company.LegalName)
	enc := s.cfg.Model.Encoder()
	gist := enc.Embed(cmp.Or(reading.Gist, r.Company.Description))
	for _, p := range persona.Fitting(persona.Rank(r.Categories.V3), enc, &gist, maxPersonas) {
		r.Personas = append(r.Personas, Reasoned{p.Name, "The subject is " + p.Subject + "; this reader " + p.Reason})
	}

	s.addSimilar(r, v, site.About.Summary, gist)
	if written && s.cfg.LanguageModel != nil && err == nil {
		s.addWritten(ctx, r, v, reading)
	}
	return nil
}

// withOwner types the name that the site's legal name starts with: the text alone takes "Lane Bryant" for a person.
func withOwner(entities []textual.Entity, legalName string) []textual.Entity {
	at := slices.IndexFunc(entities, func(e textual.Entity) bool {
		rest, ok := strings.CutPrefix(strings.ToLower(legalName), strings.ToLower(e.Name))
		return ok && (e.Type == textual.Person || e.Type == textual.Brand) && (rest == "" || rest[0] == ' ' || rest[0] == ',')
	})
	if at >= 0 {
		entities = slices.Clone(entities)
		entities[at].Type = textual.Company
	}
	return entities
}

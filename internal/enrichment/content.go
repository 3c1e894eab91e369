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
	"sitelens/internal/similar"
	"sitelens/internal/textual"
)

const (
	maxPersonas = 5
	maxSimilar  = 5
	maxDomains  = 10
)

// pageReading is the analysis of a page's text. It is the same for every account.
type pageReading struct {
	Text         textual.Analysis   `json:"text"`
	Demographics []audience.Finding `json:"demographics"`
	// Gist is a few lines that stand for the page in comparisons.
	Gist string `json:"gist"`
}

func (s *Service) readPage(_ context.Context, doc *lookup.Document) (pageReading, error) {
	analyser, err := s.analyser()
	if err != nil {
		return pageReading{}, err
	}
	r := pageReading{Text: analyser.Analyse(doc.Page)}
	r.Demographics = audience.Segment(doc.Page, s.ownCategories(doc)).DemographicFindings()
	r.Gist = phrase.Clip(doc.Title, 200) + "\n" + phrase.Clip(cmp.Or(doc.Description, doc.Text), 400) + "\n" + strings.Join(r.Text.Keywords, ", ")
	return r, nil
}

// ownCategories are the page's, before any account's overrides. A page without words has none.
func (s *Service) ownCategories(doc *lookup.Document) []classify.Category {
	if doc.HTML == "" {
		result, _ := s.cfg.Model.Text(doc.Text, classify.Options{})
		return result.V3
	}
	result, _ := s.cfg.Model.Page(doc.Page, classify.Options{})
	return result.V3
}

func (s *Service) addContent(ctx context.Context, r *Result, v *lookup.Visit, site siteReading, written bool) error {
	reading, _, err := lookup.Analyse(ctx, v, "content/1", s.readPage)
	if unlessUnread(err) != nil {
		return err
	}
	r.Text, r.Demographics = reading.Text, reading.Demographics
	enc := s.cfg.Model.Encoder()
	gist := enc.Embed(cmp.Or(reading.Gist, r.Company.Description))
	for _, p := range persona.Fitting(persona.Rank(r.Categories.V3), enc, &gist, maxPersonas) {
		r.Personas = append(r.Personas, Reasoned{p.Name, "Follows " + p.Subject + ": " + p.Reason})
	}

	own := &similar.Site{Domain: servedBy(v, r.Categories), Name: r.Company.Name, Categories: similar.IDs(r.Categories.V3), Vector: gist}
	known, isKnown := knownAs(v, r.Categories)
	switch {
	case isKnown:
		own = &similar.Site{Domain: known.Domain, Name: known.Name, Country: known.Country, Categories: known.IAB, Vector: enc.Embed(known.Description)}
	case site.About != "":
		about := enc.Embed(site.About)
		own.Vector.AddScaled(&about, 1)
		own.Vector.Normalize()
	}
	// A page on some subject tells nothing of its publisher's competitors.
	describesSite := isKnown || site.About != ""
	for i, n := range s.finder.Near(v.Account, own, maxDomains) {
		r.Domains = append(r.Domains, Reasoned{n.Domain, n.Reason})
		if describesSite && i < maxSimilar {
			r.Companies = append(r.Companies, Reasoned{n.Name, n.Reason})
		}
	}
	s.addPeers(ctx, r, own.Domain)
	// The command line has no account, and its answers must not depend on the order of a list.
	if !isKnown && v.Account != "" && v.Fetches() && r.Categories.Home && own.Name != "" && r.Company.Description != "" {
		own.Name, own.Description = strings.Clone(own.Name), strings.Clone(r.Company.Description)
		s.finder.Remember(v.Account, own)
	}
	if written && s.cfg.LanguageModel != nil && err == nil {
		s.addWritten(ctx, r, v, reading)
	}
	return nil
}

// addPeers fills the list from the offline database, which holds categories but no descriptions.
func (s *Service) addPeers(ctx context.Context, r *Result, own string) {
	if s.cfg.Peers == nil || len(r.Categories.V3) == 0 {
		return
	}
	category := r.Categories.V3[0]
	for _, domain := range s.cfg.Peers(ctx, category.ID, maxDomains+1) {
		listed := slices.ContainsFunc(r.Domains, func(d Reasoned) bool { return d.Name == domain })
		if len(r.Domains) < maxDomains && domain != own && !listed {
			r.Domains = append(r.Domains, Reasoned{domain, "Also in " + category.Name() + ", by the offline database"})
		}
	}
}

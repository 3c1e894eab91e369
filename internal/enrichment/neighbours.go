package enrichment

import (
	"slices"
	"strings"

	"golang.org/x/text/language"

	"sitelens/internal/classify"
	"sitelens/internal/company"
	"sitelens/internal/encoder"
	"sitelens/internal/knownsite"
	"sitelens/internal/lookup"
	"sitelens/internal/similar"
	"sitelens/internal/weburl"
)

const (
	maxCompanies = 5
	maxDomains   = 10
	// leastKind is the confidence from which a filtering category tells what kind of site this is.
	leastKind = 0.25
)

// addSimilar compares a site by its description of itself, which is about, or else a page by its gist.
func (s *Service) addSimilar(r *Result, v *lookup.Visit, about string, gist encoder.Vector) {
	enc := s.cfg.Model.Encoder()
	own := &similar.Site{
		Domain: servedBy(v, r.Categories), Name: r.Company.Name, Industry: r.Company.Industry,
		Countries: markets(r), Categories: similar.IDs(r.Categories.V3), Vector: gist, Domestic: company.IsDomestic(r.Company.Industry),
	}
	known, isKnown := knownAs(v, r.Categories)
	if isKnown {
		own.Name, own.Countries, own.Categories, own.Vector = known.Name, []string{known.Country}, known.IAB, enc.Embed(known.Description)
	} else if about != "" {
		said := enc.Embed(about)
		own.Vector.AddScaled(&said, 1)
		own.Vector.Normalize()
	}
	for _, n := range s.finder.Near(v.Account, own, maxDomains) {
		r.Domains = append(r.Domains, Reasoned{n.Domain, n.Reason})
		if len(r.Companies) == maxCompanies {
			continue
		}
		// A trade's magazine shares its subject but is no competitor. A page that tells no industry gives none.
		if row, ok := knownsite.Lookup(n.Domain); ok && !row.Subdomain {
			if !mayCompete(r, own, row.Site) {
				continue
			}
			n.Industry, n.Close = s.industryOf(row.Site), n.Close && isKnown && slices.Equal(row.Filtering, known.Filtering)
		}
		if (isKnown && n.Close) || (own.Industry != "" && n.Industry == own.Industry) {
			r.Companies = append(r.Companies, Reasoned{n.Name, n.Reason})
		}
	}
	s.addPeers(r, own.Domain)
	// The command line has no account, and its answers must not depend on the order of a list.
	if !isKnown && v.Account != "" && v.Fetches() && r.Categories.Home && own.Name != "" && r.Company.Description != "" {
		own.Name, own.Description = strings.Clone(own.Name), strings.Clone(r.Company.Description)
		s.finder.Remember(v.Account, own)
	}
}

// mayCompete reports whether a known site is of the same kind. The state's bodies compete only with
// each other, and so do publishers; domestic industries compete only at home.
func mayCompete(r *Result, own *similar.Site, other knownsite.Site) bool {
	is := func(id string) bool {
		return slices.ContainsFunc(r.Categories.Filtering, func(c classify.Category) bool { return c.ID == id && c.Confidence >= leastKind })
	}
	state := filteringID(government)
	return is(other.Filtering[0]) && (is(state) || !slices.Contains(other.Filtering, state)) &&
		(!is(filteringID(newsMedia)) || slices.Contains(other.Filtering, filteringID(newsMedia))) &&
		(!own.Domestic || slices.Contains(own.Countries, other.Country))
}

// markets returns the countries whose sites make the likeliest neighbours.
func markets(r *Result) []string {
	if code := company.CountryCode(r.Company.Headquarters.Country); code != "" {
		return []string{code}
	}
	ending := r.Categories.Domain[strings.LastIndexByte(r.Categories.Domain, '.')+1:]
	soldAbroad := slices.Contains([]string{"ai", "cc", "co", "fm", "gg", "io", "ly", "me", "sh", "so", "to", "tv", "ws"}, ending)
	switch code := company.CountryCode(company.CountryName(ending)); {
	case ending == "edu" || ending == "gov":
		return []string{"US"}
	case len(ending) == 2 && code != "" && !soldAbroad:
		return []string{code}
	case r.Categories.Language == "en":
		return []string{"US", "GB", "CA", "AU"}
	}
	likeliest, _ := language.Make(r.Categories.Language).Region()
	return []string{likeliest.String()}
}

// addPeers fills the list from the offline database, which holds categories but no descriptions.
func (s *Service) addPeers(r *Result, own string) {
	if s.cfg.Peers == nil || len(r.Categories.V3) == 0 {
		return
	}
	category := r.Categories.V3[0]
	for _, domain := range s.cfg.Peers(category.Path) {
		listed := slices.ContainsFunc(r.Domains, func(d Reasoned) bool { return d.Name == domain })
		if len(r.Domains) < maxDomains && weburl.Registrable(domain) != weburl.Registrable(own) && !listed {
			r.Domains = append(r.Domains, Reasoned{domain, "Also in " + category.Name() + ", by the offline database"})
		}
	}
}

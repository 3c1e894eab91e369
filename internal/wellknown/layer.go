// Package wellknown lets the table of known sites take part in categorization.
package wellknown

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"sitelens/internal/classify"
	"sitelens/internal/knownsite"
	"sitelens/internal/lookup"
	"sitelens/internal/page"
	"sitelens/internal/taxonomy"
)

// How far a row is trusted. These are fixed, not calibrated: no labelled pages of these sites were at hand.
const (
	homeConfidence      = 0.9
	pageConfidence      = 0.7
	subdomainConfidence = 0.3
	secondShare         = 0.6 // of those, for a row's second category
	maxCategories       = 5
)

// Layer answers for a known home page that turns robots away, and adds a known
// site's filtering categories to those read from its pages. It goes innermost.
func Layer(_ context.Context, v *lookup.Visit, next func() (lookup.Result, error)) (lookup.Result, error) {
	result, err := next()
	if v.Target.URL == nil || v.Target.Port() != "" {
		return result, err
	}
	// A redirect may have led to another site, whose page it is.
	site, known := knownsite.Lookup(cmp.Or(result.FinalDomain, v.Domain()))
	if !known {
		return result, err
	}
	home := v.Target.IsHome() && !site.Subdomain
	switch {
	case err != nil && home && v.Fetches() && walled(err):
		return answer(site.Site, v.Explain), nil
	case err != nil || len(result.V3) == 0: // a parked domain is no longer that site
	case home:
		inform(&result, site.Site, homeConfidence, v.Explain)
	case site.Shared:
	case site.Subdomain:
		inform(&result, site.Site, subdomainConfidence, v.Explain)
	default:
		inform(&result, site.Site, pageConfidence, v.Explain)
	}
	return result, err
}

func walled(err error) bool {
	failure, ok := errors.AsType[*lookup.Failure](err)
	return ok && (failure.Reason == string(page.BotWall) || failure.Reason == string(page.GeoBlock))
}

func answer(site knownsite.Site, explain bool) lookup.Result {
	r := lookup.Result{Source: lookup.SourceKnownSite}
	r.Home = true
	r.V3 = categories(taxonomy.IABv3(), site.IAB, site, homeConfidence, explain)
	r.V2 = categories(taxonomy.IABv2(), site.IAB, site, homeConfidence, explain)
	r.Filtering = categories(taxonomy.Filtering(), site.Filtering, site, homeConfidence, explain)
	return r
}

func categories(tree *taxonomy.Tree, ids []string, site knownsite.Site, confidence float64, explain bool) (found []classify.Category) {
	for _, id := range ids {
		node, ok := tree.ByID(id)
		if !ok {
			node, ok = tree.ByID(taxonomy.Counterpart(id))
		}
		related := func(c classify.Category) bool { return c.Within(node.Path) || node.Within(c.Path) }
		if ok && !slices.ContainsFunc(found, related) {
			c := classify.Category{Node: node, Confidence: confidence}
			if explain {
				c.Phrases = []string{"known site: " + site.Description}
			}
			found = append(found, c)
		}
		confidence *= secondShare
	}
	return found
}

// inform treats the row and the page as independent witnesses, so it removes nothing that the page showed clearly.
func inform(r *lookup.Result, site knownsite.Site, confidence float64, explain bool) {
	for _, known := range categories(taxonomy.Filtering(), site.Filtering, site, confidence, explain) {
		at := slices.IndexFunc(r.Filtering, func(c classify.Category) bool { return c.ID == known.ID })
		if at < 0 {
			r.Filtering = append(r.Filtering, known)
			continue
		}
		read := &r.Filtering[at]
		read.Confidence, read.Phrases = 1-(1-read.Confidence)*(1-known.Confidence), append(known.Phrases, read.Phrases...)
	}
	slices.SortStableFunc(r.Filtering, func(a, b classify.Category) int { return cmp.Compare(b.Confidence, a.Confidence) })
	r.Filtering = r.Filtering[:min(len(r.Filtering), maxCategories)]
}

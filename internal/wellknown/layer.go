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
)

// Layer answers for a known home page that turns robots away, and adds a known
// site's categories to those read from its pages. It goes innermost.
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
		// The headlines of the day are not the site's subject.
		row := answer(site.Site, v.Explain)
		result.V3, result.V2, result.Filtering = inform(result.V3, row.V3), inform(result.V2, row.V2), inform(result.Filtering, row.Filtering)
	case site.Shared:
	case site.Subdomain:
		result.Filtering = inform(result.Filtering, categories(taxonomy.Filtering(), site.Filtering, site.Site, subdomainConfidence, v.Explain))
	default:
		result.Filtering = inform(result.Filtering, categories(taxonomy.Filtering(), site.Filtering, site.Site, pageConfidence, v.Explain))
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
		if ok && !slices.ContainsFunc(found, func(c classify.Category) bool { return related(c.Node, node) }) {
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

// inform treats the row and the page as independent witnesses, so it removes nothing that the
// page showed clearly. Of a category and its ancestor, the deeper one stays.
func inform(read, known []classify.Category) []classify.Category {
	for _, k := range known {
		at := slices.IndexFunc(read, func(c classify.Category) bool { return related(c.Node, k.Node) })
		if at < 0 {
			read = append(read, k)
			continue
		}
		c := &read[at]
		if c.Tier < k.Tier {
			c.Node = k.Node
		}
		c.Confidence, c.Phrases = 1-(1-c.Confidence)*(1-k.Confidence), append(k.Phrases, c.Phrases...)
	}
	slices.SortStableFunc(read, func(a, b classify.Category) int { return cmp.Compare(b.Confidence, a.Confidence) })
	return read[:min(len(read), classify.MostCategories)]
}

func related(a, b taxonomy.Node) bool { return a.Within(b.Path) || b.Within(a.Path) }

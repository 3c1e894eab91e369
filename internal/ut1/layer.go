package ut1

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"sitelens/internal/classify"
	"sitelens/internal/lookup"
	"sitelens/internal/sharedhost"
	"sitelens/internal/taxonomy"
	"sitelens/internal/weburl"
)

const (
	// listedConfidence is fixed. The lists hold domains that have changed hands,
	// so a page that plainly says otherwise still comes first.
	listedConfidence = 0.8
)

// Layer adds the categories of a listed site to those of its page, and answers
// alone if the page cannot be read. current returns nil while no lists are installed.
func Layer(current func(context.Context) (*Lists, error)) lookup.Layer {
	return func(ctx context.Context, v *lookup.Visit, next func() (lookup.Result, error)) (lookup.Result, error) {
		result, nextErr := next()
		_, failed := errors.AsType[*lookup.Failure](nextErr)
		parked := len(result.Filtering) > 0 && result.Filtering[0].Path == taxonomy.Parked
		if v.Target.URL == nil || parked || (nextErr != nil && (!failed || !v.Fetches())) {
			return result, nextErr
		}
		lists, err := current(ctx)
		if err != nil || lists == nil {
			return result, cmp.Or(err, nextErr)
		}
		found := lists.Find(v.Domain())
		// Below the home page of a shared host, a dead page may have been anything.
		if len(found) == 0 || (failed && !v.Target.IsHome() && sharedhost.Is(weburl.Site(v.Domain()))) {
			return result, nextErr
		}
		if failed {
			result = lookup.Result{Source: lookup.SourceList}
			subjects := subjectsOf(found)
			result.V3, result.V2 = listed(subjects), listed(taxonomy.InV2(subjects...))
		}
		result.Filtering = inform(result.Filtering, found, v.Explain)
		return result, nil
	}
}

func subjectsOf(found []List) []taxonomy.Node {
	var nodes []taxonomy.Node
	for _, list := range found {
		if list.IAB.ID != "" && len(nodes) < classify.MostCategories {
			nodes = append(nodes, list.IAB)
		}
	}
	return taxonomy.Deepest(nodes)
}

func listed(nodes []taxonomy.Node) []classify.Category {
	categories := make([]classify.Category, len(nodes))
	for i, node := range nodes {
		categories[i] = classify.Category{Node: node, Confidence: listedConfidence}
	}
	return categories
}

// inform takes a list and the page as independent witnesses.
func inform(categories []classify.Category, found []List, explain bool) []classify.Category {
	for n, list := range found {
		if slices.ContainsFunc(found[:n], func(l List) bool { return l.Filtering == list.Filtering }) {
			continue
		}
		i := slices.IndexFunc(categories, func(c classify.Category) bool { return c.Node == list.Filtering })
		if i < 0 {
			i, categories = len(categories), append(categories, classify.Category{Node: list.Filtering})
		}
		c := &categories[i]
		c.Confidence = 1 - (1-c.Confidence)*(1-listedConfidence)
		if explain {
			c.Phrases = append([]string{"UT1 list " + list.Folder}, c.Phrases...)
		}
	}
	slices.SortStableFunc(categories, func(a, b classify.Category) int { return cmp.Compare(b.Confidence, a.Confidence) })
	return categories[:min(len(categories), classify.MostCategories)]
}

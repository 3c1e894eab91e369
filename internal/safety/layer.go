package safety

import (
	"context"
	"errors"
	"slices"

	"sitelens/internal/classify"
	"sitelens/internal/lookup"
	"sitelens/internal/taxonomy"
	"sitelens/internal/threat"
)

// The confidences are fixed, because a threat is told by rule.
const (
	listedConfidence   = 0.99
	evidenceConfidence = 0.9
	maxCategories      = 5
)

// Layer puts Phishing / Suspicious first among the filtering categories of a
// malicious URL, even if its page is dead. It must be the outermost
// [lookup.Layer], so that no override hides a threat.
func (c *Checker) Layer(ctx context.Context, v *lookup.Visit, next func() (lookup.Result, error)) (lookup.Result, error) {
	result, nextErr := next()
	_, failed := errors.AsType[*lookup.Failure](nextErr)
	if (v.Target.URL == nil && v.HTML == "") || (nextErr != nil && !failed) {
		return result, nextErr
	}
	var (
		seen sighting
		err  error
	)
	// An answer that took no fetch, such as the offline database's, must not cause
	// one here. An override's does, or it would hide what the page and its redirects show.
	if failed || result.Source == lookup.SourcePage || result.Source == lookup.SourceOverride || result.FinalDomain != "" {
		if seen, _, err = look(ctx, v); err != nil {
			return result, err
		}
	}
	report, err := c.weigh(ctx, v, seen)
	if err != nil {
		return result, err
	}
	if len(report.Findings) == 0 {
		return result, nextErr
	}
	listed := report.Findings[0].Kind == threat.Listed
	if failed {
		result = lookup.Result{Source: lookup.SourcePage}
		if listed {
			result.Source = lookup.SourceList
		}
	}
	others := slices.DeleteFunc(result.Filtering, func(c classify.Category) bool { return c.Path == taxonomy.Phishing })
	result.Filtering = append([]classify.Category{category(report, listed, v.Explain)}, others[:min(len(others), maxCategories-1)]...)
	result.Thin = false // or the root domain's categories would take this one's place
	return result, nil
}

func category(report Report, listed, explain bool) classify.Category {
	node, _ := taxonomy.Filtering().ByPath(taxonomy.Phishing)
	c := classify.Category{Node: node, Confidence: evidenceConfidence}
	if listed {
		c.Confidence = listedConfidence
	}
	if explain {
		for _, f := range report.Findings {
			c.Phrases = append(c.Phrases, f.Detail)
		}
	}
	return c
}

package safety

import (
	"context"
	"errors"

	"sitelens/internal/classify"
	"sitelens/internal/lookup"
	"sitelens/internal/taxonomy"
	"sitelens/internal/threat"
)

// The confidences are fixed, because a threat is told by rule.
const (
	listedConfidence   = 0.99
	evidenceConfidence = 0.9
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
	report, err := c.weigh(ctx, v.Target.URL, seen)
	if err != nil {
		return result, err
	}
	if len(report.Findings) == 0 {
		return result, nextErr
	}
	if failed {
		result = lookup.Result{Source: lookup.SourcePage}
		if report.listed() {
			result.Source = lookup.SourceList
		}
	}
	result.Filtering = PutFirst(category(report, v.Explain), result.Filtering)
	result.Thin = false // or the root domain's categories would take this one's place
	return result, nil
}

// PutFirst puts a threat before the other filtering categories. None of them
// stays surer than it, since clients rely on the order or take the highest.
func PutFirst(danger classify.Category, others []classify.Category) []classify.Category {
	all := []classify.Category{danger}
	for _, c := range others {
		if c.Path != danger.Path && len(all) < classify.MostCategories {
			c.Confidence = min(c.Confidence, danger.Confidence)
			all = append(all, c)
		}
	}
	return all
}

// listed is for a report with findings, among which list hits come first.
func (r *Report) listed() bool { return r.Findings[0].Kind == threat.Listed }

func category(report Report, explain bool) classify.Category {
	node, _ := taxonomy.Filtering().ByPath(taxonomy.Phishing)
	c := classify.Category{Node: node, Confidence: evidenceConfidence}
	if report.listed() {
		c.Confidence = listedConfidence
	}
	if explain {
		for _, f := range report.Findings {
			c.Phrases = append(c.Phrases, f.Detail)
		}
	}
	return c
}

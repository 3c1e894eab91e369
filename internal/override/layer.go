package override

import (
	"context"
	"errors"
	"slices"

	"sitelens/internal/classify"
	"sitelens/internal/lookup"
	"sitelens/internal/taxonomy"
)

// Layer applies the caller's rules and the install's. For each taxonomy the
// narrowest rule that sets it wins, and the caller's own before any of the install.
func (s *Service) Layer(ctx context.Context, v *lookup.Visit, next func() (lookup.Result, error)) (lookup.Result, error) {
	if v.Target.URL == nil {
		return next()
	}
	var rules []*Rule
	for _, account := range slices.Compact([]string{v.Account, Everyone}) {
		set, err := s.Rules(ctx, account)
		if err != nil {
			return lookup.Result{}, err
		}
		rules = append(rules, set.Covering(v.Domain(), v.Target.Path)...)
	}
	result, err := next()
	if _, failed := errors.AsType[*lookup.Failure](err); len(rules) == 0 || (err != nil && !failed) {
		return result, err
	}
	for _, rule := range slices.Backward(rules) {
		if len(rule.IAB) > 0 {
			result.V3, result.V2 = rule.certain(rule.IAB, v.Explain), rule.certain(taxonomy.InV2(rule.IAB...), v.Explain)
		}
		if len(rule.Filtering) > 0 {
			result.Filtering = rule.certain(rule.Filtering, v.Explain)
		}
	}
	result.Source = lookup.SourceOverride
	return result, nil
}

func (r *Rule) certain(nodes []taxonomy.Node, explain bool) []classify.Category {
	categories := make([]classify.Category, len(nodes))
	for i, node := range nodes {
		categories[i] = classify.Category{Node: node, Confidence: 1}
		if explain {
			categories[i].Phrases = []string{"override for " + r.Pattern}
		}
	}
	return categories
}

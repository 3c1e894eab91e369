package batch

import (
	"context"
	"errors"

	"sitelens/internal/catalog"
	"sitelens/internal/lookup"
	"sitelens/internal/scored"
	"sitelens/internal/store"
)

// Categorizer answers rows as the APIs answer single calls. Its methods are for [Config].
type Categorizer struct {
	Lookups *lookup.Service
	Catalog *catalog.Service
}

// Taxonomies checks that an account can use these, and returns their names in normal form.
func (c Categorizer) Taxonomies(ctx context.Context, accountID string, names []string) ([]string, error) {
	selection, err := c.Catalog.Select(ctx, accountID, names)
	return selection.Names, err
}

// Categorize answers one row of b.
func (c Categorizer) Categorize(ctx context.Context, b store.Batch, input string) (Result, error) {
	result, err := c.answer(ctx, b, input)
	if f, ok := errors.AsType[*lookup.Failure](err); ok {
		return Result{Error: &Failure{Code: string(f.Code), Message: f.Message, Reason: f.Reason}}, nil
	}
	return result, err
}

func (c Categorizer) answer(ctx context.Context, b store.Batch, input string) (Result, error) {
	if input == "" { // a request with no URL would be taken for a text
		return Result{}, lookup.Invalid("the domain is empty")
	}
	v, err := c.Lookups.Visit(lookup.Request{Account: b.AccountID, URL: input})
	if err != nil {
		return Result{}, err
	}
	further, err := c.Catalog.Select(ctx, b.AccountID, b.Taxonomies)
	if err != nil {
		return Result{}, err
	}
	r, err := v.Categories(ctx)
	if err != nil {
		return Result{}, err
	}
	lists, err := further.Classify(ctx, v, r)
	result := Result{Categories: scored.Categories(r.V3), Filtering: scored.Categories(r.Filtering), Source: string(r.Source)}
	for _, list := range lists {
		result.Further = append(result.Further, scored.Categories(list))
	}
	return result, err
}

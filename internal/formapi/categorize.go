package formapi

import (
	"context"
	"errors"
	"slices"
	"time"

	"sitelens/internal/classify"
	"sitelens/internal/lookup"
	"sitelens/internal/scored"
	"sitelens/internal/wire"
)

// An extension adds to the categorization endpoints. It reads the call's
// parameters before any work is done, and returns a zero addition if they do not ask for it.
type extension func(ctx context.Context, c *wire.Call) (addition, error)

// addition is an extension's part in one call.
type addition struct {
	// credits are charged on top of the base credit.
	credits int
	// fields returns a struct or map whose members join the reply.
	fields func(ctx context.Context, v *lookup.Visit, r lookup.Result) (any, error)
	// suffices makes fields an answer even for a page that has no categories.
	suffices bool
}

func (a *API) extend(e extension) { a.extensions = append(a.extensions, e) }

// categorization carries the pair lists and the object list, since clients read both.
type categorization struct {
	IABClassification [][2]string       `json:"iab_classification"`
	IABv3             [][2]string       `json:"iab_taxonomy"`
	IABv2             [][2]string       `json:"iab_taxonomy_version2"`
	Filtering         [][2]string       `json:"filtering_taxonomy"`
	Categories        []scored.Category `json:"categories"`
	Language          *string           `json:"language"`
	Domain            *string           `json:"domain"`
	// Explanation maps each category's name to the phrases behind it.
	Explanation map[string][]string `json:"explanation,omitzero"`
}

type metaField struct {
	Meta wire.Meta `json:"meta"`
}

func (a *API) categorize(ctx context.Context, c *wire.Call) (any, error) {
	v, err := a.visitByDataType(c)
	if err != nil {
		return nil, err
	}
	cost, additions := 1, make([]addition, len(a.extensions))
	for i, extend := range a.extensions {
		if additions[i], err = extend(ctx, c); err != nil {
			return nil, err
		}
		cost += additions[i].credits
	}
	return c.Spend(cost, func() (any, error) {
		result, err := v.Categories(ctx)
		if _, failed := errors.AsType[*lookup.Failure](err); failed && slices.ContainsFunc(additions, func(a addition) bool { return a.suffices }) {
			result, err = lookup.Result{Source: lookup.SourcePage}, nil
			result.Domain, result.Updated = v.Domain(), time.Now()
		}
		if err != nil {
			return nil, err
		}
		reply := wire.Merged{categorizationOf(result, v.Explain)}
		for _, added := range additions {
			if added.fields == nil {
				continue
			}
			fields, err := added.fields(ctx, v, result)
			if err != nil {
				return nil, err
			}
			reply = append(reply, fields)
		}
		return append(reply, metaField{c.Meta(result.Freshness, result.Source)}), nil
	})
}

// visitByDataType reads query as a URL or as a text.
func (a *API) visitByDataType(c *wire.Call) (*lookup.Visit, error) {
	switch c.Params.Word("data_type") {
	case "url":
		req, err := c.URLRequest("query")
		if err != nil {
			return nil, err
		}
		req.RootFallback = c.Params.Flag("use_domain_as_basis_of_categorization_for_insufficient_subdomain_content")
		return a.lookups.Visit(req)
	case "text":
		text, given := c.Params["query"]
		if !given {
			return nil, lookup.Invalid("the query parameter is missing")
		}
		return a.lookups.Visit(lookup.Request{Account: c.Caller.Account.ID, Text: text, Explain: c.Params.Flag("explain")})
	default:
		return nil, &wire.Problem{Status: statusNoDataType, Code: string(lookup.InvalidRequest), Message: "data_type must be url or text"}
	}
}

func categorizationOf(r lookup.Result, explain bool) categorization {
	v3 := pairs(r.V3)
	reply := categorization{
		IABClassification: v3, IABv3: v3, IABv2: pairs(r.V2), Filtering: pairs(r.Filtering),
		Categories: scored.Categories(r.V3), Language: wire.OrNull(r.Language), Domain: wire.OrNull(r.Domain),
	}
	if explain {
		reply.Explanation = map[string][]string{}
		for _, list := range [][]classify.Category{r.Filtering, r.V2, r.V3} {
			for _, category := range list {
				if len(category.Phrases) > 0 {
					reply.Explanation[category.Path] = category.Phrases
				}
			}
		}
	}
	return reply
}

// pairs writes categories as ["Category name: A > B", "Confidence: 0.9"].
func pairs(categories []classify.Category) [][2]string {
	out := make([][2]string, len(categories))
	for i, c := range categories {
		out[i] = [2]string{"Category name: " + c.Path, "Confidence: " + scored.FormatConfidence(c.Confidence)}
	}
	return out
}

package formapi

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"sitelens/internal/account"
	"sitelens/internal/catalog"
	"sitelens/internal/classify"
	"sitelens/internal/lookup"
	"sitelens/internal/scored"
	"sitelens/internal/wire"
)

// AddTaxonomies adds the taxonomies parameter, and the paths at which clients ask for one tier.
func (a *API) AddTaxonomies(taxonomies *catalog.Service) {
	a.extend(func(ctx context.Context, c *wire.Call) (addition, error) {
		selection, err := taxonomies.Select(ctx, c.Caller.Account.ID, c.Params.List("taxonomies"))
		if len(selection.Names) == 0 {
			return addition{}, err
		}
		return addition{fields: func(ctx context.Context, v *lookup.Visit, r lookup.Result) (any, error) {
			lists, err := selection.Classify(ctx, v, r)
			fields := map[string][][2]string{}
			for i, list := range lists {
				fields[scored.Field(selection.Names[i])] = pairs(list)
			}
			return fields, err
		}}, nil
	})
	for path, view := range map[string]tierView{
		"/api/iab/iab_category1_url.php":  {tier: 1},
		"/api/iab/iab_category2_url.php":  {tier: 2},
		"/api/iab/gpt_category1.php":      {1, taxonomies},
		"/api/iab/gpt_category2.php":      {2, taxonomies},
		"/api/gpt_new1/gpt_category3.php": {3, taxonomies},
		"/api/iab/gpt/gpt_category1.php":  {1, taxonomies},
		"/api/iab/gpt/gpt_category2.php":  {2, taxonomies},
		"/api/iab/gpt/gpt_category3.php":  {3, taxonomies},
	} {
		a.handle(path, account.Categorize, wire.Metered(func(ctx context.Context, c *wire.Call) (any, error) {
			c.Params["data_type"] = cmp.Or(c.Params["data_type"], "url")
			v, err := a.visitByDataType(c)
			if err != nil {
				return nil, err
			}
			return view.answer(ctx, v)
		}))
	}
}

// tierView shows one tier of Google's product taxonomy or, without shopping, of IAB v2.
type tierView struct {
	tier     int
	shopping *catalog.Service
}

type tierValue struct {
	Category string  `json:"category"`
	Value    float64 `json:"value"`
}

func (t tierView) answer(ctx context.Context, v *lookup.Visit) (_ any, err error) {
	var selection catalog.Selection
	if t.shopping != nil {
		if selection, err = t.shopping.Select(ctx, v.Account, []string{catalog.Google}); err != nil {
			return nil, err
		}
		selection.Tier = t.tier
	}
	result, err := v.Categories(ctx)
	if err != nil {
		return nil, err
	}
	lists, err := selection.Classify(ctx, v, result)
	return struct {
		Classification []tierValue `json:"classification"`
		Language       *string     `json:"language"`
	}{t.values(append(lists, result.V2)[0]), wire.OrNull(result.Language)}, err
}

// values adds up the categories that lie under one name of the tier.
func (t tierView) values(categories []classify.Category) []tierValue {
	values := []tierValue{}
	for _, c := range categories {
		name := c.Tiers()[min(c.Tier, t.tier)-1]
		i := slices.IndexFunc(values, func(v tierValue) bool { return strings.EqualFold(v.Category, name) })
		if i < 0 {
			i, values = len(values), append(values, tierValue{Category: name})
		}
		values[i].Value = scored.Round(min(1, values[i].Value+c.Confidence))
	}
	slices.SortStableFunc(values, func(a, b tierValue) int { return cmp.Compare(b.Value, a.Value) })
	return values
}

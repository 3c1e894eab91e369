package v1api

import (
	"context"
	"maps"
	"slices"
	"strings"

	"sitelens/internal/account"
	"sitelens/internal/enrichment"
	"sitelens/internal/lookup"
	"sitelens/internal/wire"
)

const groupNames = "company, firmographics, technologies, categories, traffic, social, contact"

// AddEnrichment registers the domain enrichment.
func (a *API) AddEnrichment(enricher *enrichment.Service) {
	a.handle("GET /v1/enrich", account.Enrich, wire.Metered(func(ctx context.Context, c *wire.Call) (any, error) {
		format := c.Params.Word("format")
		if format != "" && format != "json" && format != "xml" {
			return nil, lookup.Invalid("format must be json or xml")
		}
		reply, err := a.enrich(ctx, c, enricher)
		if err != nil || format != "xml" {
			return reply, err
		}
		return xmlOf("enrichment", reply)
	}))
}

func (a *API) enrich(ctx context.Context, c *wire.Call, enricher *enrichment.Service) (any, error) {
	wanted, err := groupsOf(c.Params.List("include"))
	if err != nil {
		return nil, err
	}
	v, err := c.Visit(a.lookups, "domain")
	if err != nil {
		return nil, err
	}
	categories, err := v.Categories(ctx)
	if err != nil {
		return nil, err
	}
	facts := wanted["company"] || wanted["social"] || wanted["contact"]
	r, err := enricher.Enrich(ctx, v, categories, enrichment.Parts{Company: facts, Further: facts, Technologies: wanted["technologies"]})
	if err != nil {
		return nil, err
	}
	var traffic enrichment.Traffic
	if wanted["traffic"] {
		if traffic, err = enricher.Traffic(ctx, v.Domain()); err != nil {
			return nil, err
		}
	}
	p := wire.ProfileOf(r, traffic)
	keep(&p.Company, wanted["company"])
	keep(&p.Firmographics, wanted["firmographics"])
	keep(&p.Technologies, wanted["technologies"])
	keep(&p.Categories, wanted["categories"])
	keep(&p.BrandSafety, wanted["categories"])
	keep(&p.Traffic, wanted["traffic"])
	keep(&p.Social, wanted["social"])
	keep(&p.Contact, wanted["contact"])
	maps.DeleteFunc(p.Evidence, func(fact, _ string) bool { return !wanted[groupOf(fact)] })
	if facts {
		c.Enrichment = r.Sources
	}
	return struct {
		wire.Profile
		Meta wire.Meta `json:"meta"`
	}{p, c.Meta(categories.Freshness, categories.Source)}, nil
}

// groupOf returns the group that shows a fact.
func groupOf(fact string) string {
	switch fact {
	case "funding_status", "company_type", "business_model":
		return "firmographics"
	case "emails", "phones", "addresses", "people":
		return "contact"
	case "profiles":
		return "social"
	case "traffic":
		return fact
	}
	return "company"
}

func keep[T any](group *T, wanted bool) {
	if !wanted {
		var none T
		*group = none
	}
}

func groupsOf(names []string) (map[string]bool, error) {
	all := strings.Split(groupNames, ", ")
	if len(names) == 0 {
		names = all
	}
	wanted := map[string]bool{}
	for _, name := range names {
		if !slices.Contains(all, name) {
			return nil, lookup.Invalid("include takes any of: %s", groupNames)
		}
		wanted[name] = true
	}
	// Size and revenue, which are firmographics, stand under company.
	wanted["company"] = wanted["company"] || wanted["firmographics"]
	return wanted, nil
}

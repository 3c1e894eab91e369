package v1api

import (
	"context"

	"sitelens/internal/account"
	"sitelens/internal/lookup"
	"sitelens/internal/techstack"
	"sitelens/internal/wire"
)

// AddTechnologies registers the technology look-up. It is part of enrichment, so a plan needs that.
func (a *API) AddTechnologies(stack *techstack.Service) {
	a.handle("GET /v1/technologies", account.Enrich, wire.Metered(func(ctx context.Context, c *wire.Call) (any, error) {
		v, err := c.Visit(a.lookups, "domain")
		if err != nil {
			return nil, err
		}
		report, freshness, err := stack.Lookup(ctx, v)
		if err != nil {
			return nil, err
		}
		return struct {
			Domain string `json:"domain"`
			techstack.Report
			Meta wire.Meta `json:"meta"`
		}{v.Domain(), report, c.Meta(freshness, lookup.SourcePage)}, nil
	}))
}

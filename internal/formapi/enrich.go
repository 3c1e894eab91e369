package formapi

import (
	"context"

	"sitelens/internal/enrichment"
	"sitelens/internal/lookup"
	"sitelens/internal/persona"
	"sitelens/internal/scored"
	"sitelens/internal/wire"
)

// What each depth costs on top of the base credit.
const (
	standardCredits = 1
	advancedCredits = 3
)

// AddEnrichment adds personas to every categorization, and expanded_categories=1.
func (a *API) AddEnrichment(enricher *enrichment.Service) {
	a.extend(personas)
	a.extend(func(_ context.Context, c *wire.Call) (addition, error) {
		if !c.Params.Flag("expanded_categories") {
			return addition{}, nil
		}
		parts, credits := enrichment.Advanced(), advancedCredits
		switch c.Params.Word("enrichment_model") {
		case "", "advanced":
		case "standard":
			parts, credits = enrichment.Standard(), standardCredits
		default:
			return addition{}, lookup.Invalid("enrichment_model must be standard or advanced")
		}
		return addition{credits: credits, fields: func(ctx context.Context, v *lookup.Visit, categories lookup.Result) (any, error) {
			r, err := enricher.Enrich(ctx, v, categories, parts)
			c.Enrichment = r.Sources
			return wire.ExpandedOf(r), err
		}}, nil
	})
}

func personas(_ context.Context, c *wire.Call) (addition, error) {
	return addition{fields: func(_ context.Context, _ *lookup.Visit, r lookup.Result) (any, error) {
		ranked := persona.Rank(r.V3)
		fields := struct {
			Names       []string           `json:"buyer_personas"`
			Confidences map[string]float64 `json:"buyer_personas_confidence_selection,omitzero"`
		}{Names: persona.Names(ranked)}
		if c.Params.Flag("confidence") {
			fields.Confidences = make(map[string]float64, len(ranked))
			for _, p := range ranked {
				fields.Confidences[p.Name] = scored.Round(p.Confidence)
			}
		}
		return fields, nil
	}}, nil
}

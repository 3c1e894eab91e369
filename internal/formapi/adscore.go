package formapi

import (
	"context"
	"net/http"

	"sitelens/internal/account"
	"sitelens/internal/adscore"
	"sitelens/internal/lookup"
	"sitelens/internal/wire"
)

// AddAdScores registers the audience, made-for-advertising and children's privacy endpoints.
func (a *API) AddAdScores(scores *adscore.Service) {
	a.handle("/api/mfa/score.php", account.MFA, scoreHandler(a.lookups, scores.MFA))
	a.handle("/api/coppa/score.php", account.COPPA, scoreHandler(a.lookups, scores.COPPA))

	structured := scoreHandler(a.lookups, scores.Audience)
	legacy := scoreHandler(a.lookups, func(ctx context.Context, v *lookup.Visit) (any, lookup.Freshness, error) {
		result, freshness, err := scores.Audience(ctx, v)
		return result.Legacy(), freshness, err
	})
	a.handle("/api/audience/segment.php", account.Audience, func(ctx context.Context, c *wire.Call) (any, error) {
		switch c.Params.Word("format") {
		case "structured":
			return structured(ctx, c)
		case "", "legacy":
			return legacy(ctx, c)
		}
		return nil, lookup.Invalid("format must be structured, or left out")
	})
	a.handlePublic("/api/audience/filters.php", http.HandlerFunc(serveVocabulary))
	a.handlePublic("/audience-segmentation-taxonomy.php", http.HandlerFunc(serveVocabularyPage))
}

func scoreHandler[T any](lookups *lookup.Service, score func(context.Context, *lookup.Visit) (T, lookup.Freshness, error)) wire.Handler {
	return wire.Metered(func(ctx context.Context, c *wire.Call) (any, error) {
		v, err := c.Visit(lookups, "query")
		if err != nil {
			return nil, err
		}
		result, freshness, err := score(ctx, v)
		if err != nil {
			return nil, err
		}
		return wire.Merged{map[string]*string{"url": wire.OrNull(v.URL)}, result, metaField{c.Meta(freshness, lookup.SourcePage)}}, nil
	})
}

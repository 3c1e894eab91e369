// Package adscore answers an ad buyer's questions about a URL: who reads it,
// whether it is made for advertising, and whether it puts children's privacy at
// risk. It fetches what packages audience and adrisk need besides the page.
package adscore

import (
	"context"
	"fmt"
	"log/slog"
	"net/url"
	"time"

	"github.com/maypok86/otter/v2"

	"sitelens/internal/adrisk"
	"sitelens/internal/audience"
	"sitelens/internal/fetch"
	"sitelens/internal/llm"
	"sitelens/internal/lookup"
	"sitelens/internal/page"
	"sitelens/internal/sources"
)

// Service is safe for concurrent use.
type Service struct {
	Fetcher *fetch.Fetcher
	// List is the operator's list of made-for-advertising sites. It may be nil.
	List *sources.Handle[List]
	// Model is the operator's language model. It may be nil; if it is not, Logger hears of its failures.
	Model  *llm.Client
	Logger *slog.Logger

	adsTxts *otter.Cache[string, *adrisk.AdsTxt] // by origin
}

// New returns a Service, whose Fetcher must then be set.
func New(logger *slog.Logger) *Service {
	return &Service{Logger: logger, adsTxts: otter.Must(&otter.Options[string, *adrisk.AdsTxt]{
		MaximumSize: adsTxtSites, ExpiryCalculator: otter.ExpiryWriting[string, *adrisk.AdsTxt](adsTxtAge),
	})}
}

// analyse is lookup.Analyse for pages with content of their own, which a parked domain lacks.
func analyse[T any](ctx context.Context, v *lookup.Visit, kind string, score func(context.Context, *lookup.Document) (T, error)) (T, lookup.Freshness, error) {
	return lookup.Analyse(ctx, v, kind, func(ctx context.Context, doc *lookup.Document) (none T, _ error) {
		if doc.Verdict.State == page.Parked {
			return none, &lookup.Failure{Code: lookup.NoContent, Reason: string(page.Parked), Message: "the domain is parked (" + doc.Verdict.Evidence + ")"}
		}
		return score(ctx, doc)
	})
}

// aside bounds a request that only adds evidence, so that a slow one cannot cost the caller the score.
func aside(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	if deadline, ok := ctx.Deadline(); ok {
		limit = min(limit, time.Until(deadline)*9/10)
	}
	return context.WithTimeout(ctx, limit)
}

// The time limits of the further requests.
const (
	fileTimeout = 6 * time.Second
	pageTimeout = 15 * time.Second // it may have to be rendered
)

// Audience segments a page by the categories that the visit's account sees for it.
func (s *Service) Audience(ctx context.Context, v *lookup.Visit) (audience.Result, lookup.Freshness, error) {
	categories, err := v.Categories(ctx)
	if err != nil {
		return audience.Result{}, lookup.Freshness{}, err
	}
	// An account's overrides change the categories, so they are part of the key.
	kind := "audience/" + audience.VocabularyVersion
	for _, c := range categories.V3 {
		kind += fmt.Sprintf("/%s:%.2f", c.ID, c.Confidence)
	}
	return analyse(ctx, v, kind, func(_ context.Context, doc *lookup.Document) (audience.Result, error) {
		return audience.Segment(doc.Page, categories.V3), nil
	})
}

// COPPA scores a page, and reads its privacy policy where that can matter.
func (s *Service) COPPA(ctx context.Context, v *lookup.Visit) (adrisk.COPPA, lookup.Freshness, error) {
	return analyse(ctx, v, "coppa/"+adrisk.Version, func(ctx context.Context, doc *lookup.Document) (adrisk.COPPA, error) {
		var policyErr error
		in := adrisk.COPPAInput{Page: doc.Page, Browsed: doc.Browsed}
		if v.Fetches() {
			in.ReadPolicy = func(link *url.URL) (policy *page.Page) {
				policy, policyErr = readPolicy(ctx, v, link)
				return policy
			}
		}
		score := adrisk.ScoreCOPPA(in)
		return score, lookup.Incomplete(policyErr)
	})
}

// readPolicy gives nil for a policy that cannot be read, which the score's signals then report.
func readPolicy(ctx context.Context, v *lookup.Visit, link *url.URL) (*page.Page, error) {
	ctx, cancel := aside(ctx, pageTimeout)
	defer cancel()
	policy, err := v.Further(ctx, link)
	if err != nil {
		return nil, err
	}
	return policy.Page, nil
}

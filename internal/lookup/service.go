// Package lookup answers questions about a URL or a text. The commands, both
// APIs, batches and the dashboard all go through it.
//
// A [Visit] is one caller's question. It fetches and parses its page at most
// once, and only if some answer is not cached. [Analyse] caches any function of
// that page for all accounts; what differs between accounts belongs in a [Layer].
package lookup

import (
	"cmp"
	"log/slog"
	"time"

	"golang.org/x/sync/singleflight"

	"sitelens/internal/classify"
	"sitelens/internal/fetch"
)

// DefaultCacheAge is how long an answer is reused unless Config says otherwise.
const DefaultCacheAge = 7 * 24 * time.Hour

// Config holds what a Service works with.
type Config struct {
	Model   *classify.Model
	Fetcher *fetch.Fetcher
	// Rendering says which pages go through a browser.
	Rendering Rendering
	// Store keeps answers across restarts and nodes. Nil keeps them in memory only.
	Store Store
	// CacheAge is how long an answer is reused. A long one serves categories
	// that a changed site no longer deserves; zero or less turns caching off.
	CacheAge time.Duration
	// Layers adjust each categorization, the outermost first.
	Layers []Layer
	// Logger hears of store failures. Nil discards them.
	Logger *slog.Logger
	// Observe, if set, hears how each step ended: step is "fetch" or "cache".
	Observe func(step, outcome string)
}

// Service is safe for concurrent use.
type Service struct {
	cfg       Config
	answers   *answerCache
	documents *recentDocuments
	flights   singleflight.Group
}

// New returns a Service.
func New(cfg Config) *Service {
	cfg.Logger = cmp.Or(cfg.Logger, slog.New(slog.DiscardHandler))
	if cfg.Observe == nil {
		cfg.Observe = func(_, _ string) {}
	}
	return &Service{cfg: cfg, answers: newAnswerCache(cfg), documents: newRecentDocuments()}
}

package lookup

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"time"

	"github.com/maypok86/otter/v2"
)

const (
	answerCacheBytes = 32 << 20 // of JSON: about 25,000 categorizations
	// memoryAge is how long another node's refresh can go unnoticed here.
	memoryAge = 10 * time.Minute
)

// ErrIncomplete is returned by an analysis beside an answer that lacks something
// which may be there at the next try. The caller gets the answer; the cache does not.
var ErrIncomplete = errors.New("the answer is incomplete")

// Store is the second level of the cache.
type Store interface {
	// CachedResult gives a nil value on a miss.
	CachedResult(ctx context.Context, key []byte) (value []byte, storedAt time.Time, err error)
	CacheResult(ctx context.Context, key []byte, kind string, value []byte, storedAt time.Time) error
}

// Freshness says when an answer was worked out.
type Freshness struct {
	Cached  bool      `json:"cached"`
	Updated time.Time `json:"last_updated"`
}

type answer struct {
	value any
	bytes int
	Freshness
}

type answerKey [sha256.Size]byte

type answerCache = otter.Cache[answerKey, answer]

func newAnswerCache(cfg Config) *answerCache {
	return otter.Must(&otter.Options[answerKey, answer]{
		MaximumWeight: answerCacheBytes,
		Weigher:       func(_ answerKey, a answer) uint32 { return uint32(a.bytes) + 256 },
		ExpiryCalculator: otter.ExpiryWritingFunc(func(e otter.Entry[answerKey, answer]) time.Duration {
			left := max(time.Until(e.Value.Updated.Add(cfg.CacheAge)), time.Nanosecond)
			if cfg.Store != nil {
				return min(left, memoryAge)
			}
			return left
		}),
	})
}

// Analyse returns analyse's answer for the visit's page, from the cache if it can.
//
// kind names the analysis, its version and every option that changes its
// answer, as in "mfa/1". T must survive a JSON round trip, is shared between
// accounts and must not be changed. It is stored, so it must hold no URL with a
// query. Failures are not cached, and neither is an answer with [ErrIncomplete]
// or anything about a caller's own text or markup.
func Analyse[T any](ctx context.Context, v *Visit, kind string, analyse func(context.Context, *Document) (T, error)) (T, Freshness, error) {
	return cached(ctx, v, kind, v.Content, false, analyse)
}

// AnalyseMarkup is Analyse for an analysis that needs no words, and so also takes an empty shell or a placeholder.
func AnalyseMarkup[T any](ctx context.Context, v *Visit, kind string, analyse func(context.Context, *Document) (T, error)) (T, Freshness, error) {
	return cached(ctx, v, kind, v.ownMarkup, false, analyse)
}

// Glance is Analyse for an analysis that costs less than asking the store, which
// it does not ask once the visit holds its page.
func Glance[T any](ctx context.Context, v *Visit, kind string, analyse func(*Document) T) (T, Freshness, error) {
	return cached(ctx, v, kind, v.Content, v.hasContent.Load(), func(_ context.Context, doc *Document) (T, error) { return analyse(doc), nil })
}

// cached analyses the page that load gives. With atHand it does not look in the store.
func cached[T any](ctx context.Context, v *Visit, kind string, load func(context.Context) (*Document, error), atHand bool,
	analyse func(context.Context, *Document) (T, error),
) (T, Freshness, error) {
	s := v.service
	compute := func(ctx context.Context) (value T, complete bool, err error) {
		doc, err := load(ctx)
		if err != nil {
			return value, false, err
		}
		if value, err = analyse(ctx, doc); errors.Is(err, ErrIncomplete) {
			return value, false, nil
		}
		return value, err == nil, err
	}
	if !v.Fetches() || s.cfg.CacheAge <= 0 {
		value, _, err := compute(ctx)
		return value, Freshness{Updated: time.Now()}, err
	}

	key := answerKey(sha256.Sum256([]byte(kind + "\n" + s.cfg.Model.Version() + s.cfg.Rendering.key() + "\n" + v.Target.Key())))
	flight := string(key[:])
	if v.Refresh {
		flight += "refresh"
	} else if a, ok := s.answers.GetIfPresent(key); ok {
		s.cfg.Observe("cache", "memory")
		return a.value.(T), Freshness{Cached: true, Updated: a.Updated}, nil
	}
	a, err := share(ctx, s, flight, func(ctx context.Context) (answer, error) {
		if !v.Refresh && !atHand {
			if a, ok := recall[T](ctx, s, key); ok {
				s.cfg.Observe("cache", "store")
				return a, nil
			}
		}
		s.cfg.Observe("cache", "miss")
		value, complete, err := compute(ctx)
		if !complete {
			return answer{value: value, Freshness: Freshness{Updated: time.Now()}}, err
		}
		return remember(ctx, s, key, kind, value)
	})
	value, _ := a.value.(T)
	return value, a.Freshness, err
}

// recall treats a failing store as a miss, since the page can still be fetched.
func recall[T any](ctx context.Context, s *Service, key answerKey) (answer, bool) {
	if s.cfg.Store == nil {
		return answer{}, false
	}
	data, storedAt, err := s.cfg.Store.CachedResult(ctx, key[:])
	if err == nil && (data == nil || time.Since(storedAt) > s.cfg.CacheAge) {
		return answer{}, false
	}
	var a answer
	if err == nil {
		a, err = keep[T](s, key, data, Freshness{Cached: true, Updated: storedAt})
	}
	if err != nil {
		s.cfg.Logger.Warn("cannot read a cached result", "error", err)
	}
	return a, err == nil
}

func remember[T any](ctx context.Context, s *Service, key answerKey, kind string, value T) (answer, error) {
	data, err := json.Marshal(value)
	if err != nil {
		return answer{}, err
	}
	now := time.Now()
	if s.cfg.Store != nil {
		if err := s.cfg.Store.CacheResult(ctx, key[:], kind, data, now); err != nil {
			s.cfg.Logger.Warn("cannot store a result", "error", err)
		}
	}
	return keep[T](s, key, data, Freshness{Updated: now})
}

// keep caches a decoded copy, whose strings do not hold a whole page in memory.
func keep[T any](s *Service, key answerKey, data []byte, freshness Freshness) (answer, error) {
	var value T
	if err := json.Unmarshal(data, &value); err != nil {
		return answer{}, err
	}
	a := answer{value: value, bytes: len(data), Freshness: freshness}
	s.answers.Set(key, a)
	return a, nil
}

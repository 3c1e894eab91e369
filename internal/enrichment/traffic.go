package enrichment

import (
	"context"
	"errors"
	"fmt"
	"time"

	"sitelens/internal/rank"
	"sitelens/internal/sources"
)

// Traffic is a site's popularity. What is unknown is zero.
type Traffic struct {
	Rank int
	// Visits is a band of monthly visits, marked as an estimate.
	Visits string
	// Trend is growing, stable or declining.
	Trend    string
	Evidence string
}

// trendRatio is the change of rank that counts: smaller moves are the lists' daily noise.
const trendRatio = 1.1

// Traffic looks a host up in the rank list, if one is installed.
func (s *Service) Traffic(ctx context.Context, host string) (Traffic, error) {
	if s.cfg.Ranks == nil {
		return Traffic{}, nil
	}
	list, err := s.cfg.Ranks.Get(ctx)
	if errors.Is(err, sources.ErrMissing) {
		return Traffic{}, nil
	} else if err != nil {
		return Traffic{}, err
	}
	entry, ok := list.Value.Lookup(host)
	if !ok {
		return Traffic{}, nil
	}
	t := Traffic{Rank: entry.Rank, Visits: visits(entry.Rank) + " (estimate)", Evidence: list.Value.Kind + " list"}
	if entry.Earlier > 0 {
		t.Trend = trend(entry)
		t.Evidence += fmt.Sprintf("; rank %d on %s", entry.Earlier, list.Value.EarlierAt.Format(time.DateOnly))
	}
	return t, nil
}

// visits takes traffic to fall tenfold as the rank grows tenfold. Each band spans two such steps, since that rule is rough.
func visits(rank int) string {
	bands := []string{"1B+", "100M-10B", "10M-1B", "1M-100M", "100K-10M", "10K-1M"}
	for limit := 10; len(bands) > 0; limit, bands = limit*10, bands[1:] {
		if rank <= limit {
			return bands[0]
		}
	}
	return "0-100K"
}

func trend(e rank.Entry) string {
	switch now, before := float64(e.Rank), float64(e.Earlier); {
	case now*trendRatio < before:
		return "growing"
	case now > before*trendRatio:
		return "declining"
	}
	return "stable"
}

package account

import (
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"
)

// meter is what this node remembers about one account, for all of its keys.
type meter struct {
	// balance is the last one seen. It only spares reads: the database decides each charge.
	balance atomic.Pointer[Balance]

	mu     sync.Mutex
	bucket *rate.Limiter
}

type rateState struct {
	limit, remaining int
	reset            int64 // Unix seconds by which the bucket is full again
	refused          bool
}

func (s *Service) meterOf(accountID string) *meter {
	m, _ := s.meters.LoadOrStore(accountID, &meter{})
	return m.(*meter)
}

// take draws one request from a bucket that holds one second's worth.
func (m *meter) take(perSecond int, now time.Time) rateState {
	if perSecond == 0 {
		return rateState{}
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.bucket == nil || m.bucket.Burst() != perSecond {
		m.bucket = rate.NewLimiter(rate.Limit(perSecond), perSecond)
	}
	allowed := m.bucket.AllowN(now, 1)
	left := max(m.bucket.TokensAt(now), 0)
	full := now.Add(time.Duration((1 - left/float64(perSecond)) * float64(time.Second)))
	return rateState{limit: perSecond, remaining: int(left), reset: full.Unix() + 1, refused: !allowed}
}

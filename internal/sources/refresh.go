package sources

import (
	"context"
	"errors"
	"sync"
	"time"

	"sitelens/internal/store"
)

const (
	// retryAfter follows a failed pull. It is far above the five minutes that URLhaus asks for.
	retryAfter = 30 * time.Minute
	// claimLease is how long the work of a node that died stays reserved.
	claimLease = 15 * time.Second
)

// Run keeps the sources current until ctx ends. Among nodes that share a
// store, only one downloads each copy.
func (m *Manager) Run(ctx context.Context) {
	ticker := time.NewTicker(claimLease)
	defer ticker.Stop()
	for {
		for _, e := range m.sources {
			m.refresh(ctx, e, func(s Status) bool { return s.due(time.Now()) })
		}
		select {
		case <-ctx.Done():
			return
		case e := <-m.requests:
			m.refresh(ctx, e, func(Status) bool { return true })
		case <-ticker.C:
		}
	}
}

// Refresh asks Run to pull a source now, and does not wait. List shows how it went.
func (m *Manager) Refresh(name string) error {
	e, err := m.find(name)
	if err != nil {
		return err
	}
	select {
	case m.requests <- e:
		return nil
	default:
		return errors.New("too many refreshes are waiting")
	}
}

func (s Status) due(now time.Time) bool {
	return s.Automatic && now.Sub(s.Copy.CheckedAt) >= s.Every && now.Sub(s.Copy.FailedAt) >= retryAfter
}

func (m *Manager) refresh(ctx context.Context, e *entry, wanted func(Status) bool) {
	db, err := m.cfg.Store(ctx)
	if err == nil {
		err = WhenDue(ctx, db, e.Name, func() (bool, error) {
			s, err := m.status(ctx, e)
			return wanted(s), err
		}, func() error {
			outcome, err := m.Pull(ctx, e.Name, PullOptions{})
			if outcome.Changed {
				m.cfg.Logger.Info("source updated", "source", e.Name, "entries", outcome.Entries, "rejected", outcome.Rejected)
			}
			return err
		})
	}
	if err != nil && ctx.Err() == nil {
		m.cfg.Logger.Warn("source not updated; any earlier copy stays", "source", e.Name, "error", err)
	}
}

// WhenDue runs work if it is due and no other node is at the work of that name.
func WhenDue(ctx context.Context, db *store.DB, name string, due func() (bool, error), work func() error) error {
	if ok, err := due(); err != nil || !ok {
		return err
	}
	owner := store.NewID("node")
	if ok, err := db.ClaimSource(ctx, name, owner, time.Now().Add(claimLease)); err != nil || !ok {
		return err
	}
	var keeper sync.WaitGroup
	done := make(chan struct{})
	keeper.Go(func() { keepClaim(context.WithoutCancel(ctx), db, name, owner, done) })
	defer keeper.Wait()
	defer close(done)
	// Another node may have finished it just before the claim.
	if ok, err := due(); err != nil || !ok {
		return err
	}
	return work()
}

// keepClaim renews a claim until done is closed, and then ends it. Errors are
// dropped: a claim that lapses only lets another node repeat the work.
func keepClaim(ctx context.Context, db *store.DB, name, owner string, done <-chan struct{}) {
	set := func(until time.Time) {
		ctx, cancel := context.WithTimeout(ctx, claimLease/3)
		defer cancel()
		_, _ = db.ClaimSource(ctx, name, owner, until)
	}
	for {
		select {
		case <-done:
			set(time.Time{})
			return
		case <-time.After(claimLease / 3):
			set(time.Now().Add(claimLease))
		}
	}
}

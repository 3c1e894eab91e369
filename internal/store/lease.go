package store

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"sync"
	"time"
)

// leaseRenewal is how often a process renews its jobs' leases and looks for
// lapsed ones. A lease lasts the 6 s written in the statements below, by the
// database's clock. If it lapses under a live job, that job merely runs twice.
const leaseRenewal = time.Second

// leases gives the jobs of a dead process back to the queue within seconds.
// River alone cannot tell a dead job from a slow one, so it waits out the whole
// job time-out. Here a running job's attempted_at serves as its heartbeat.
type leases struct {
	db   *DB
	mu   sync.Mutex
	jobs map[int64]int // job id to the number of its handlers in this process
}

type leaseSQL struct{ renew, lapsed, lock string }

func (e *engine) leaseSQL() leaseSQL {
	if e.postgres {
		const lock = ` FOR UPDATE SKIP LOCKED` // River updates the same rows, in an order of its own
		return leaseSQL{
			renew: `UPDATE river_job SET attempted_at = now() WHERE id IN (SELECT id FROM river_job
				WHERE state = 'running' AND attempted_at < now() - interval '1 second'
				AND id IN (SELECT jsonb_array_elements_text($1::text::jsonb)::bigint)` + lock + `)`,
			lapsed: `SELECT id FROM river_job WHERE state = 'running' AND attempted_at < now() - interval '6 seconds'`,
			lock:   lock,
		}
	}
	return leaseSQL{
		renew: `UPDATE river_job SET attempted_at = datetime('now', 'subsec')
			WHERE state = 'running' AND attempted_at < datetime('now', '-1 second', 'subsec')
			AND id IN (SELECT value FROM json_each($1))`,
		lapsed: `SELECT id FROM river_job WHERE state = 'running' AND attempted_at < datetime('now', '-6 seconds', 'subsec')`,
	}
}

// hold marks a job as alive until release is called.
func (l *leases) hold(id int64) (release func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.jobs[id]++
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if l.jobs[id]--; l.jobs[id] == 0 {
			delete(l.jobs, id)
		}
	}
}

// keep renews and reclaims leases until ctx ends.
func (l *leases) keep(ctx context.Context) {
	ticker := time.NewTicker(leaseRenewal)
	defer ticker.Stop()
	for {
		err := l.renew(ctx)
		if err == nil {
			err = l.reclaim(ctx)
		}
		if err != nil && ctx.Err() == nil {
			l.db.log.Warn("job leases not renewed", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
	}
}

func (l *leases) renew(ctx context.Context) error {
	l.mu.Lock()
	ids := slices.Collect(maps.Keys(l.jobs))
	l.mu.Unlock()
	if len(ids) == 0 {
		return nil
	}
	list, err := json.Marshal(ids)
	if err != nil {
		return err
	}
	return l.db.exec(ctx, l.db.engine.leaseSQL().renew, string(list))
}

func (l *leases) reclaim(ctx context.Context) error {
	text := l.db.engine.leaseSQL()
	n, err := l.db.execCount(ctx, `UPDATE river_job SET state = 'available' WHERE id IN (`+text.lapsed+text.lock+`)`)
	if n > 0 {
		l.db.log.Info("took over interrupted jobs", "jobs", n)
	}
	return err
}

package store_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"sitelens/internal/store"
	"sitelens/internal/store/storetest"
	"sitelens/internal/testenv"
)

// connect reaches a store's database from outside the package.
func connect(t *testing.T, cfg store.Config) *sql.DB {
	t.Helper()
	driver, source := "pgx", cfg.URL
	if cfg.URL == "" {
		driver, source = "sqlite", filepath.Join(cfg.Dir, store.FileName)
	}
	pool, err := sql.Open(driver, source)
	testenv.Check(t, err)
	t.Cleanup(func() { _ = pool.Close() })
	return pool
}

func TestNodesMayMigrateAtOnce(t *testing.T) {
	storetest.EachConfig(t, func(t *testing.T, cfg store.Config) {
		var nodes sync.WaitGroup
		for range 4 {
			nodes.Go(func() {
				db, err := store.Open(t.Context(), cfg)
				if err == nil {
					err = db.Close()
				}
				if err != nil {
					t.Error(err)
				}
			})
		}
		nodes.Wait()
		plans, err := storetest.Open(t, cfg).Plans(t.Context())
		if err != nil || len(plans) != 5 || plans[0].Name != "free" || plans[0].Includes("batch") {
			t.Errorf("plans = %v, %v", plans, err)
		}
	})
}

func TestNewerSchemaIsRefused(t *testing.T) {
	storetest.EachConfig(t, func(t *testing.T, cfg store.Config) {
		storetest.Open(t, cfg)
		_, err := connect(t, cfg).Exec(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (99999, TRUE)`)
		testenv.Check(t, err)
		if _, err := store.Open(t.Context(), cfg); err == nil || !strings.Contains(err.Error(), "upgrade sitelens") {
			t.Errorf("err = %v", err)
		}
	})
}

func TestDatabaseFileIsPrivateInAnyFolder(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a b#c%20é")
	storetest.Account(t, storetest.Open(t, store.Config{Dir: dir}), "acme")
	info, err := os.Stat(filepath.Join(dir, store.FileName))
	testenv.Check(t, err)
	if info.Size() == 0 || (runtime.GOOS != "windows" && info.Mode().Perm() != 0o600) {
		t.Errorf("size %d, mode %v", info.Size(), info.Mode())
	}
}

func TestBadURLDoesNotEchoThePassword(t *testing.T) {
	_, err := store.Open(t.Context(), store.Config{URL: "postgress:/user:hunter2@db"})
	if err == nil || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("err = %v", err)
	}
}

func TestResultsOutliveTheProcessUntilPruned(t *testing.T) {
	storetest.EachConfig(t, func(t *testing.T, cfg store.Config) {
		ctx, now := t.Context(), time.Now().Truncate(time.Millisecond)
		first := storetest.Open(t, cfg)
		for i := range 1500 {
			testenv.Check(t, first.CacheResult(ctx, fmt.Append(nil, "old", i), "categories", []byte("x"), now.Add(-time.Hour)))
		}
		for _, value := range []string{"first", "second", "third"} {
			testenv.Check(t, first.CacheResult(ctx, []byte{0, 255}, "categories", []byte(value), now))
		}
		testenv.Check(t, first.Close())

		db := storetest.Open(t, cfg)
		if value, _, err := db.CachedResult(ctx, []byte("old7")); string(value) != "x" {
			t.Errorf("before pruning: %q, %v", value, err)
		}
		testenv.Check(t, db.PruneResults(ctx, now.Add(-time.Minute)))
		if value, _, err := db.CachedResult(ctx, []byte("old7")); value != nil || err != nil {
			t.Errorf("after pruning: %q, %v", value, err)
		}
		left, err := db.ResultsAfter(ctx, "categories", nil, 10)
		if err != nil || len(left) != 1 || string(left[0].Value) != "third" || !left[0].StoredAt.Equal(now) {
			t.Errorf("left = %v, %v", left, err)
		}
	})
}

func TestFailedGroupSavesNothing(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		broken := errors.New("broken")
		group := store.NewGroup(db, func(ctx context.Context, tx *store.Tx, names []string, _ []int) error {
			return errors.Join(tx.PutPlan(ctx, store.Plan{Name: names[0]}), broken)
		})
		if _, err := group.Do("new"); !errors.Is(err, broken) {
			t.Errorf("err = %v", err)
		}
		if plans, _ := db.Plans(t.Context()); len(plans) != 5 {
			t.Errorf("plans = %v", plans)
		}
	})
}

func TestLiveJobKeepsItsLeaseAndDeadOneLosesIt(t *testing.T) {
	t.Parallel()
	storetest.EachConfig(t, func(t *testing.T, cfg store.Config) {
		ctx, db := t.Context(), storetest.Open(t, cfg)
		testenv.Check(t, db.Write(ctx, func(tx *store.Tx) error {
			return tx.Enqueue(ctx, store.Job{Queue: "q", Ref: "dead"}, store.Job{Queue: "q", Ref: "slow"})
		}))
		_, err := connect(t, cfg).Exec(`UPDATE river_job SET state = 'running', attempted_at = '2020-01-01 00:00:00' WHERE args ->> 'ref' = 'dead'`)
		testenv.Check(t, err)

		var dead, slowStarts, slowEnds atomic.Int32
		storetest.Work(t, db, store.Queue{Name: "q", Workers: 4, Handle: func(_ context.Context, ref string) error {
			if ref == "dead" {
				dead.Add(1)
				return nil
			}
			slowStarts.Add(1)
			time.Sleep(8 * time.Second) // longer than a lease
			slowEnds.Add(1)
			return nil
		}})
		testenv.Eventually(t, "both jobs have run", func() bool { return dead.Load() > 0 && slowEnds.Load() > 0 })
		if dead.Load() != 1 || slowStarts.Load() != 1 {
			t.Errorf("the dead job ran %d times and the slow one %d", dead.Load(), slowStarts.Load())
		}
	})
}

func TestFrozenNodeLosesItsLocks(t *testing.T) {
	t.Parallel()
	db := storetest.Open(t, store.Config{URL: testenv.Postgres(t)})
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	id := storetest.Account(t, db, "acme").ID
	lock := func(tx *store.Tx) error {
		_, err := tx.LockCredits(ctx, id, "2026-01")
		return err
	}
	frozen := db.Write(ctx, func(tx *store.Tx) error {
		testenv.Check(t, lock(tx))
		testenv.Check(t, db.Write(ctx, lock)) // another node, while this one says nothing
		return nil
	})
	if !store.IsUnavailable(frozen) {
		t.Errorf("the frozen node's commit: %v", frozen)
	}
}

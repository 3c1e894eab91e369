// Package storetest opens real stores for tests.
package storetest

import (
	"context"
	"testing"

	"sitelens/internal/store"
	"sitelens/internal/testenv"
)

// Each runs test in parallel on an empty SQLite store and an empty PostgreSQL one.
func Each(t *testing.T, test func(t *testing.T, db *store.DB)) {
	t.Helper()
	EachConfig(t, func(t *testing.T, cfg store.Config) { test(t, Open(t, cfg)) })
}

// EachConfig is Each for tests that open the store themselves, or more than once.
func EachConfig(t *testing.T, test func(t *testing.T, cfg store.Config)) {
	t.Helper()
	t.Run("sqlite", func(t *testing.T) {
		t.Parallel()
		test(t, store.Config{Dir: t.TempDir()})
	})
	t.Run("postgres", func(t *testing.T) {
		t.Parallel()
		test(t, store.Config{URL: testenv.Postgres(t)})
	})
}

// SQLite opens an empty store in a temporary folder.
func SQLite(tb testing.TB) *store.DB {
	tb.Helper()
	return Open(tb, store.Config{Dir: tb.TempDir()})
}

// Open opens a store that is closed with the test.
func Open(tb testing.TB, cfg store.Config) *store.DB {
	tb.Helper()
	db, err := store.Open(context.Background(), cfg)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		if err := db.Close(); err != nil {
			tb.Error(err)
		}
	})
	return db
}

// Account adds an account on the professional plan, for rows that need an owner.
func Account(tb testing.TB, db *store.DB, name string) store.Account {
	tb.Helper()
	a := store.Account{ID: store.NewID("acct"), Name: name, Plan: store.Plan{Name: "professional"}, WebhookSecret: store.NewID("whsec")}
	if err := db.InsertAccount(context.Background(), a); err != nil {
		tb.Fatal(err)
	}
	a, err := db.Account(context.Background(), a.ID)
	if err != nil {
		tb.Fatal(err)
	}
	return a
}

// Work runs the queues in the background until stop is called or the test ends.
func Work(tb testing.TB, db *store.DB, queues ...store.Queue) (stop func()) {
	tb.Helper()
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	go func() {
		defer close(done)
		if err := db.Work(ctx, queues...); err != nil {
			tb.Error(err)
		}
	}()
	stop = func() {
		cancel()
		<-done
	}
	tb.Cleanup(stop)
	return stop
}

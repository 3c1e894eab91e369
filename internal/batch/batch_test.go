package batch

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"sitelens/internal/account"
	"sitelens/internal/scored"
	"sitelens/internal/store"
	"sitelens/internal/store/storetest"
	"sitelens/internal/testenv"
)

// fixture is a service whose sites behave as their names say.
type fixture struct {
	*Service
	tb      testing.TB
	owner   store.Account
	release chan struct{} // lets the "slow" sites answer
	waiting atomic.Int32
}

func newFixture(tb testing.TB, db *store.DB) *fixture {
	tb.Helper()
	f := &fixture{tb: tb, owner: storetest.Account(tb, db, "acme"), release: make(chan struct{})}
	f.Service = New(db, Config{Categorize: f.site, CheckWebhook: func(context.Context, string) error { return nil }})
	return f
}

func (f *fixture) site(ctx context.Context, _ store.Batch, input string) (Result, error) {
	switch {
	case strings.HasPrefix(input, "down"):
		return Result{Error: &Failure{Code: "unreachable"}}, nil
	case strings.HasPrefix(input, "bug"):
		panic("a bug")
	case strings.HasPrefix(input, "slow"):
		f.waiting.Add(1)
		defer f.waiting.Add(-1)
		select {
		case <-f.release:
		case <-ctx.Done():
			return Result{Error: &Failure{Code: "unreachable"}}, nil
		}
	}
	return Result{Categories: []scored.Category{{Name: input}}}, nil
}

func (f *fixture) work() (stop func()) { return storetest.Work(f.tb, f.db, f.Queues()...) }

func (f *fixture) create(accountID string, inputs ...string) store.Batch {
	f.tb.Helper()
	b, err := f.Create(f.tb.Context(), Request{AccountID: accountID, Inputs: inputs, WebhookURL: "https://hooks.example/"})
	testenv.Check(f.tb, err)
	return b
}

// await waits until the batch has at most so many pending rows.
func (f *fixture) await(b store.Batch, pending int) store.Batch {
	f.tb.Helper()
	testenv.Eventually(f.tb, "the batch gets on", func() bool {
		var err error
		b, err = f.Get(f.tb.Context(), b.AccountID, b.ID)
		testenv.Check(f.tb, err)
		return b.Pending() <= pending
	})
	return b
}

func (f *fixture) rows(b store.Batch) (rows []Row) {
	f.tb.Helper()
	for row, err := range f.Rows(f.tb.Context(), b) {
		testenv.Check(f.tb, err)
		rows = append(rows, row)
	}
	return rows
}

func (f *fixture) wantBooks(used, reserved int64, events ...string) {
	f.tb.Helper()
	c, err := f.db.Credits(f.tb.Context(), f.owner.ID, store.Month(time.Now()))
	if err != nil || c.Used != used || c.Reserved != reserved {
		f.tb.Errorf("credits = %+v, %v; want %d used and %d reserved", c, err, used, reserved)
	}
	deliveries, err := f.db.Deliveries(f.tb.Context(), f.owner.ID, store.Page{})
	var got []string
	for _, d := range deliveries {
		got = append(got, d.Event)
	}
	if err != nil || fmt.Sprint(got) != fmt.Sprint(events) {
		f.tb.Errorf("events = %v, %v; want %v", got, err, events)
	}
}

func numbered(format string, n int) []string {
	inputs := make([]string, n)
	for i := range inputs {
		inputs[i] = fmt.Sprintf(format, i)
	}
	return inputs
}

func TestRowsKeepTheirOrderAndOnlySuccessesAreCharged(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		f := newFixture(t, db)
		inputs := append([]string{"down.example", "bug.example", "down\x00\xff", "twice.example", "twice.example"},
			numbered("one-host.example/%d", 1100)...)
		b := f.create(f.owner.ID, inputs...)
		f.wantBooks(0, 1105)
		if row := f.rows(b)[0]; b.Status != store.BatchQueued || row.Status != store.RowPending || row.Categories == nil {
			t.Errorf("before work: %s, %+v", b.Status, row)
		}

		f.work()
		if b = f.await(b, 0); b.Status != store.BatchCompleted || b.Failed != 3 {
			t.Errorf("batch = %+v", b)
		}
		f.wantBooks(1102, 0, "batch.completed")
		rows := f.rows(b)
		if len(rows) != len(inputs) || rows[1].Error.Code != "internal_error" {
			t.Fatalf("%d rows, the second %+v", len(rows), rows[1])
		}
		for i, row := range rows {
			if row.Domain != inputs[i] || (i >= 3 && row.Categories[0].Name != inputs[i]) || (i < 3) != (row.Status == store.RowFailed) {
				t.Fatalf("row %d = %+v", i, row)
			}
		}
	})
}

func TestRowWorkedTwiceIsChargedOnce(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		f := newFixture(t, db)
		b := f.create(f.owner.ID, "a.example", "b.example")
		for _, number := range []int{0, 0, 1, 1} {
			_, err := f.workRow(t.Context(), b, store.BatchRow{Number: number})
			testenv.Check(t, err)
		}
		f.wantBooks(2, 0, "batch.completed")
	})
}

func TestCancelKeepsFinishedRowsAndRefundsTheRest(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		f := newFixture(t, db)
		stop := f.work()
		b := f.await(f.create(f.owner.ID, "a.example", "slow1.example", "slow2.example"), 2)
		if _, err := f.Cancel(t.Context(), storetest.Account(t, db, "other").ID, b.ID); !errors.Is(err, store.ErrNotFound) {
			t.Errorf("another account's cancel: %v", err)
		}
		for range 2 {
			b, err := f.Cancel(t.Context(), f.owner.ID, b.ID)
			if err != nil || b.Status != store.BatchFailed || b.ErrorCode != "cancelled" || b.Successful != 1 {
				t.Errorf("batch = %+v, %v", b, err)
			}
		}
		close(f.release) // these answers come too late to be charged
		stop()
		f.wantBooks(1, 0, "batch.failed")
		if rows := f.rows(b); rows[0].Status != store.RowOK || rows[2].Error.Code != "cancelled" {
			t.Errorf("rows = %+v", rows)
		}
	})
}

func TestShutdownFailsNoRow(t *testing.T) {
	t.Parallel()
	f := newFixture(t, storetest.SQLite(t))
	stop := f.work()
	b := f.create(f.owner.ID, "slow.example")
	testenv.Eventually(t, "the row is being fetched", func() bool { return f.waiting.Load() == 1 })
	stop()
	close(f.release)
	f.work()
	if b = f.await(b, 0); b.Successful != 1 {
		t.Errorf("batch = %+v", b)
	}
}

func TestOutageThatHasJustEndedFailsNoRow(t *testing.T) {
	t.Parallel()
	f := newFixture(t, storetest.SQLite(t))
	f.cfg.Categorize = func(context.Context, store.Batch, string) (Result, error) { return Result{}, driver.ErrBadConn }
	b := f.create(f.owner.ID, "a.example")
	if _, err := f.workRow(t.Context(), b, store.BatchRow{}); err == nil || f.rows(b)[0].Status != store.RowPending {
		t.Errorf("row = %+v, %v", f.rows(b)[0], err)
	}
}

func TestIdempotencyKeyMakesOneBatch(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		f := newFixture(t, db)
		req := Request{AccountID: f.owner.ID, Inputs: []string{"a.example", "b.example"}, IdempotencyKey: "k"}
		var repeats sync.WaitGroup
		ids := make([]string, 8)
		for i := range ids {
			repeats.Go(func() {
				b, err := f.Create(t.Context(), req)
				if ids[i] = b.ID; err != nil {
					t.Error(err)
				}
			})
		}
		repeats.Wait()
		if strings.Join(ids, "") != strings.Repeat(ids[0], len(ids)) {
			t.Errorf("ids = %v", ids)
		}
		req.Inputs = []string{"c.example"}
		if _, err := f.Create(t.Context(), req); !errors.Is(err, ErrKeyReused) {
			t.Errorf("another body: %v", err)
		}
		f.wantBooks(0, 2)
		req.AccountID = storetest.Account(t, db, "other").ID
		if b, err := f.Create(t.Context(), req); err != nil || b.ID == ids[0] {
			t.Errorf("another account: %+v, %v", b, err)
		}
	})
}

func TestBatchOverQuotaIsRefusedWhole(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		ctx, f := t.Context(), newFixture(t, db)
		testenv.Check(t, db.PutPlan(ctx, store.Plan{Name: account.DefaultPlan, MonthlyCredits: 3}))
		f.create(f.owner.ID, "a.example", "b.example")
		if _, err := f.Create(ctx, Request{AccountID: f.owner.ID, Inputs: []string{"c.example", "d.example"}}); !errors.Is(err, account.ErrQuota) {
			t.Errorf("err = %v", err)
		}
		f.wantBooks(0, 2)
	})
}

func TestListPagesNewestFirst(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		f := newFixture(t, db)
		var want, got []string
		for range 5 {
			want = append([]string{f.create(f.owner.ID, "a.example").ID}, want...)
			time.Sleep(2 * time.Millisecond)
		}
		for page := (store.Page{Limit: 2}); len(got) < len(want); page.After = got[len(got)-1] {
			batches, err := f.List(t.Context(), f.owner.ID, page)
			if err != nil || len(batches) == 0 || len(batches) > 2 {
				t.Fatalf("page of %d, %v", len(batches), err)
			}
			for _, b := range batches {
				got = append(got, b.ID)
			}
		}
		if fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}

func TestPruneExpiresAndThenDeletes(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		ctx, f := t.Context(), newFixture(t, db)
		b := f.create(f.owner.ID, "a.example")
		testenv.Check(t, f.Prune(ctx, time.Now()))
		f.wantBooks(0, 1)
		testenv.Check(t, f.Prune(ctx, time.Now().Add(Deadline+time.Hour)))
		if b = f.await(b, 0); b.ErrorCode != "expired" {
			t.Errorf("batch = %+v", b)
		}
		f.wantBooks(0, 0, "batch.failed")
		testenv.Check(t, f.Prune(ctx, time.Now().Add(Retention+time.Hour)))
		if rows, err := db.BatchRows(ctx, b.ID, 0, 1); len(rows) != 0 || err != nil {
			t.Errorf("rows = %v, %v", rows, err)
		}
	})
}

func TestSlowHostHoldsUpNoOtherRow(t *testing.T) {
	f := newFixture(t, storetest.SQLite(t))
	f.work()
	defer close(f.release)
	b := f.await(f.create(f.owner.ID, append(numbered("slow.example/%d", 600), numbered("site%d.example", 300)...)...), 600)
	if b.Successful != 300 || f.waiting.Load() > hostLanes {
		t.Errorf("%d rows done, %d requests open at the slow host", b.Successful, f.waiting.Load())
	}
}

func TestSmallBatchRunsWhileEveryWorkerWaits(t *testing.T) {
	f := newFixture(t, storetest.SQLite(t))
	f.work()
	defer close(f.release)
	large := f.create(f.owner.ID, numbered("slow%d.example", 600)...)
	testenv.Eventually(t, "every worker is busy", func() bool { return f.waiting.Load() == DefaultConcurrency })
	f.await(f.create(f.owner.ID, numbered("site%d.example", 50)...), 0)
	if large = f.await(large, 600); large.Pending() != 600 || large.Status != store.BatchRunning {
		t.Errorf("large batch = %+v", large)
	}
}

func TestLaterBatchOvertakesAnotherAccountsLargeOne(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		f := newFixture(t, db)
		f.cfg.Categorize = func(context.Context, store.Batch, string) (Result, error) {
			time.Sleep(500 * time.Millisecond)
			return Result{}, nil
		}
		f.work()
		large := f.await(f.create(f.owner.ID, numbered("site%d.example", 12_000)...), 11_999)
		f.await(f.create(storetest.Account(t, db, "other").ID, numbered("site%d.example", 200)...), 0)
		if large = f.await(large, large.Total); large.Pending() < large.Total/2 {
			t.Errorf("the small batch waited for %d rows of the large one", large.Successful)
		}
	})
}

// BenchmarkBookkeeping times all that a row costs besides its look-up: creation, jobs, results and credits.
func BenchmarkBookkeeping(b *testing.B) {
	for _, database := range []string{"sqlite", "postgres"} {
		for _, size := range []int{5000, MaxRows} {
			b.Run(fmt.Sprintf("%s/rows=%d", database, size), func(b *testing.B) {
				cfg := store.Config{Dir: b.TempDir()}
				if database == "postgres" {
					cfg.URL = testenv.Postgres(b)
				}
				f := newFixture(b, storetest.Open(b, cfg))
				f.work()
				var creating time.Duration
				for b.Loop() {
					began := time.Now()
					created := f.create(f.owner.ID, numbered("site%d.example", size)...)
					creating += time.Since(began)
					f.await(created, 0)
				}
				b.ReportMetric(float64(b.N*size)/b.Elapsed().Seconds(), "rows/s")
				b.ReportMetric(creating.Seconds()/float64(b.N), "s/create")
			})
		}
	}
}

package account

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"pgregory.net/rapid"

	"sitelens/internal/store"
	"sitelens/internal/store/storetest"
	"sitelens/internal/testenv"
)

func succeed() error { return nil }

func TestRacingNodesChargeEachAccountExactly(t *testing.T) {
	storetest.EachConfig(t, func(t *testing.T, cfg store.Config) {
		nodes := []*Service{newService(t, storetest.Open(t, cfg)), newService(t, storetest.Open(t, cfg))}
		var (
			keys    [3]string
			paid    [3]atomic.Int64
			callers sync.WaitGroup
		)
		for i := range keys {
			_, keys[i] = create(t, nodes[0], fmt.Sprint("account ", i), Settings{Credits: new(int64(300 + i))})
		}
		for i := range 300 {
			c := signIn(t, nodes[i%2], keys[i%3])
			callers.Go(func() {
				for {
					if err := c.Spend(t.Context(), Categorize, 1, succeed); err != nil {
						if !errors.Is(err, ErrQuota) {
							t.Error(err)
						}
						return
					}
					paid[i%3].Add(1)
				}
			})
		}
		callers.Wait()
		for i, key := range keys {
			if b := signIn(t, nodes[0], key).Balance(t.Context()); paid[i].Load() != int64(300+i) || b.Used != b.Total {
				t.Errorf("account %d: %d successes, balance %+v", i, paid[i].Load(), b)
			}
		}
	})
}

func TestBooksMatchAModel(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		ctx, s := t.Context(), newService(t, db)
		failure := errors.New("site is down")
		testenv.Property(t, func(rt *rapid.T) {
			left := rapid.Int64Range(0, 12).Draw(rt, "credits")
			a, key := create(t, s, store.NewID("name"), Settings{Credits: new(left)})
			want := store.Usage{Day: store.Day(time.Now()), Endpoint: "categorize"}
			for _, cost := range rapid.SliceOfN(rapid.SampledFrom([]int{1, 2, 4}), 0, 6).Draw(rt, "costs") {
				outcome := rapid.SampledFrom([]error{nil, nil, failure}).Draw(rt, "outcome")
				expected := outcome
				if int64(cost) > left {
					expected = ErrQuota
				} else if outcome == nil {
					left -= int64(cost)
					want.Calls, want.Credits = want.Calls+1, want.Credits+int64(cost)
				}
				c := signIn(t, s, key)
				err := c.Spend(ctx, Categorize, cost, func() error { return outcome })
				if got := c.Balance(ctx).Remaining(); !errors.Is(err, expected) || got != left {
					rt.Fatalf("got %v with %d left, want %v with %d", err, got, expected, left)
				}
			}
			usage, err := s.Usage(ctx, a.ID, time.Now(), time.Now())
			if err != nil || (want.Calls > 0 && !reflect.DeepEqual(usage, []store.Usage{want})) || (want.Calls == 0 && len(usage) > 0) {
				rt.Fatalf("usage = %v, %v; want %v", usage, err, want)
			}
		})
	})
}

func TestCallerWhoLeftIsNotCharged(t *testing.T) {
	s := newService(t, storetest.SQLite(t))
	_, key := create(t, s, "acme", Settings{})
	ctx, leave := context.WithCancel(t.Context())
	err := signIn(t, s, key).Spend(ctx, Categorize, 1, func() error { leave(); return nil })
	if used := signIn(t, s, key).Balance(t.Context()).Used; err == nil || used != 0 {
		t.Errorf("err %v, used %d", err, used)
	}
}

func TestQuotaEventsFireOnceAMonthOnSettledUse(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		ctx, s := t.Context(), newService(t, db)
		a, _ := create(t, s, "acme", Settings{Credits: new(int64(10))})
		a.WebhookURL = "https://hooks.example/"
		testenv.Check(t, db.Write(ctx, func(tx *store.Tx) error { return tx.UpdateAccount(ctx, a) }))
		// 23:30 on 31 January in UTC, though February where this clock hangs.
		january := time.Date(2025, 2, 1, 1, 30, 0, 0, time.FixedZone("", 2*3600))
		february := january.Add(time.Hour)

		for i, step := range []struct {
			at                   time.Time
			reserve, settle      int64
			warnings, exhaustion int
		}{
			{january, 10, 0, 0, 0},
			{january, 0, 7, 0, 0},
			{january, 0, 1, 1, 0},
			{february, 8, 8, 2, 0},
			{january, 0, 1, 2, 0},
			{january, 0, 1, 2, 1},
		} {
			testenv.Check(t, db.Write(ctx, func(tx *store.Tx) error {
				ledger, err := OpenLedger(ctx, tx, a.ID, step.at)
				if err != nil {
					return err
				}
				err = ledger.Reserve(step.reserve)
				ledger.Settle(Batch, step.settle, step.settle)
				return errors.Join(err, ledger.Save(ctx))
			}))
			deliveries, err := db.Deliveries(ctx, a.ID, store.Page{})
			testenv.Check(t, err)
			count := map[string]int{}
			for _, d := range deliveries {
				count[d.Event]++
			}
			if count["quota.warning"] != step.warnings || count["quota.exceeded"] != step.exhaustion {
				t.Fatalf("step %d: %v", i, count)
			}
		}
	})
}

// BenchmarkSpend shows what sharing commits is worth: each charge is on disk before it returns.
func BenchmarkSpend(b *testing.B) {
	for _, database := range []string{"sqlite", "postgres"} {
		for _, callers := range []int{1, 50} {
			b.Run(fmt.Sprintf("%s/callers=%d", database, callers), func(b *testing.B) {
				cfg := store.Config{Dir: b.TempDir()}
				if database == "postgres" {
					cfg.URL = testenv.Postgres(b)
				}
				s := newService(b, storetest.Open(b, cfg))
				_, key := create(b, s, "acme", Settings{Plan: new(OperatorID)})
				var (
					started atomic.Int64
					group   sync.WaitGroup
				)
				b.ResetTimer()
				for range callers {
					group.Go(func() {
						for started.Add(1) <= int64(b.N) {
							c, err := s.Authenticate(b.Context(), key)
							if err == nil {
								err = c.Spend(b.Context(), Categorize, 1, succeed)
							}
							if err != nil {
								b.Error(err)
							}
						}
					})
				}
				group.Wait()
				b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "charges/s")
			})
		}
	}
}

// One commit books many accounts' charges, so a deleted account must not fail it.
func TestDeletingAnAccountFailsOnlyItsOwnCalls(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		ctx := t.Context()
		s, err := New(ctx, db, Config{})
		testenv.Check(t, err)
		kept := storetest.Account(t, db, "kept")
		for range 10 {
			doomed := storetest.Account(t, db, "doomed")
			var calls sync.WaitGroup
			for _, id := range []string{kept.ID, doomed.ID, kept.ID, doomed.ID} {
				caller, err := s.CallerFor(ctx, id)
				testenv.Check(t, err)
				calls.Go(func() {
					for range 10 {
						err := caller.Spend(ctx, Categorize, 1, func() error { return nil })
						if err != nil && (id == kept.ID || !errors.Is(err, ErrInvalidKey)) {
							t.Errorf("%s: %v", caller.Account.Name, err)
						}
					}
				})
			}
			testenv.Check(t, s.Delete(ctx, doomed.ID))
			calls.Wait()
		}
		if b, err := s.Balance(ctx, kept.ID); b.Used != 200 {
			t.Errorf("the other account used %d, %v", b.Used, err)
		}
	})
}

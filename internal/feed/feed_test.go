package feed

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/net/dns/dnsmessage"

	"sitelens/internal/egress"
	"sitelens/internal/sources/sourcestest"
	"sitelens/internal/store"
	"sitelens/internal/store/storetest"
	"sitelens/internal/testenv"
	"sitelens/internal/threatlist"
)

func newFeed(t *testing.T, db *store.DB, resolver *testenv.Resolver, rate int) *Feed {
	network, err := egress.New(egress.Config{Offline: true, Resolver: resolver.Addr})
	testenv.Check(t, err)
	m := sourcestest.On(t, db, nil)
	open := func(context.Context) (*store.DB, error) { return db, nil }
	return New(Config{Sources: m, Store: open, Lists: threatlist.Register(m), Resolver: network.Resolver(), Rate: rate})
}

// names returns the first labels of the feed's names.
func names(t *testing.T, f *Feed) string {
	edition, err := f.Current(t.Context())
	if errors.Is(err, ErrNotBuilt) {
		return "not built"
	}
	testenv.Check(t, err)
	var csv strings.Builder
	testenv.Check(t, edition.WriteCSV(&csv))
	return strings.NewReplacer("domain,category,dns_status\n", "", ".example,phishing/malware,resolves\n", "").Replace(csv.String())
}

func resolveAll(string) dnsmessage.RCode { return dnsmessage.RCodeSuccess }

func TestDNSTrouble(t *testing.T) {
	type codes map[byte]dnsmessage.RCode // by a name's first letter
	const gone, failing = dnsmessage.RCodeNameError, dnsmessage.RCodeServerFailure
	db := storetest.SQLite(t)
	var f *Feed
	rebuild := func(t *testing.T, want string, wantErr error) {
		if _, err := f.Rebuild(t.Context(), nil); !errors.Is(err, wantErr) || names(t, f) != want {
			t.Fatalf("the feed is %q, with %v", names(t, f), err)
		}
	}
	for _, step := range []struct {
		name   string
		rcodes codes
		want   string
		err    error
	}{
		{"no answers yet", codes{'a': failing, 'b': failing, 'c': failing, 'd': failing}, "not built", errOutage},
		{"first build", codes{'d': gone}, "abc", nil},
		{"one gone, two failing", codes{'a': gone, 'b': failing, 'd': failing}, "bc", nil},
		{"all denied", codes{'a': gone, 'b': gone, 'c': gone, 'd': gone}, "bc", errEmpty},
	} {
		t.Run(step.name, func(t *testing.T) {
			f = newFeed(t, db, testenv.NewResolver(t, func(name string) dnsmessage.RCode { return step.rcodes[name[0]] }), 0)
			sourcestest.Import(t, f.cfg.Sources, "phishing", "a.example\nb.example\nc.example\nd.example\n")
			rebuild(t, step.want, step.err)
		})
	}
	rebuild(t, "bc", errOutage) // the last resolver stopped with its subtest
}

func manyNames(n int) string {
	var list strings.Builder
	for i := range n {
		fmt.Fprintf(&list, "n%d.example\n", i)
	}
	return list.String()
}

func TestOutageEndsARebuildEarly(t *testing.T) {
	resolver := testenv.NewResolver(t, func(string) dnsmessage.RCode { return dnsmessage.RCodeRefused })
	f := newFeed(t, storetest.SQLite(t), resolver, 1e6)
	sourcestest.Import(t, f.cfg.Sources, "phishing", manyNames(20*outageAfter))
	if _, err := f.Rebuild(t.Context(), nil); !errors.Is(err, errOutage) || resolver.Queries.Load() > 10*outageAfter {
		t.Errorf("%d queries, %v", resolver.Queries.Load(), err)
	}
}

func TestChangedLongListCostsOnlyItsNewNames(t *testing.T) {
	resolver := testenv.NewResolver(t, resolveAll)
	f := newFeed(t, storetest.SQLite(t), resolver, 0)
	for _, n := range []int{30, 31} {
		sourcestest.Import(t, f.cfg.Sources, "phishing", manyNames(n))
		lists, err := f.cfg.Lists.Installed(t.Context())
		testenv.Check(t, err)
		testenv.Check(t, f.rebuildIfDue(t.Context(), lists))
		f.cfg.Rate = 1 // makes the list a long one
	}
	if n := resolver.Queries.Load(); n != 31 || strings.Count(names(t, f), "n") != 31 {
		t.Errorf("%d queries give %s", n, names(t, f))
	}
}

func TestRateIsBounded(t *testing.T) {
	f := newFeed(t, storetest.SQLite(t), testenv.NewResolver(t, resolveAll), 100)
	sourcestest.Import(t, f.cfg.Sources, "phishing", manyNames(32))
	start := time.Now()
	if summary, err := f.Rebuild(t.Context(), nil); err != nil || summary.Resolving != 32 || time.Since(start) < 290*time.Millisecond {
		t.Errorf("%+v after %v, %v", summary, time.Since(start), err)
	}
}

func TestStaleAfterHalfPastFour(t *testing.T) {
	at := func(day, hour, minute int) time.Time { return time.Date(2026, 3, day, hour, minute, 0, 0, time.UTC) }
	edition := &Edition{CheckedAt: at(1, 4, 30)}
	for now, want := range map[time.Time]bool{
		at(1, 4, 31): false, at(2, 4, 29): false, at(2, 4, 30): true, at(9, 0, 0): true,
		at(2, 4, 29).In(time.FixedZone("east", 9*3600)): false,
	} {
		if edition.stale(now) != want {
			t.Errorf("at %v stale is not %v", now, want)
		}
	}
}

func TestNodesShareOneRebuild(t *testing.T) {
	storetest.EachConfig(t, func(t *testing.T, cfg store.Config) {
		resolver := testenv.NewResolver(t, resolveAll)
		db := storetest.Open(t, cfg)
		one, other := newFeed(t, db, resolver, 0), newFeed(t, storetest.Open(t, cfg), resolver, 0)
		sourcestest.Import(t, one.cfg.Sources, "phishing", "a.example\nb.example\n")
		lists, err := one.cfg.Lists.Installed(t.Context())
		testenv.Check(t, err)
		stale := &Edition{CheckedAt: time.Now().Add(-25 * time.Hour), Lists: versionsOf(lists)}
		testenv.Check(t, one.publish(t.Context(), db, stale, nil, 0))

		ctx, cancel := context.WithCancel(t.Context())
		var running sync.WaitGroup
		defer running.Wait()
		defer cancel()
		running.Go(func() { one.Run(ctx) })
		running.Go(func() { other.Run(ctx) })
		testenv.Eventually(t, "the stale feed is rebuilt", func() bool { return names(t, one)+names(t, other) == "abab" })
		sourcestest.Import(t, one.cfg.Sources, "phishing", "b.example\nc.example\n")
		testenv.Eventually(t, "the feed follows the list", func() bool { return names(t, one)+names(t, other) == "bcbc" })
		if n := resolver.Queries.Load(); n != 4 {
			t.Errorf("%d queries for two rebuilds of two names", n)
		}
	})
}

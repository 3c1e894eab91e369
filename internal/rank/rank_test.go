package rank

import (
	"slices"
	"strings"
	"testing"
	"time"

	"sitelens/internal/sortedlines"
	"sitelens/internal/sources"
	"sitelens/internal/sources/sourcestest"
	"sitelens/internal/testenv"
)

func install(t *testing.T, copies ...string) (*List, sources.Outcome) {
	t.Helper()
	m := sourcestest.Manager(t)
	h := sources.Register(m, Source())
	var outcome sources.Outcome
	for _, contents := range copies {
		outcome = sourcestest.Import(t, m, "rank", contents)
	}
	c, err := h.Get(t.Context())
	testenv.Check(t, err)
	return c.Value, outcome
}

func TestFormats(t *testing.T) {
	for contents, kind := range map[string]string{
		"GlobalRank,TldRank,Domain,TLD,RefSubNets,RefIPs,IDN_Domain\n1,1,a.example,example,9,9,a.example\n1000,2,xn--bcher-kva.example,example,8,8,bücher.example\n": Majestic,
		"1,a.example\r\n1000,bücher.example\r\n":                                          Tranco,
		"\uFEFF1;A.example\n\n1000;BÜCHER.example.\n":                                     Tranco,
		"Top sites\n\n,1.0,a.example\n,\"1,000\",bücher.example\n":                        Tranco,
		"Top sites\nRank\tDomain\n1\ta.example\n1000\tbücher.example":                     Tranco,
		"origin,rank\nhttps://www.bücher.example,1000\nhttp://bücher.example:8080,5000\n": CrUX,
	} {
		list, outcome := install(t, contents)
		got, _ := list.Lookup("www.xn--bcher-kva.example")
		if _, inherited := list.Lookup("sub.a.example"); got.Rank != 1000 || got.Earlier != 0 || list.Kind != kind || inherited || outcome.Rejected > 0 {
			t.Errorf("%q: %+v of %s, %+v", contents, got, list.Kind, outcome)
		}
	}
}

func TestBadLinesAreNumbered(t *testing.T) {
	_, outcome := install(t, "1,a.example\nsecond,b.example\n3,not a host\n")
	if len(outcome.Problems) != 2 || !strings.Contains(outcome.Problems[0], "line 2:") || !strings.Contains(outcome.Problems[1], "line 3:") {
		t.Errorf("%+v", outcome)
	}
}

func TestEarlierRanks(t *testing.T) {
	first, second := "1,a.example\n50,b.example\n", "1,a.example\n20,b.example\n30,c.example\n"
	if list, outcome := install(t, first, first); outcome.Changed || !list.EarlierAt.IsZero() {
		t.Error("the same copy twice makes a trend")
	}
	list, _ := install(t, first, second)
	b, _ := list.Lookup("b.example")
	if c, _ := list.Lookup("c.example"); b.Rank != 20 || b.Earlier != 50 || c.Earlier != 0 || list.EarlierAt.IsZero() {
		t.Errorf("b is %+v and c %+v", b, c)
	}
	if list, _ := install(t, first, "origin,rank\nhttps://b.example,1000\n"); !list.EarlierAt.IsZero() {
		t.Error("two publishers' ranks are compared")
	}
}

// A site whose rank is the number of the week shows how old its earlier rank is.
func TestEarlierRanksStayOneToTwoMonthsOld(t *testing.T) {
	const week = 7 * 24 * time.Hour
	previous, start := &List{}, time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	for n := 1; n <= 40; n++ {
		now := start.Add(time.Duration(n) * week)
		next := &List{}
		next.rows, _ = sortedlines.Build([]sortedlines.Row{{Key: "a.example", Value: padded(n)}})
		data, _, err := next.after(previous, &sources.Input{Now: now, PreviousAt: now.Add(-week)})
		testenv.Check(t, err)
		previous, err = load(data)
		testenv.Check(t, err)
		got, _ := previous.Lookup("a.example")
		if n > 5 && (!slices.Contains([]int{5, 6, 7, 8}, n-got.Earlier) || !previous.EarlierAt.Equal(start.Add(time.Duration(got.Earlier)*week))) {
			t.Fatalf("week %d: %+v from %v", n, got, previous.EarlierAt)
		}
	}
}

func TestPublishedSample(t *testing.T) {
	m := sourcestest.Manager(t)
	sources.Register(m, Source())
	outcome, err := m.Import(t.Context(), "rank", testenv.Shared(t, "reference", "rank", "tranco-top-10k.sample.csv"))
	if err != nil || outcome.Entries < 9990 || outcome.Rejected > 0 {
		t.Errorf("%+v, %v", outcome, err)
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{"1,a.example\n2,www.b.example\n", "Top\n;1.0;a.example\n", "origin,rank\nhttps://a.example,\"1,000\"\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, file string) {
		in := &sources.Input{}
		rows, _, err := read(in, strings.NewReader(file), nil)
		if err != nil {
			return
		}
		var list List
		list.rows, _ = sortedlines.Build(slices.Clone(rows))
		data, _, err := list.after(&List{}, in)
		testenv.Check(t, err)
		stored, err := load(data)
		testenv.Check(t, err)
		for _, row := range rows {
			if entry, ok := stored.Lookup("www." + row.Key); !ok || entry.Rank < 1 || padded(entry.Rank) > row.Value {
				t.Errorf("%q came back as %+v", row, entry)
			}
		}
	})
}

package sortedlines

import (
	"maps"
	"testing"

	"pgregory.net/rapid"

	"sitelens/internal/testenv"
)

func TestTableIsAMap(t *testing.T) {
	word := rapid.StringMatching(`[ab.é-]{0,4}`)
	testenv.Property(t, func(t *rapid.T) {
		var rows []Row
		want := map[string]string{}
		for range rapid.IntRange(0, 40).Draw(t, "rows") {
			row := Row{word.Draw(t, "key"), word.Draw(t, "value") + "\tx"}
			if old, ok := want[row.Key]; !ok || row.Value < old {
				want[row.Key] = row.Value
			}
			rows = append(rows, row)
		}
		table, n := Build(rows)
		if got := maps.Collect(table.All()); n != len(want) || !maps.Equal(got, want) {
			t.Fatalf("%d keys %q, want %q", n, got, want)
		}
		for _, key := range rapid.SliceOfN(word, 20, 20).Draw(t, "keys") {
			value, present := want[key]
			if got, ok := table.Get(key); got != value || ok != present {
				t.Fatalf("Get(%q) = %q, %v in %q", key, got, ok, table)
			}
		}
	})
}

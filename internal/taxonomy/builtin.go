package taxonomy

import (
	"embed"
	"iter"
	"maps"
	"strings"
	"sync"
)

//go:generate go run ./gen

// Filtering categories that other packages assign by rule.
const (
	Adult    = "Adult"
	Parked   = "Parked / For-Sale Domains"
	Phishing = "Phishing / Suspicious"
)

// AdultTopicID is IAB v3's Sensitive Topics > Adult & Explicit Sexual Content.
const AdultTopicID = "Rm3SiT"

//go:embed tables/*.tsv
var tables embed.FS

var (
	iabV3     = builtin("iab-v3.tsv")
	iabV2     = builtin("iab-v2.tsv")
	filtering = builtin("filtering.tsv")

	counterparts = sync.OnceValue(func() map[string]string { return maps.Collect(rows("crosswalk.tsv")) })
)

// IABv3 returns the 703 categories of IAB Content Taxonomy 3.0.
func IABv3() *Tree { return iabV3() }

// IABv2 returns the 698 topics of IAB Content Taxonomy 2.2.
func IABv2() *Tree { return iabV2() }

// Filtering returns the 44 web-filtering categories, a flat list with Adult first.
func Filtering() *Tree { return filtering() }

// Counterpart returns the id in the other IAB version that is nearest to an id which only one
// version has. It is empty if nothing is near.
func Counterpart(id string) string { return counterparts()[id] }

func builtin(name string) func() *Tree {
	return sync.OnceValue(func() *Tree {
		tree := NewTree(0)
		for path, id := range rows(name) {
			if err := tree.Add(id, path); err != nil {
				panic(err)
			}
		}
		return tree
	})
}

// rows yields the two columns of a table. The tables are part of the program, so a fault in one is a bug.
func rows(name string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		table, err := tables.ReadFile("tables/" + name)
		if err != nil {
			panic(err)
		}
		for line := range strings.Lines(string(table)) {
			if left, right, isRow := strings.Cut(strings.TrimSpace(line), "\t"); isRow && !yield(left, right) {
				return
			}
		}
	}
}

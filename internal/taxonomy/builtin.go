package taxonomy

import (
	"embed"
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

//go:embed tables/*.tsv
var tables embed.FS

var (
	iabV3     = builtin("iab-v3.tsv")
	iabV2     = builtin("iab-v2.tsv")
	filtering = builtin("filtering.tsv")
)

// IABv3 returns the 703 categories of IAB Content Taxonomy 3.0.
func IABv3() *Tree { return iabV3() }

// IABv2 returns the 698 topics of IAB Content Taxonomy 2.2.
func IABv2() *Tree { return iabV2() }

// Filtering returns the 44 web-filtering categories, a flat list with Adult first.
func Filtering() *Tree { return filtering() }

// builtin reads a table of "path, tab, id" lines on first use. The tables are part of
// the program, so a fault in one is a bug.
func builtin(name string) func() *Tree {
	return sync.OnceValue(func() *Tree {
		table, err := tables.ReadFile("tables/" + name)
		if err != nil {
			panic(err)
		}
		tree := NewTree()
		for line := range strings.Lines(string(table)) {
			if path, id, isRow := strings.Cut(strings.TrimSpace(line), "\t"); isRow {
				if err := tree.Add(id, path); err != nil {
					panic(err)
				}
			}
		}
		return tree
	})
}

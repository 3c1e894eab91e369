// Package persona holds model-written buyer personas, each tied to an IAB v3 category.
package persona

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
)

// Persona is a kind of reader or buyer.
type Persona struct {
	IAB  string // id of the IAB v3 category whose pages draw this person
	Name string // unique in the table
	// Reason says what the person wants from such a page. It is a verb phrase
	// without a subject or full stop: "compares gravel bikes and plans multi-day routes".
	Reason string
}

// All returns every persona, grouped by category. Callers must not change the slice.
func All() []Persona { return builtin().all }

// For returns the personas of exactly this IAB v3 category, the most typical
// first, without those of its parents or children. Callers must not change the slice.
func For(iabID string) []Persona { return slices.Clip(builtin().byCategory[iabID]) }

//go:embed personas.tsv
var rows string

var builtin = sync.OnceValue(load)

type index struct {
	all        []Persona
	byCategory map[string][]Persona
}

func load() index {
	t := index{byCategory: map[string][]Persona{}}
	for line := range strings.Lines(rows) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		var p Persona
		p.IAB, line, _ = strings.Cut(line, "\t")
		p.Name, p.Reason, _ = strings.Cut(line, "\t")
		t.all = append(t.all, p)
		t.byCategory[p.IAB] = append(t.byCategory[p.IAB], p)
	}
	return t
}

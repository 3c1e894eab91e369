package offline

import (
	"slices"
	"strings"

	"sitelens/internal/domaindb"
	"sitelens/internal/lookup"
	"sitelens/internal/taxonomy"
)

// selection is the categories that an export takes. The zero value takes every domain.
type selection struct{ filtering, v3 []string }

// choose resolves web-filtering categories, by name or id, and IAB v3 ones,
// which include those below them. Its error is a *lookup.Failure.
func (v View) choose(filtering, iab []string) (s selection, err error) {
	if s.filtering, err = v.resolve(taxonomy.Filtering(), filtering); err == nil {
		s.v3, err = v.resolve(taxonomy.IABv3(), iab)
	}
	return s, err
}

func (v View) resolve(tree *taxonomy.Tree, refs []string) (paths []string, _ error) {
	for _, ref := range refs {
		node, err := tree.Find(ref)
		if err != nil && tree == taxonomy.Filtering() { // an imported file may have names of its own
			if i := slices.IndexFunc(v.DB.Terms(), func(term string) bool { return strings.EqualFold(term, ref) }); i > 0 && v.isFiltering(v.DB.Terms()[i]) {
				node.Path, err = v.DB.Terms()[i], nil
			}
		}
		if err != nil {
			return nil, lookup.Invalid("%v", err)
		}
		paths = append(paths, node.Path)
	}
	return paths, nil
}

// isFiltering tells a name that is used as a filtering category from other terms, which would give an empty list.
func (v View) isFiltering(name string) bool {
	for r, err := range v.DB.All() {
		if err == nil && (selection{filtering: []string{name}}).takes(r) {
			return true
		}
	}
	return false
}

func (s selection) everything() bool { return len(s.filtering)+len(s.v3) == 0 }

func (s selection) takes(r domaindb.Record) bool {
	for _, label := range r.Filtering {
		if slices.Contains(s.filtering, label.Name) {
			return true
		}
	}
	for _, label := range r.V3 {
		if slices.ContainsFunc(s.v3, taxonomy.Node{Path: label.Name}.Within) {
			return true
		}
	}
	return s.everything()
}

package offline

import (
	"iter"
	"slices"
	"strings"

	"sitelens/internal/domaindb"
	"sitelens/internal/lookup"
	"sitelens/internal/override"
	"sitelens/internal/taxonomy"
	"sitelens/internal/threatlist"
	"sitelens/internal/weburl"
)

// View is the database as the install's overrides and threat lists correct it.
type View struct {
	DB        *domaindb.DB
	Overrides *override.Set
	threats   []threatlist.Installed
}

// Lookup finds a normalized host. It does not look at the records of the domains above it.
func (v View) Lookup(host string) (domaindb.Record, bool, error) {
	r, found, err := v.DB.Lookup(host)
	if err != nil || (!found && len(v.Overrides.Covering(host, "/")) == 0 && !v.listed(host)) {
		return r, false, err
	}
	if !found {
		r = domaindb.Record{Domain: weburl.Site(host), Profile: new(domaindb.Profile)}
	}
	return v.corrected(r), true, nil
}

// Peers returns the leading domains of an IAB v3 path, without those that are
// dangerous or that an override moved elsewhere.
func (v View) Peers(path string) []string {
	return slices.DeleteFunc(v.DB.Leaders(path), func(domain string) bool {
		r, found, _ := v.Lookup(domain)
		return !found || isThreat(r) || !Selection{v3: []string{path}}.takes(r)
	})
}

func (v View) listed(host string) bool {
	return slices.ContainsFunc(v.threats, func(list threatlist.Installed) bool {
		_, found := list.Value.Find(threatlist.Place{Host: host})
		return found
	})
}

func (v View) corrected(r domaindb.Record) domaindb.Record {
	if !isThreat(r) && v.listed(r.Domain) {
		p := *r.Profile
		p.Filtering = append([]domaindb.Label{{Name: taxonomy.Phishing}}, p.Filtering...)
		r.Profile = &p
	}
	for _, rule := range slices.Backward(v.Overrides.Covering(r.Domain, "/")) {
		p := *r.Profile
		if len(rule.IAB) > 0 {
			p.V3, p.V2 = certain(rule.IAB), certain(taxonomy.InV2(rule.IAB...))
		}
		if len(rule.Filtering) > 0 {
			threat := slices.DeleteFunc(slices.Clone(p.Filtering), func(l domaindb.Label) bool { return l.Name != taxonomy.Phishing })
			p.Filtering = append(threat, certain(rule.Filtering)...)
		}
		r.Profile = &p
	}
	return r
}

func certain(nodes []taxonomy.Node) []domaindb.Label {
	labels := make([]domaindb.Label, len(nodes))
	for i, node := range nodes {
		labels[i] = domaindb.Label{Name: node.Path, Confidence: 1}
	}
	return labels
}

// all is DB.All, corrected, and with the domains that only an override names.
func (v View) all() iter.Seq2[domaindb.Record, error] {
	var named []string
	for _, rule := range v.Overrides.Rules {
		if name, err := domaindb.Name(rule.Pattern); err == nil && rule.Scope != override.Path {
			named = append(named, name)
		}
	}
	slices.SortFunc(named, domaindb.Compare)
	return func(yield func(domaindb.Record, error) bool) {
		rest := slices.Compact(slices.Clone(named))
		catchUp := func(to string) bool {
			for ; len(rest) > 0 && (to == "" || domaindb.Compare(rest[0], to) <= 0); rest = rest[1:] {
				if rest[0] != to && !yield(v.corrected(domaindb.Record{Domain: rest[0], Profile: new(domaindb.Profile)}), nil) {
					return false
				}
			}
			return true
		}
		for r, err := range v.DB.All() {
			if err != nil {
				yield(r, err)
				return
			}
			if !catchUp(r.Domain) || !yield(v.corrected(r), nil) {
				return
			}
		}
		catchUp("")
	}
}

// Selection is the categories that an export takes. The zero value takes every domain.
type Selection struct{ filtering, v3 []string }

// Select resolves web-filtering categories, by name or id, and IAB v3 ones,
// which include those below them. Its error is a *lookup.Failure.
func (v View) Select(filtering, iab []string) (s Selection, err error) {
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
		if err == nil && (Selection{filtering: []string{name}}).takes(r) {
			return true
		}
	}
	return false
}

func (s Selection) everything() bool { return len(s.filtering)+len(s.v3) == 0 }

func (s Selection) takes(r domaindb.Record) bool {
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

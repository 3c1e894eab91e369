package offline

import (
	"iter"
	"slices"
	"strings"

	"sitelens/internal/domaindb"
	"sitelens/internal/override"
	"sitelens/internal/sharedhost"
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

// Nearest is Lookup that falls back on the nearest domain above, unless that is a hosting service.
func (v View) Nearest(host string) (r domaindb.Record, found bool, err error) {
	for name := range weburl.Parents(host) {
		if name != host && (!strings.Contains(name, ".") || sharedhost.Is(name)) {
			break
		}
		if r, found, err = v.Lookup(name); found || err != nil {
			break
		}
	}
	return r, found, err
}

// Peers returns the leading domains of an IAB v3 path, without those that are
// dangerous or that an override moved elsewhere.
func (v View) Peers(path string) []string {
	return slices.DeleteFunc(v.DB.Leaders(path), func(domain string) bool {
		r, found, _ := v.Lookup(domain)
		return !found || isThreat(r) || !selection{v3: []string{path}}.takes(r)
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

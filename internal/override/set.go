package override

import (
	"cmp"
	"slices"
	"strings"

	"sitelens/internal/store"
	"sitelens/internal/weburl"
)

// Set is one account's rules at one moment. It is shared: read it only.
type Set struct {
	// Rules are in the order of their patterns.
	Rules []Rule
	// Revision is the time of the last change in Unix milliseconds, or 0.
	Revision int64

	byPlace map[spot]*Rule
}

type spot struct {
	scope   Scope
	pattern string
}

func newSet(rows []store.Override, revision int64) *Set {
	s := &Set{Rules: make([]Rule, len(rows)), Revision: revision, byPlace: make(map[spot]*Rule, len(rows))}
	slices.SortFunc(rows, func(a, b store.Override) int {
		return cmp.Or(cmp.Compare(a.Pattern, b.Pattern), cmp.Compare(a.Scope, b.Scope))
	})
	for i, row := range rows {
		s.Rules[i] = ruleOf(row)
		s.byPlace[spot{s.Rules[i].Scope, row.Pattern}] = &s.Rules[i]
	}
	return s
}

// Covering returns the rules that cover a normalized host and a decoded path, the narrowest first.
func (s *Set) Covering(host, path string) []*Rule {
	if len(s.Rules) == 0 {
		return nil
	}
	var rules []*Rule
	try := func(scope Scope, pattern string) {
		if rule := s.byPlace[spot{scope, pattern}]; rule != nil {
			rules = append(rules, rule)
		}
	}
	host = hostOf(host)
	address := host + folderOf(path)
	for end := min(len(address), len(host)+maxPathBytes); end > len(host)+1; end-- {
		if strings.HasSuffix(address[:end], "/") {
			try(Path, address[:end])
		}
	}
	try(Host, host)
	for name := range weburl.Parents(host) {
		try(Domain, name)
	}
	return rules
}

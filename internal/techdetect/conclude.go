package techdetect

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

const (
	weakConfidence = 50  // the most that weak signs give, however many there are
	maxExcerpt     = 120 // bytes
)

// A sign is one rule's match.
type sign struct {
	version         string
	source, excerpt string
	weak            bool // it is about another site, or about what is merely allowed or expected
}

// note keeps a rule's best sign.
func (r *detection) note(rule *rule, s sign) {
	old, ok := r.signs[rule]
	if !ok || old.weak && !s.weak || old.weak == s.weak && betterVersion(s.version, old.version) {
		r.signs[rule] = s
	}
}

// betterVersion prefers the more exact version, then the later in text order so that answers are stable.
func betterVersion(a, b string) bool { return len(a) > len(b) || len(a) == len(b) && a > b }

func (s sign) evidence() string {
	excerpt, _, _ := strings.Cut(s.excerpt, "?") // a query may hold a token
	if excerpt = strings.Join(strings.Fields(excerpt[:min(len(excerpt), maxExcerpt)]), " "); excerpt == "" {
		return s.source
	}
	return strings.ToValidUTF8(s.source+": "+excerpt, "")
}

// A finding is the case for one technology.
type finding struct {
	sure, weak int // summed confidences
	strongest  int // of one sign
	version    string
	evidence   string
}

func (f *finding) confidence() int {
	return min(fullConfidence, max(f.sure, min(f.weak, weakConfidence)))
}

type findings map[int32]*finding

func (fs findings) of(id int32) *finding {
	if fs[id] == nil {
		fs[id] = new(finding)
	}
	return fs[id]
}

func (r *detection) conclude(onRoot bool) []Technology {
	direct := r.addUpSigns()
	// What one technology requires may itself be implied by another, so they are admitted in rounds.
	found := findings{}
	for admitted := true; admitted; {
		admitted = false
		for _, id := range slices.Sorted(maps.Keys(direct)) {
			if r.hasRequirements(id, found) {
				r.admit(found, id, direct[id])
				delete(direct, id)
				admitted = true
			}
		}
	}
	for _, id := range slices.Sorted(maps.Keys(found)) {
		if f := found[id]; f != nil && f.confidence() == fullConfidence {
			for _, excluded := range r.techs[id].excludes {
				delete(found, excluded)
			}
		}
	}
	all := make([]Technology, 0, len(found))
	for id, f := range found {
		t := r.techs[id].record
		t.Confidence, t.Evidence, t.RootPath = f.confidence(), f.evidence, onRoot
		if f.version != "" {
			t.Version = &f.version
		}
		all = append(all, t)
	}
	slices.SortFunc(all, func(a, b Technology) int { return cmp.Or(b.Confidence-a.Confidence, strings.Compare(a.Name, b.Name)) })
	return all
}

func (r *detection) addUpSigns() findings {
	direct := findings{}
	for rule, s := range r.signs {
		f, strength := direct.of(rule.tech), rule.confidence
		if s.weak {
			f.weak += rule.confidence
			strength = min(strength, weakConfidence)
		} else {
			f.sure += rule.confidence
		}
		if betterVersion(s.version, f.version) && !s.weak {
			f.version = s.version
		}
		if evidence := s.evidence(); strength > f.strongest || strength == f.strongest && evidence > f.evidence {
			f.strongest, f.evidence = strength, evidence
		}
	}
	maps.DeleteFunc(direct, func(_ int32, f *finding) bool { return f.confidence() == 0 })
	return direct
}

func (r *detection) hasRequirements(id int32, found findings) bool {
	t := &r.techs[id]
	if t.requires == nil && t.requiresCategory == nil {
		return true
	}
	for other := range found {
		if slices.Contains(t.requires, other) || r.techs[other].isIn(t.requiresCategory...) {
			return true
		}
	}
	return false
}

// admit records a finding and all that it implies, none of it surer than its source.
func (r *detection) admit(found findings, id int32, f *finding) {
	have := found.of(id)
	if betterVersion(f.version, have.version) {
		have.version = f.version
	}
	if f.confidence() == have.confidence() && f.strongest > 0 {
		have.evidence = f.evidence // its own sign says more than an implication
	}
	if f.confidence() <= have.confidence() {
		return
	}
	have.sure, have.evidence = f.confidence(), f.evidence
	for _, l := range r.techs[id].implies {
		if l.confidence > 0 {
			r.admit(found, l.tech, &finding{sure: min(have.sure, l.confidence), version: l.version, evidence: "implied by " + r.techs[id].record.Name})
		}
	}
}

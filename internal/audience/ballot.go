package audience

import (
	"cmp"
	"slices"
	"strings"
)

// A weight runs from 0 to 1, like a category's confidence.
const (
	enoughWeight = 0.25 // for a code to be returned
	mediumWeight = 0.5
	highWeight   = 0.8
	// runnerUpShare of the winner's weight keeps a code in a field that takes several.
	runnerUpShare = 0.5
)

type tally struct {
	Term
	weight  float64
	reasons []string
}

// ballot gathers the evidence for each code.
type ballot struct {
	tallies  map[string]*tally
	findings []Finding
}

// vote adds evidence for a code, as if it were independent of the earlier evidence.
func (b *ballot) vote(code string, weight float64, reason string) {
	term := vocabulary().byCode[code]
	if term.Withheld {
		return
	}
	t := b.tallies[code]
	if t == nil {
		t = &tally{Term: term}
		b.tallies[code] = t
	}
	if !slices.Contains(t.reasons, reason) {
		t.weight += (1 - t.weight) * weight
		t.reasons = append(t.reasons, reason)
	}
}

func (b *ballot) weight(code string) float64 {
	if t := b.tallies[code]; t != nil {
		return t.weight
	}
	return 0
}

// leaders returns up to limit codes of a field that have enough evidence, the best first.
func (b *ballot) leaders(field string, limit int) []*tally {
	var found []*tally
	for _, t := range b.tallies {
		if t.Field == field && t.weight >= enoughWeight {
			found = append(found, t)
		}
	}
	slices.SortFunc(found, func(x, y *tally) int { return cmp.Or(cmp.Compare(y.weight, x.weight), cmp.Compare(x.Code, y.Code)) })
	for i, t := range found {
		if i == limit || t.weight < runnerUpShare*found[0].weight {
			return found[:i]
		}
	}
	return found
}

// elect turns the leaders of a field into findings, and returns the winner's weight.
func (b *ballot) elect(field string, limit int) float64 {
	best := 0.0
	for _, t := range b.leaders(field, limit) {
		b.declare(t.Code, strings.Join(t.reasons[:min(len(t.reasons), 3)], "; "))
		best = max(best, t.weight)
	}
	return best
}

// declare records a finding that needs no vote. An empty code is no finding.
func (b *ballot) declare(code, reason string) {
	term, known := vocabulary().byCode[code]
	if known && !slices.ContainsFunc(b.findings, func(f Finding) bool { return f.Code == code }) {
		b.findings = append(b.findings, Finding{Field: term.Field, Code: code, Label: term.Label, Reason: reason})
	}
}

func confidenceOf(weight float64) Confidence {
	switch {
	case weight >= highWeight:
		return High
	case weight >= mediumWeight:
		return Medium
	}
	return Low
}

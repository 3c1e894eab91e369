package classify

import (
	"cmp"
	"slices"
	"strings"

	"sitelens/internal/encoder"
	"sitelens/internal/taxonomy"
)

const mostPhrases = 6

// likeliestTopic returns the output that gives a node most of its chance.
func (r *reading) likeliestTopic(v view, node taxonomy.Node) int {
	best, chance := 0, float32(-1)
	for topic, index := range v.nodes {
		if index != taxonomy.Root && r.chances[topic] > chance && v.tree.Nodes()[index].Within(node.Path) {
			best, chance = topic, r.chances[topic]
		}
	}
	return best
}

// phrases returns the terms that raise an output most, by its centroid and their own evidence.
func (r *reading) phrases(output int) []string {
	type pull struct {
		text     string
		strength float32
	}
	centroid := r.centroids.Row(output)
	pulls := make([]pull, len(r.terms))
	for i, t := range r.terms {
		var vector encoder.Vector
		var evidence float32
		r.encoder.Add(&vector, t.row, t.weight/r.length)
		for target, strength := range r.record(t.row).evidence().all() {
			if target == output {
				evidence += t.weight * strength
			}
		}
		pulls[i] = pull{t.text, r.direct(output, vector.Dot(&centroid), evidence)}
	}
	slices.SortStableFunc(pulls, func(a, b pull) int { return cmp.Compare(b.strength, a.strength) })

	var phrases []string
	for _, p := range pulls {
		if len(phrases) == mostPhrases || p.strength <= max(pulls[0].strength/5, 0) {
			break
		}
		// A word inside a phrase that is already listed adds nothing.
		inside := func(listed string) bool { return strings.Contains(strings.ToLower(listed), strings.ToLower(p.text)) }
		if !slices.ContainsFunc(phrases, inside) {
			phrases = append(phrases, strings.Clone(p.text))
		}
	}
	return phrases
}

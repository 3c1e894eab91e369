package persona

import (
	"cmp"
	"slices"

	"sitelens/internal/classify"
	"sitelens/internal/encoder"
	"sitelens/internal/taxonomy"
)

const (
	maxRanked = 10
	// Each persona of a category counts for this much of the more typical one before it.
	nextShare = 0.9
	// A parent category's personas are broader, and count for this much.
	parentShare = 0.5
	// Below this share of the best confidence a persona is noise.
	leastShare = 0.25
)

// Ranked is a persona that may be interested in a page.
type Ranked struct {
	Persona
	// Confidence is its category's, lessened for a less typical persona.
	Confidence float64
	// Subject is the name of the page's category that suggests it.
	Subject string
}

// Rank returns the personas of a page's IAB v3 categories and of their parents, the likeliest first.
func Rank(categories []classify.Category) []Ranked {
	ranked := make([]Ranked, 0, 2*maxRanked)
	tree := taxonomy.IABv3()
	for _, c := range categories {
		parent, _ := tree.ByID(c.ID)
		for i, id := range [...]string{c.ID, parent.ParentID} {
			confidence := c.Confidence
			if i > 0 {
				confidence *= parentShare
			}
			for _, p := range For(id) {
				at := slices.IndexFunc(ranked, func(r Ranked) bool { return r.Name == p.Name })
				if at < 0 {
					ranked = append(ranked, Ranked{p, confidence, c.Name()})
				} else if ranked[at].Confidence < confidence {
					ranked[at] = Ranked{p, confidence, c.Name()}
				}
				confidence *= nextShare
			}
		}
	}
	slices.SortStableFunc(ranked, func(a, b Ranked) int { return cmp.Compare(b.Confidence, a.Confidence) })
	keep := 0
	for keep < min(len(ranked), maxRanked) && ranked[keep].Confidence >= leastShare*ranked[0].Confidence {
		keep++
	}
	return ranked[:keep]
}

// Names never returns nil.
func Names(ranked []Ranked) []string {
	names := make([]string, len(ranked))
	for i, r := range ranked {
		names[i] = r.Name
	}
	return names
}

// Fitting returns up to n of the ranked personas whose wants are nearest to what a page says.
func Fitting(ranked []Ranked, enc *encoder.Encoder, gist *encoder.Vector, n int) []Ranked {
	const confidenceWeight, leastFit, leastFitShare = 0.2, 0.2, 0.6
	fit := make(map[string]float64, len(ranked))
	for _, r := range ranked {
		wants := enc.Embed(r.Name + " " + r.Reason)
		fit[r.Name] = max(float64(wants.Dot(gist)), 0) + confidenceWeight*r.Confidence
	}
	best := slices.Clone(ranked)
	slices.SortStableFunc(best, func(a, b Ranked) int { return cmp.Compare(fit[b.Name], fit[a.Name]) })
	keep := 0
	for keep < min(len(best), n) && fit[best[keep].Name] >= max(leastFit, leastFitShare*fit[best[0].Name]) {
		keep++
	}
	return best[:keep]
}

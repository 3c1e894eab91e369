package treematch

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"sitelens/internal/classify"
	"sitelens/internal/encoder"
	"sitelens/internal/taxonomy"
)

const (
	leastChance = 0.05
	// negligible is how far below the best score a node can be left out of the sums.
	negligible = 14
)

// Options adjusts one call.
type Options struct {
	// Topics is the built-in classifier's IAB v3 answer, if [Index.UsesTopics].
	Topics []classify.Category
	// Tier, if set, asks for categories of exactly that tier, or the leaves above it.
	Tier int
}

type scratch struct {
	scores, exact, prior []float32
	covered              []float32 // of each name
	nouns                []bool
	touched              []int32
	present              map[string]float32
}

func newScratch(x *Index) *scratch {
	nodes := len(x.tree.Nodes())
	return &scratch{
		scores: make([]float32, x.rows.Len()), exact: make([]float32, nodes), prior: make([]float32, nodes),
		covered: make([]float32, len(x.names)), nouns: make([]bool, len(x.names)), present: map[string]float32{},
	}
}

// UsesTopics reports whether Options.Topics makes a difference.
func (x *Index) UsesTopics() bool { return len(x.favoured) > 0 }

// Match returns one to five categories, the likeliest first and none beside its
// own ancestor. It returns none if the subject has no word that says anything.
func (x *Index) Match(subject Subject, opts Options) []classify.Category {
	s := x.scratch.Get().(*scratch)
	defer x.scratch.Put(s)
	understood := x.compareMeaning(s, subject)
	if !x.compareWords(s, subject) && !understood {
		return nil
	}
	x.favour(s, opts.Topics)
	return x.choose(x.chances(s), opts.Tier)
}

func (x *Index) compareMeaning(s *scratch, subject Subject) bool {
	var sum encoder.Vector
	for i, text := range subject.parts() {
		v := x.encoder.Embed(text)
		sum.AddScaled(&v, x.weights.vectors[i])
	}
	length := sum.Normalize()
	x.rows.Apply(&sum, s.scores)
	for i, node := range x.owners {
		s.scores[node] = max(s.scores[node], s.scores[len(s.exact)+i])
	}
	return length > 0
}

// compareWords gives each node the score of its best-covered name.
func (x *Index) compareWords(s *scratch, subject Subject) bool {
	clear(s.present)
	clear(s.exact)
	for i, text := range subject.parts() {
		for word := range words(text) {
			if earlier := s.present[word]; earlier > 0 {
				s.present[word] += (1 - earlier) * x.weights.words[i] * repeatShare
			} else if x.postings[word] != nil {
				s.present[word] = x.weights.words[i]
			}
		}
	}
	for _, name := range [...]string{subject.Title, subject.Trail[strings.LastIndexByte(subject.Trail, ',')+1:]} {
		if noun := nounOf(name, x.postings); noun != "" {
			s.present[noun] = max(s.present[noun], x.weights.noun)
		}
	}
	s.touched = s.touched[:0]
	for word, weight := range s.present {
		for _, p := range x.postings[word] {
			if s.covered[p.name] == 0 {
				s.touched = append(s.touched, p.name)
			}
			s.covered[p.name] += p.share * weight
			s.nouns[p.name] = s.nouns[p.name] || p.last
		}
	}
	for _, i := range s.touched {
		score := s.covered[i] * s.covered[i] * x.names[i].worth
		if !s.nouns[i] {
			score *= modifierShare
		}
		s.exact[x.names[i].node] = max(s.exact[x.names[i].node], score)
		s.covered[i], s.nouns[i] = 0, false
	}
	return len(s.touched) > 0
}

// nounOf guesses what a title names: the last known word before "for", "in", a dash and the like.
func nounOf(title string, known map[string][]posting) (noun string) {
	for word, gap := range words(title) {
		if noun != "" && (joins(word) || strings.ContainsAny(gap, ",(|–—:") || strings.Contains(gap, " -")) {
			break
		}
		if slices.ContainsFunc(known[word], func(p posting) bool { return p.last }) && len(word) > 2 {
			noun = word
		}
	}
	return noun
}

func (x *Index) favour(s *scratch, topics []classify.Category) {
	clear(s.prior)
	for _, topic := range topics {
		for path := topic.Path; ; {
			if nodes, ok := x.favoured[path]; ok {
				for _, node := range nodes {
					s.prior[node] += float32(topic.Confidence)
				}
				break
			}
			cut := strings.LastIndex(path, taxonomy.Separator)
			if cut < 0 {
				break
			}
			path = path[:cut]
		}
	}
}

// chances gives, for each node, the chance that the subject belongs in it or below it.
func (x *Index) chances(s *scratch) []float32 {
	scores := s.scores[:len(s.exact)]
	none := x.weights.meaning * x.weights.unrelated
	best := none
	for i := range scores {
		if s.prior[i] > 0 {
			s.prior[i] = x.weights.topic * float32(math.Log(float64(1+s.prior[i]/topicFloor)))
		}
		if parent := x.tree.Parent(i); parent != taxonomy.Root {
			s.exact[i] += pathShare * s.exact[parent]
			s.prior[i] = max(s.prior[i], s.prior[parent])
		}
		scores[i] = x.weights.meaning*scores[i] + x.weights.word*s.exact[i] + s.prior[i] + x.bias[i]
		best = max(best, scores[i])
	}
	total := float32(math.Exp(float64(none - best)))
	for i, score := range scores {
		if scores[i] = 0; score > best-negligible {
			scores[i] = float32(math.Exp(float64(score - best)))
			total += scores[i]
		}
	}
	for i := len(scores) - 1; i >= 0; i-- {
		if parent := x.tree.Parent(i); parent != taxonomy.Root {
			scores[parent] += scores[i]
		}
		scores[i] /= total
	}
	return scores
}

// choose follows the likeliest branch while a child keeps enough of its parent's
// chance, takes the node it ends at out of the tree, and starts again.
func (x *Index) choose(chances []float32, tier int) (chosen []classify.Category) {
	nodes := x.tree.Nodes()
	for range 2 * classify.MostCategories {
		node := taxonomy.Root
		for node == taxonomy.Root || nodes[node].Tier != tier {
			children := x.tree.Children(node)
			if len(children) == 0 {
				break
			}
			child := slices.MaxFunc(children, func(a, b int) int { return cmp.Compare(chances[a], chances[b]) })
			if node != taxonomy.Root && (chances[child] <= 0 || (tier == 0 && chances[child] < descend*chances[node])) {
				break
			}
			node = child
		}
		chance := chances[node] * float32(math.Pow(trustPerTier, float64(nodes[node].Tier)))
		above := slices.ContainsFunc(chosen, func(c classify.Category) bool { return c.Within(nodes[node].Path) })
		if len(chosen) == 0 || (!above && chance >= leastChance && len(chosen) < classify.MostCategories) {
			if len(chosen) > 0 {
				chance = min(chance, float32(chosen[len(chosen)-1].Confidence))
			}
			chosen = append(chosen, classify.Category{Node: nodes[node], Confidence: classify.Rounded(chance)})
		}
		for up, taken := node, chances[node]; up != taxonomy.Root; up = x.tree.Parent(up) {
			chances[up] -= taken
		}
	}
	return chosen
}

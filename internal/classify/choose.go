package classify

import (
	"cmp"
	"math"
	"slices"

	"sitelens/internal/taxonomy"
)

// MostCategories is the greatest length of any list of categories.
const MostCategories = 5

const (
	// After the first, a category is listed only from this chance up.
	leastTopicChance  = 0.015
	leastFilterChance = 0.2
	leastHarmChance   = 0.6 // filters block on any entry, whatever its confidence
	// A child needs this share of the chance that the topic is its parent and nothing narrower.
	ownShare = 0.3
)

// view lays the model's topics over one IAB version.
type view struct {
	tree  *taxonomy.Tree
	nodes []int // for each topic, its index in the tree, or taxonomy.Root if it has no place there
}

func newView(tree *taxonomy.Tree, topics []string) view {
	v := view{tree: tree, nodes: make([]int, len(topics))}
	for i, id := range topics {
		index, ok := tree.Index(id)
		if !ok {
			if index, ok = tree.Index(taxonomy.Counterpart(id)); !ok {
				index = taxonomy.Root
			}
		}
		v.nodes[i] = index
	}
	return v
}

// pool sets chances[n] to the chance that the topic is node n or lies below it.
func (v view) pool(topics, chances []float32) {
	clear(chances)
	for topic, node := range v.nodes {
		if node != taxonomy.Root {
			chances[node] += topics[topic]
		}
	}
	for node := len(chances) - 1; node >= 0; node-- {
		if parent := v.tree.Parent(node); parent != taxonomy.Root {
			chances[parent] += chances[node]
		}
	}
}

// topics picks categories one at a time: it follows the likeliest branch for as long as a child keeps
// enough of its parent's chance, then takes what it picked out of the tree.
func (r *reading) topics(v view, opts Options) []Category {
	chances := r.scratch[:len(v.tree.Nodes())]
	v.pool(r.chances, chances)
	categories := make([]Category, 0, MostCategories)
	var ancestors []int // of those picked; they may not be picked themselves
	for tries := 0; len(categories) < MostCategories && tries < 2*MostCategories; tries++ {
		node := v.descend(chances, r.Descend, ancestors)
		if node == taxonomy.Root {
			break
		}
		chance := chances[node]
		if !slices.Contains(ancestors, node) && (chance >= leastTopicChance || len(categories) == 0) {
			category := Category{Node: v.tree.Nodes()[node], Confidence: r.confidence(chance)}
			if len(categories) > 0 { // The best branch stays first, though its deep answer is less sure than a broad one.
				category.Confidence = min(category.Confidence, categories[0].Confidence)
			}
			if opts.Explain {
				category.Phrases = r.phrases(r.likeliestTopic(v, category.Node))
			}
			categories = append(categories, category)
		}
		chances[node] = 0
		for up := v.tree.Parent(node); up != taxonomy.Root; up = v.tree.Parent(up) {
			chances[up] -= chance
			ancestors = append(ancestors, up)
		}
	}
	return byConfidence(categories)
}

func (v view) descend(chances []float32, keep float32, passThrough []int) int {
	node, needed := taxonomy.Root, float32(0)
	for {
		best := node
		if node != taxonomy.Root && needed > 0 {
			needed = max(needed, ownShare*v.own(chances, node))
		}
		for _, child := range v.tree.Children(node) {
			if chances[child] > needed {
				best, needed = child, chances[child]
			}
		}
		if best == node {
			return node
		}
		if node, needed = best, needed*keep; slices.Contains(passThrough, node) {
			needed = 0
		}
	}
}

// own is the chance that the topic is the node itself and none below it.
func (v view) own(chances []float32, node int) float32 {
	chance := chances[node]
	for _, child := range v.tree.Children(node) {
		chance -= chances[child]
	}
	return chance
}

// confidence turns the model's chance into how often such an answer is right on real pages.
func (s settings) confidence(chance float32) float64 {
	odds := float64(chance / max(1-chance, 1e-6))
	return Rounded(s.Ceiling * sigmoid(s.Slope*float32(math.Log(odds))+s.Shift))
}

func (r *reading) filters(signs []sign, opts Options) []Category {
	chances := r.chances[len(r.Topics):]
	best := slices.Max(chances)
	var categories []Category
	for i, node := range taxonomy.Filtering().Nodes() {
		least := min(best/2, leastFilterChance)
		if slices.Contains(r.Harms, i) {
			least = min(best, leastHarmChance)
		}
		if chances[i] < least {
			continue
		}
		category := Category{Node: node, Confidence: Rounded(chances[i])}
		if opts.Explain {
			category.Phrases = append(signNames(signs, i), r.phrases(len(r.Topics)+i)...)
		}
		categories = append(categories, category)
	}
	return byConfidence(categories)[:min(len(categories), MostCategories)]
}

// byConfidence keeps the order of equals, which puts Adult first on a tie.
func byConfidence(categories []Category) []Category {
	slices.SortStableFunc(categories, func(a, b Category) int { return cmp.Compare(b.Confidence, a.Confidence) })
	return categories
}

// Rounded makes a chance a Category's Confidence: at most 1, with four decimals.
func Rounded(chance float32) float64 { return math.Round(float64(min(chance, 1))*1e4) / 1e4 }

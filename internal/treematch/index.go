// Package treematch places a text or a page in any category tree, with no
// training. It compares them with each category's name, description and examples,
// by meaning and by exact words, and pools the chances up the tree.
package treematch

import (
	"math"
	"strings"
	"sync"

	"sitelens/internal/encoder"
	"sitelens/internal/taxonomy"
)

// Notes say more about a category than its name does.
type Notes struct {
	Description string
	Examples    []string
	// Terms are other names for things in the category.
	Terms []string
}

// Kind says what a tree sorts, and so which built-in knowledge applies to it.
type Kind int

// The kinds.
const (
	General Kind = iota
	News
	Products
)

// Index is a tree made ready for matching. It is safe for concurrent use.
type Index struct {
	Tree *taxonomy.Tree

	kind    Kind
	weights weights
	encoder *encoder.Encoder
	// rows holds a vector for each node, and then one for each example or term, whose nodes are in owners.
	rows   encoder.Matrix
	owners []int32
	// bias keeps a branch from winning by its number of nodes.
	bias []float32

	phrases  []phrase
	postings map[string][]posting
	// favoured maps an IAB v3 path to the nodes that it makes likelier.
	favoured map[string][]int
	scratch  sync.Pool
}

// phrase is one of a node's names. worth is low for a name, such as "Accessories", that many have.
type phrase struct {
	node  int32
	worth float32
}

// posting says what share of a phrase a word is.
type posting struct {
	phrase int32
	share  float32
	last   bool // the word is the phrase's noun
}

// New indexes a tree. notes is nil, or has an item for each node.
func New(enc *encoder.Encoder, tree *taxonomy.Tree, notes []Notes, kind Kind) *Index {
	x := &Index{Tree: tree, kind: kind, weights: weightsOf(kind), encoder: enc}
	notes = append(make([]Notes, 0, len(tree.Nodes())), notes...)[:len(tree.Nodes())]
	x.addKnowledge(notes)
	var embedded sync.WaitGroup
	embedded.Go(func() { x.embed(notes) })
	x.indexWords(notes)
	x.weighBranches()
	embedded.Wait()
	x.scratch.New = func() any { return newScratch(x) }
	return x
}

func lastName(node taxonomy.Node) string {
	return strings.TrimSpace(node.Path[strings.LastIndexByte(node.Path, '>')+1:])
}

func (x *Index) embed(notes []Notes) {
	for i, node := range x.Tree.Nodes() {
		v := x.encoder.Embed(lastName(node))
		if text := notes[i].Description; text != "" {
			described := x.encoder.Embed(text)
			v.AddScaled(&described, descriptionShare)
		}
		if len(notes[i].Examples) > 0 {
			var centre encoder.Vector
			for _, text := range notes[i].Examples {
				example := x.encoder.Embed(text)
				centre.AddScaled(&example, 1)
			}
			centre.Normalize()
			v.AddScaled(&centre, descriptionShare)
		}
		v.Normalize()
		if parent := x.Tree.Parent(i); parent != taxonomy.Root {
			above := x.rows.Row(parent)
			v.AddScaled(&above, parentShare)
			v.Normalize()
		}
		x.rows.Append(&v)
	}
	for i := range notes {
		for _, texts := range [...][]string{notes[i].Examples, notes[i].Terms} {
			for _, text := range texts {
				v, own := x.encoder.Embed(text), x.rows.Row(i)
				v.AddScaled(&own, parentShare)
				v.Normalize()
				x.rows.Append(&v)
				x.owners = append(x.owners, int32(i))
			}
		}
	}
}

// longestTerm is the most words of an example that is matched as a name too.
const longestTerm = 3

func (x *Index) indexWords(notes []Notes) {
	var all [][]string
	uses := map[string]int{}
	add := func(node int, name string) {
		for _, words := range phrasesOf(name) {
			all, x.phrases = append(all, words), append(x.phrases, phrase{node: int32(node)})
			for _, word := range words {
				uses[word]++
			}
		}
	}
	for i, node := range x.Tree.Nodes() {
		add(i, lastName(node))
		for _, term := range notes[i].Terms {
			add(i, term)
		}
		for _, example := range notes[i].Examples {
			if strings.Count(example, " ") < longestTerm {
				add(i, example)
			}
		}
	}
	rarity := make(map[string]float32, len(uses))
	for word, n := range uses {
		rarity[word] = float32(1 / math.Pow(float64(n), 0.1))
	}
	x.postings = make(map[string][]posting, len(uses))
	for i, words := range all {
		var total float32
		for _, word := range words {
			total += rarity[word]
		}
		x.phrases[i].worth = float32(math.Sqrt(float64(total)))
		for j, word := range words {
			x.postings[word] = append(x.postings[word], posting{int32(i), rarity[word] / total, j == len(words)-1})
		}
	}
}

func (x *Index) weighBranches() {
	x.bias = make([]float32, len(x.Tree.Nodes()))
	for i := range x.bias {
		if parent := x.Tree.Parent(i); parent != taxonomy.Root {
			x.bias[i] = x.bias[parent] - x.weights.size*float32(math.Log(1+float64(len(x.Tree.Children(parent)))))
		}
	}
}

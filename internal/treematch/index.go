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
	tree    *taxonomy.Tree
	kind    Kind
	weights weights
	encoder *encoder.Encoder
	// rows holds a vector for each node, and then one for each example or term, whose nodes are in owners.
	rows   encoder.Matrix
	owners []int32
	// bias keeps a branch from winning by its number of nodes.
	bias []float32

	names    []name
	postings map[string][]posting
	// favoured maps an IAB v3 path to the nodes that it makes likelier.
	favoured map[string][]int
	scratch  sync.Pool
}

// name is one thing that a node is called. worth is low for a name, such as "Accessories", that many have.
type name struct {
	node  int32
	worth float32
}

// posting says what share of a name a word is.
type posting struct {
	name  int32
	share float32
	last  bool // the word is the name's noun
}

// New indexes a tree. notes is nil, or has an item for each node.
func New(enc *encoder.Encoder, tree *taxonomy.Tree, notes []Notes, kind Kind) *Index {
	x := &Index{tree: tree, kind: kind, weights: weightsOf(kind), encoder: enc}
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
	x.rows.Grow(len(notes))
	var above encoder.Vector
	lastParent := taxonomy.Root
	for i, node := range x.tree.Nodes() {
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
		if parent := x.tree.Parent(i); parent != taxonomy.Root {
			if parent != lastParent {
				above, lastParent = x.rows.Row(parent), parent
			}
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
	x.postings = make(map[string][]posting, len(notes)/2)
	for i, node := range x.tree.Nodes() {
		x.addNames(i, lastName(node))
		for _, term := range notes[i].Terms {
			x.addNames(i, term)
		}
		for _, example := range notes[i].Examples {
			if strings.Count(example, " ") < longestTerm {
				x.addNames(i, example)
			}
		}
	}
	// A word's share of a name is its rarity among that of all the name's words.
	totals := make([]float64, len(x.names)) // wide enough to add them exactly, in any order
	for _, postings := range x.postings {
		rarity := float32(1 / math.Pow(float64(len(postings)), 0.1))
		for i := range postings {
			postings[i].share = rarity
			totals[postings[i].name] += float64(rarity)
		}
	}
	for _, postings := range x.postings {
		for i := range postings {
			postings[i].share /= float32(totals[postings[i].name])
		}
	}
	for i, total := range totals {
		x.names[i].worth = float32(math.Sqrt(total))
	}
}

func (x *Index) addNames(node int, text string) {
	for _, words := range phrasesOf(text) {
		for i, word := range words {
			x.postings[word] = append(x.postings[word], posting{name: int32(len(x.names)), last: i == len(words)-1})
		}
		x.names = append(x.names, name{node: int32(node)})
	}
}

func (x *Index) weighBranches() {
	x.bias = make([]float32, len(x.tree.Nodes()))
	for i := range x.bias {
		if parent := x.tree.Parent(i); parent != taxonomy.Root {
			x.bias[i] = x.bias[parent] - x.weights.size*float32(math.Log(1+float64(len(x.tree.Children(parent)))))
		}
	}
}

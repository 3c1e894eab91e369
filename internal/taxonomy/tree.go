// Package taxonomy holds category trees, among them the built-in IAB and web-filtering ones.
package taxonomy

import (
	"fmt"
	"strings"
)

// Separator joins the tiers of a path.
const Separator = " > "

// Node is one category.
type Node struct {
	ID       string `json:"id"`
	ParentID string `json:"parent_id,omitempty"` // empty at tier 1
	Path     string `json:"name"`                // "Sports > Equine Sports > Horse Racing"
	Tier     int    `json:"tier"`
}

// Tiers returns the names along the path, the broadest first.
func (n Node) Tiers() []string { return strings.Split(n.Path, Separator) }

// Name returns the last name of the path.
func (n Node) Name() string { return n.Tiers()[n.Tier-1] }

// Within reports whether the node is the one at path or lies below it.
func (n Node) Within(path string) bool {
	rest, ok := strings.CutPrefix(n.Path, path)
	return ok && (rest == "" || strings.HasPrefix(rest, Separator))
}

// Root stands for the parent of tier-1 nodes wherever a Tree takes or returns an index.
const Root = -1

// Tree is a set of categories in which every parent comes before its children.
// It is safe for concurrent reading.
type Tree struct {
	nodes    []Node
	parents  []int
	children map[int][]int
	byID     map[string]int
	byPath   map[string]int // lower-cased
}

// NewTree returns an empty tree with room for size categories.
func NewTree(size int) *Tree {
	return &Tree{
		nodes: make([]Node, 0, size), parents: make([]int, 0, size),
		children: map[int][]int{}, byID: make(map[string]int, size), byPath: make(map[string]int, size),
	}
}

// Add appends a category whose parent, which its path names, is already in the tree.
func (t *Tree) Add(id, path string) error {
	if _, taken := t.byID[id]; taken {
		return fmt.Errorf("id %q is used twice", id)
	}
	key := strings.ToLower(path)
	if _, taken := t.byPath[key]; taken {
		return fmt.Errorf("category %q is listed twice", path)
	}
	node, parent := Node{ID: id, Path: path, Tier: 1}, Root
	if cut := strings.LastIndex(key, Separator); cut >= 0 {
		var found bool
		if parent, found = t.byPath[key[:cut]]; !found {
			return fmt.Errorf("category %q comes before its parent", path)
		}
		node.ParentID, node.Tier = t.nodes[parent].ID, t.nodes[parent].Tier+1
	}
	index := len(t.nodes)
	t.byID[id], t.byPath[key] = index, index
	t.nodes, t.parents = append(t.nodes, node), append(t.parents, parent)
	t.children[parent] = append(t.children[parent], index)
	return nil
}

// Nodes returns every category. Callers must not change the slice.
func (t *Tree) Nodes() []Node { return t.nodes }

// Parent returns the index in Nodes of the parent of the node at index, or Root.
func (t *Tree) Parent(index int) int { return t.parents[index] }

// Children returns the indexes in Nodes of the children of the node at index, which may be Root.
func (t *Tree) Children(index int) []int { return t.children[index] }

// Index returns the position in Nodes of the category with this id.
func (t *Tree) Index(id string) (int, bool) {
	index, ok := t.byID[id]
	return index, ok
}

// ByID finds a category by its case-sensitive id.
func (t *Tree) ByID(id string) (Node, bool) { return t.find(t.byID, id) }

// ByPath finds a category by its full path, in any case.
func (t *Tree) ByPath(path string) (Node, bool) { return t.find(t.byPath, strings.ToLower(path)) }

func (t *Tree) find(indexes map[string]int, key string) (Node, bool) {
	index, ok := indexes[key]
	if !ok {
		return Node{}, false
	}
	return t.nodes[index], true
}

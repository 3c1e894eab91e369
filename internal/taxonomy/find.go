package taxonomy

import (
	"fmt"
	"slices"
	"strings"
)

// CleanPath writes a path as typed, such as "Sports>Cycling ", in the form that nodes have.
func CleanPath(path string) string {
	tiers := strings.Split(path, ">")
	for i, tier := range tiers {
		tiers[i] = strings.Join(strings.Fields(tier), " ")
	}
	return strings.Join(tiers, Separator)
}

// Find returns the category that a person means by an id, a path, or a name that only one category has.
func (t *Tree) Find(ref string) (Node, error) {
	ref = CleanPath(ref)
	if node, ok := t.ByID(ref); ok {
		return node, nil
	}
	if node, ok := t.ByPath(ref); ok {
		return node, nil
	}
	var named, similar []string
	lower := strings.ToLower(ref)
	for _, node := range t.nodes {
		switch path := strings.ToLower(node.Path); {
		case strings.HasSuffix(path, Separator+lower) || strings.EqualFold(node.ID, ref):
			named = append(named, node.Path)
		case lower != "" && strings.Contains(path, lower):
			similar = append(similar, node.Path)
		}
	}
	switch {
	case len(named) == 1:
		node, _ := t.ByPath(named[0])
		return node, nil
	case len(named) > 1:
		return Node{}, fmt.Errorf("%.80q is the name of several categories: %q", ref, named)
	case len(similar) > 0:
		return Node{}, fmt.Errorf("there is no category %.80q; the nearest are %q", ref, similar[:min(len(similar), 3)])
	}
	return Node{}, fmt.Errorf("there is no category %.80q", ref)
}

// InV2 returns the IAB v2 categories that stand for IAB v3 ones, each once.
func InV2(v3 ...Node) []Node {
	var v2 []Node
	for _, node := range v3 {
		match, ok := IABv2().ByID(node.ID)
		if !ok {
			match, ok = IABv2().ByID(Counterpart(node.ID))
		}
		if ok {
			v2 = append(v2, match)
		}
	}
	return Deepest(v2)
}

// Deepest leaves out repeats, and each category that stands beside one below it.
func Deepest(nodes []Node) []Node {
	var kept []Node
	for _, node := range nodes {
		above := slices.ContainsFunc(nodes, func(other Node) bool { return other.Path != node.Path && other.Within(node.Path) })
		if !above && !slices.Contains(kept, node) {
			kept = append(kept, node)
		}
	}
	return kept
}

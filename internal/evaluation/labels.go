// Package evaluation measures answers against a user's own labels.
package evaluation

import (
	"errors"
	"fmt"
	"strings"

	"sitelens/internal/taxonomy"
)

// ParseLabels reads a cell of categories joined by "|". Each is an id, a full path, or a last name
// that only one category has, in any case.
func ParseLabels(tree *taxonomy.Tree, cell string) ([]taxonomy.Node, error) {
	var nodes []taxonomy.Node
	for label := range strings.SplitSeq(cell, "|") {
		tiers := strings.Split(label, ">")
		for i, tier := range tiers {
			tiers[i] = strings.Join(strings.Fields(tier), " ")
		}
		if label = strings.Join(tiers, taxonomy.Separator); label == "" {
			continue
		}
		node, err := find(tree, label)
		if err != nil {
			return nil, err
		}
		nodes = append(nodes, node)
	}
	if len(nodes) == 0 {
		return nil, errors.New("the row has no label")
	}
	return nodes, nil
}

func find(tree *taxonomy.Tree, label string) (taxonomy.Node, error) {
	if node, ok := tree.ByID(label); ok {
		return node, nil
	}
	if node, ok := tree.ByPath(label); ok {
		return node, nil
	}
	var found []taxonomy.Node
	for _, node := range tree.Nodes() {
		if strings.EqualFold(node.Name(), label) {
			found = append(found, node)
		}
	}
	switch len(found) {
	case 0:
		return taxonomy.Node{}, fmt.Errorf("%q is not a category of this taxonomy", label)
	case 1:
		return found[0], nil
	}
	return taxonomy.Node{}, fmt.Errorf("%q could be %q or %q", label, found[0].Path, found[1].Path)
}

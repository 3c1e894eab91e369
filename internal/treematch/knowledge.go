package treematch

import (
	"embed"
	"iter"
	"strings"
)

//go:embed tables/*.txt
var tables embed.FS

// addKnowledge applies the built-in tables of the tree's kind. They name
// categories by the ends of their paths, so one row serves every tree that has such a category.
func (x *Index) addKnowledge(notes []Notes) {
	prefix := map[Kind]string{News: "news", Products: "product"}[x.kind]
	if prefix == "" {
		return
	}
	byName := map[string][]int{}
	for i, node := range x.tree.Nodes() {
		name := strings.ToLower(lastName(node))
		byName[name] = append(byName[name], i)
	}
	// find gives the node nearest the root, since a name deep in a tree may mean something else.
	find := func(ending string) (found int, ok bool) {
		nodes := x.tree.Nodes()
		ending = strings.ToLower(ending)
		for _, i := range byName[strings.TrimSpace(ending[strings.LastIndexByte(ending, '>')+1:])] {
			if strings.HasSuffix("> "+strings.ToLower(nodes[i].Path), "> "+ending) && (!ok || nodes[i].Tier < nodes[found].Tier) {
				found, ok = i, true
			}
		}
		return found, ok
	}
	x.favoured = map[string][]int{}
	for topic, endings := range rows(prefix + "-topics.txt") {
		x.favoured[topic] = nil
		for _, ending := range endings {
			if node, ok := find(ending); ok && x.tree.Nodes()[node].Tier <= strings.Count(ending, ">")+3 {
				x.favoured[topic] = append(x.favoured[topic], node)
			}
		}
	}
	for ending, terms := range rows(prefix + "-terms.txt") {
		if node, ok := find(ending); ok {
			notes[node].Terms = append(notes[node].Terms, terms...)
		}
	}
}

// rows yields the lines of a table, which read "key: value; value". A table that does not exist has none.
func rows(name string) iter.Seq2[string, []string] {
	return func(yield func(string, []string) bool) {
		text, _ := tables.ReadFile("tables/" + name)
		for line := range strings.Lines(string(text)) {
			key, values, ok := strings.Cut(strings.TrimSpace(line), ": ")
			if ok && key[0] != '#' && !yield(key, strings.Split(values, "; ")) {
				return
			}
		}
	}
}

package dashboard

import (
	"cmp"
	"slices"

	"sitelens/internal/taxonomy"
)

// Taxonomy is a tree that can be browsed.
type Taxonomy struct {
	// Name is what the API calls it.
	Name, Title string
	// Short is the label of its tab. Empty means the name.
	Short string
	// Tree loads the categories, or says how to install them.
	Tree func() (*taxonomy.Tree, error)
}

func builtIn(name, title string, tree func() *taxonomy.Tree) Taxonomy {
	return Taxonomy{name, title, title, func() (*taxonomy.Tree, error) { return tree(), nil }}
}

type taxonomyView struct {
	All     []Taxonomy
	Current Taxonomy
	// Missing says why there is no tree.
	Missing string
	Size    int
	// Trail leads from the top to the category whose children are listed.
	Trail   []taxonomy.Node
	Matches *paged[branch]
}

type branch struct {
	taxonomy.Node
	Children int
}

func (d *dashboard) addTaxonomies() { d.page("taxonomies", members, d.taxonomiesPage) }

func (d *dashboard) taxonomiesPage(r *request) error {
	further, err := d.Taxonomies(r.ctx, r.Account.ID)
	if err != nil {
		return err
	}
	view := taxonomyView{Matches: newPaged[branch](r), All: append([]Taxonomy{
		builtIn("iab-v3", "IAB v3", taxonomy.IABv3), builtIn("iab-v2", "IAB v2", taxonomy.IABv2), builtIn("filtering", "Web filtering", taxonomy.Filtering),
	}, further...)}
	name := cmp.Or(r.Field("name"), view.All[0].Name)
	i := slices.IndexFunc(view.All, func(t Taxonomy) bool { return t.Name == name })
	if i < 0 {
		return errNoPage
	}
	view.Current = view.All[i]
	if tree, err := view.Current.Tree(); err != nil {
		view.Missing = r.explain(err).Message
	} else {
		view.browse(tree, searchOf(r), r.Field("under"))
	}
	return r.show("taxonomies", "Taxonomies", view)
}

// browse lists the matches of a search in the whole tree, or without one the children of the category with id under.
func (v *taxonomyView) browse(tree *taxonomy.Tree, words search, under string) {
	nodes := tree.Nodes()
	v.Size = len(nodes)
	parent, found := tree.Index(under)
	if !found || len(words) > 0 {
		parent = taxonomy.Root
	}
	for i := parent; i != taxonomy.Root; i = tree.Parent(i) {
		v.Trail = slices.Insert(v.Trail, 0, nodes[i])
	}
	for i, node := range nodes {
		if (len(words) > 0 || tree.Parent(i) == parent) && words.finds(node.Path, node.ID) {
			v.Matches.add(branch{node, len(tree.Children(i))})
		}
	}
}

package taxonomy_test

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"sitelens/internal/taxonomy"
	"sitelens/internal/testenv"
)

func TestTablesMatchIABsOwnFiles(t *testing.T) {
	for file, tree := range map[string]*taxonomy.Tree{"content-3.0.tsv": taxonomy.IABv3(), "content-2.2.tsv": taxonomy.IABv2()} {
		data, err := os.ReadFile(testenv.Shared(t, "reference", "taxonomy", "iab", file))
		testenv.Check(t, err)
		rows := 0
		for _, line := range strings.Split(string(data), "\n")[2:] {
			cells := strings.Split(line, "\t")
			number, err := strconv.Atoi(cells[0])
			if len(cells) < 7 || cells[0] == "" || (tree == taxonomy.IABv2() && (err != nil || number > 698)) {
				continue
			}
			rows++
			for i := range cells {
				cells[i] = strings.TrimSpace(cells[i])
			}
			want := slices.DeleteFunc(cells[3:7], func(tier string) bool { return tier == "" })
			if node, _ := tree.ByID(cells[0]); !slices.Equal(node.Tiers(), want) {
				t.Errorf("%s, id %s: %q, want %q", file, cells[0], node.Path, want)
			}
		}
		if rows != len(tree.Nodes()) {
			t.Errorf("%s has %d rows, the tree %d", file, rows, len(tree.Nodes()))
		}
	}
}

func TestBuiltInTrees(t *testing.T) {
	sizes := []int{len(taxonomy.IABv3().Nodes()), len(taxonomy.IABv2().Nodes()), len(taxonomy.Filtering().Nodes())}
	if !slices.Equal(sizes, []int{703, 698, 44}) {
		t.Errorf("sizes %v", sizes)
	}
	// IAB's own Parent column is wrong for this row.
	want := taxonomy.Node{ID: "497", ParentID: "496", Path: "Sports > Equine Sports > Horse Racing", Tier: 3}
	for _, tree := range []*taxonomy.Tree{taxonomy.IABv3(), taxonomy.IABv2()} {
		if got, _ := tree.ByPath("sports > equine sports > horse racing"); got != want {
			t.Errorf("got %+v", got)
		}
	}
	for _, node := range taxonomy.IABv2().Nodes() {
		_, shared := taxonomy.IABv3().ByID(node.ID)
		if _, mapped := taxonomy.IABv3().ByID(taxonomy.Counterpart(node.ID)); shared == mapped {
			t.Errorf("%s: in v3 %v, has a counterpart %v", node.Path, shared, mapped)
		}
	}
}

func TestAddRefusesBadRows(t *testing.T) {
	tree := taxonomy.NewTree(0)
	testenv.Check(t, tree.Add("1", "Tools"))
	for _, row := range [][2]string{{"1", "Toys"}, {"2", "tools"}, {"3", "Toys > Kites"}} {
		if tree.Add(row[0], row[1]) == nil {
			t.Errorf("%q was added", row)
		}
	}
}

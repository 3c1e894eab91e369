package persona

import (
	"slices"
	"strings"
	"testing"

	"sitelens/internal/encoder"
	"sitelens/internal/taxonomy"
	"sitelens/internal/testenv"
)

func TestRowsAreDistinctAndValid(t *testing.T) {
	if n := len(All()); n < 1950 {
		t.Errorf("%d personas, want about 2000", n)
	}
	seen := map[string]bool{}
	for _, p := range All() {
		for _, text := range []string{strings.ToLower(p.Name), strings.ToLower(p.Reason)} {
			if text == "" || seen[text] {
				t.Errorf("%s: %q is empty or repeated", p.IAB, text)
			}
			seen[text] = true
		}
		if _, ok := taxonomy.IABv3().ByID(p.IAB); !ok {
			t.Errorf("%s: unknown id %q", p.Name, p.IAB)
		}
		if !slices.Contains(For(p.IAB), p) {
			t.Errorf("For(%q) lacks %s", p.IAB, p.Name)
		}
	}
}

func TestEveryCategoryHasPersonas(t *testing.T) {
	for _, node := range taxonomy.IABv3().Nodes() {
		if n := len(For(node.ID)); n < 2 {
			t.Errorf("%s (%s) has %d personas, want at least 2", node.Path, node.ID, n)
		}
	}
	if got := For("no such id"); got != nil {
		t.Errorf("an unknown id has personas: %v", got)
	}
}

func TestNamesFollowNoTemplate(t *testing.T) {
	counts := map[string]int{}
	for _, p := range All() {
		counts[p.Name[strings.LastIndexByte(p.Name, ' ')+1:]]++
	}
	for word, n := range counts {
		if n*100 > len(All())*4 {
			t.Errorf("%d of %d names end in %q, over 4%%", n, len(All()), word)
		}
	}
}

func TestNoTwoMeanTheSame(t *testing.T) {
	const alike, same = 0.7, 0.85 // cosines of name and reason together
	enc, err := encoder.Load()
	testenv.Check(t, err)
	all, near := All(), 0
	vectors := make([]encoder.Vector, len(all))
	for i, p := range all {
		vectors[i] = enc.Embed(p.Name + " " + p.Reason)
		for j := range i {
			if cosine := vectors[i].Dot(&vectors[j]); cosine >= alike {
				near++
				t.Logf("%.2f %v %v", cosine, all[j], p)
				if cosine >= same {
					t.Errorf("%s repeats %s", p.Name, all[j].Name)
				}
			}
		}
	}
	t.Logf("%d pairs reach %.1f", near, alike)
}

package persona

import (
	"slices"
	"strings"
	"testing"

	"sitelens/internal/taxonomy"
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

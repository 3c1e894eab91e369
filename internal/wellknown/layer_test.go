package wellknown

import (
	"testing"

	"sitelens/internal/classify"
	"sitelens/internal/taxonomy"
)

func TestInformKeepsTheDeeperCategory(t *testing.T) {
	category := func(path string, confidence float64) classify.Category {
		node, _ := taxonomy.IABv3().ByPath(path)
		return classify.Category{Node: node, Confidence: confidence}
	}
	for _, pair := range [][2]string{{"Sports", "Sports > Cycling"}, {"Sports > Cycling", "Sports"}} {
		got := inform([]classify.Category{category("Travel", 0.6), category(pair[0], 0.2)}, []classify.Category{category(pair[1], 0.9)})
		if len(got) != 2 || got[0].Path != "Sports > Cycling" || got[0].Confidence <= 0.9 || got[1].Path != "Travel" {
			t.Errorf("page %s, row %s: %v", pair[0], pair[1], got)
		}
	}
}

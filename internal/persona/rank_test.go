package persona_test

import (
	"testing"

	"pgregory.net/rapid"

	"sitelens/internal/classify"
	"sitelens/internal/persona"
	"sitelens/internal/taxonomy"
	"sitelens/internal/testenv"
)

func TestRankIsOrderedAndDistinct(t *testing.T) {
	category := rapid.Custom(func(t *rapid.T) classify.Category {
		return classify.Category{Node: rapid.SampledFrom(taxonomy.IABv3().Nodes()).Draw(t, "node"), Confidence: rapid.Float64Range(0.01, 1).Draw(t, "confidence")}
	})
	testenv.Property(t, func(t *rapid.T) {
		ranked := persona.Rank(rapid.SliceOfN(category, 1, 5).Draw(t, "categories"))
		if len(ranked) == 0 || len(ranked) > 10 {
			t.Fatalf("%d personas", len(ranked))
		}
		seen, above := map[string]bool{}, 1.0
		for _, r := range ranked {
			if seen[r.Name] || r.Confidence > above || r.Confidence <= 0 {
				t.Fatalf("got %v", ranked)
			}
			seen[r.Name], above = true, r.Confidence
		}
	})
}

func BenchmarkRank(b *testing.B) {
	cycling, _ := taxonomy.IABv3().ByPath("Sports > Cycling")
	travel, _ := taxonomy.IABv3().ByPath("Travel")
	for b.Loop() {
		persona.Rank([]classify.Category{{Node: cycling, Confidence: 0.8}, {Node: travel, Confidence: 0.3}})
	}
}

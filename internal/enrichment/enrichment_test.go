package enrichment

import (
	"testing"

	"sitelens/internal/classify"
	"sitelens/internal/encoder"
	"sitelens/internal/lookup"
	"sitelens/internal/rank"
	"sitelens/internal/taxonomy"
	"sitelens/internal/testenv"
)

func TestOnlySupportedSentencesStay(t *testing.T) {
	enc, err := encoder.Load()
	testenv.Check(t, err)
	g := newGrounds(enc, "The Tarn gravel bike has 45 mm tyres, disc brakes and mounts for bags. We rode it through the hills.", "en", nil)
	const sound = "A review of the Tarn, a gravel bike with 45 mm tyres."
	for _, added := range []string{
		"The gravel bike costs 900 euros.", "The gravel bike is made by Vale.", "This bike is great value for the price.",
		"Get the gravel bike at bikes.example today.", "The <b>gravel</b> bike has disc brakes.",
	} {
		if got := g.supported(sound+" "+added, ""); got != sound {
			t.Errorf("kept %q", got)
		}
	}
}

func TestTrendAndVisits(t *testing.T) {
	for want, entry := range map[string]rank.Entry{"growing": {Rank: 800, Earlier: 1000}, "stable": {Rank: 1050, Earlier: 1000}, "declining": {Rank: 1200, Earlier: 1000}} {
		if got := trend(entry); got != want {
			t.Errorf("%+v is %s", entry, got)
		}
	}
	if top, last := visits(1), visits(2_000_000); top != "1B+" || last != "0-100K" {
		t.Errorf("the bands run from %s to %s", top, last)
	}
}

func TestFlagsFromFilteringCategories(t *testing.T) {
	for name, want := range map[string]int{"Adult": 1, "Alcohol": 1, "Weapons": 1, "Violence": 1, "Hate/Discrimination": 1, taxonomy.Phishing: 1, "Health": 0} {
		node, _ := taxonomy.Filtering().ByPath(name)
		var r lookup.Result
		r.Filtering = []classify.Category{{Node: node, Confidence: 0.8}, {Node: node, Confidence: 0.4}}
		if flags := Flags(r); len(flags) != want {
			t.Errorf("%s gives %v", name, flags)
		}
	}
}

package enrichment

import (
	"testing"

	"sitelens/internal/classify"
	"sitelens/internal/company"
	"sitelens/internal/encoder"
	"sitelens/internal/knownsite"
	"sitelens/internal/lookup"
	"sitelens/internal/rank"
	"sitelens/internal/similar"
	"sitelens/internal/taxonomy"
	"sitelens/internal/testenv"
	"sitelens/internal/textual"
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

func TestTheLegalNameTypesTheOwner(t *testing.T) {
	cached := []textual.Entity{{Name: "Mar", Type: textual.Person}, {Name: "Mara Quill", Type: textual.Person}}
	got := withOwner(cached, "Mara Quill Brands LLC")
	if got[0].Type != textual.Person || got[1].Type != textual.Company || cached[1].Type != textual.Person {
		t.Errorf("got %v from %v", got, cached)
	}
}

func TestCompetitors(t *testing.T) {
	for _, c := range []struct {
		kind, industry, other string
		want                  bool
	}{
		{"Health", "Hospital & Health Care", "mayoclinic.org", true},
		{"Health", "Hospital & Health Care", "nih.gov", false},
		{"News/Media", "Newspapers", "latimes.com", true},
		{"News/Media", "Newspapers", "lemonde.fr", false},
		{"Shopping", "Retail", "latimes.com", false},
		{"Shopping", "Retail", "walmart.com", true},
		{"Shopping", "Retail", "tiki.vn", false},
	} {
		var r Result
		node, _ := taxonomy.Filtering().ByPath(c.kind)
		r.Categories.Filtering = []classify.Category{{Node: node, Confidence: 0.9}}
		if other, _ := knownsite.Lookup(c.other); mayCompete(&r, &similar.Site{Countries: []string{"US"}, Domestic: company.IsDomestic(c.industry)}, other.Site) != c.want {
			t.Errorf("%+v", c)
		}
	}
}

func TestMarkets(t *testing.T) {
	for _, c := range []struct{ domain, language, first string }{
		{"shop.co.uk", "en", "GB"}, {"shop.ca", "en", "CA"}, {"shop.io", "en", "US"}, {"shop.com", "ja", "JP"}, {"shop.at", "de", "AT"},
	} {
		var r Result
		r.Categories.Domain, r.Categories.Language = c.domain, c.language
		if got := markets(&r); got[0] != c.first {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

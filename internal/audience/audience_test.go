package audience

import (
	"encoding/json"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"

	"sitelens/internal/classify"
	"sitelens/internal/page"
	"sitelens/internal/phrase"
	"sitelens/internal/taxonomy"
	"sitelens/internal/testenv"
)

func segment(tb testing.TB, path, html string) Result {
	tb.Helper()
	var categories []classify.Category
	if path != "" {
		node, ok := taxonomy.IABv3().ByPath(path)
		if !ok {
			tb.Fatalf("no category %q", path)
		}
		categories = []classify.Category{{Node: node, Confidence: 0.9}}
	}
	return Segment(page.Parse(&url.URL{Scheme: "https", Host: "site.example", Path: "/a"}, html), categories)
}

func TestVocabularySizes(t *testing.T) {
	sizes, terms := map[string]int{}, 0
	for _, field := range Vocabulary() {
		sizes[field.Name] = len(field.Terms)
		terms += len(field.Terms)
	}
	for name, want := range map[string]int{"age_bracket": 8, genderSkew: 5, "life_stage": 14, "income_level": 6, "education_level": 7, subInterests: 285, intent: 283} {
		if sizes[name] != want {
			t.Errorf("%s has %d values, want %d", name, sizes[name], want)
		}
	}
	if unique := len(vocabulary().byCode); unique != terms {
		t.Errorf("%d terms share %d codes", terms, unique)
	}
}

func TestIDsMatchIAB(t *testing.T) {
	data, err := os.ReadFile(testenv.Shared(t, "reference", "taxonomy", "iab", "audience-1.1.tsv"))
	testenv.Check(t, err)
	names := map[string]string{}
	for line := range strings.Lines(string(data)) {
		cells := strings.Split(line, "\t")
		tiers := slices.DeleteFunc(cells[4:10], func(s string) bool { return s == "" })
		names[cells[1]] = strings.TrimSpace(tiers[len(tiers)-1])
	}
	for _, term := range vocabulary().byCode {
		for _, id := range term.IAB {
			if names[id] == "" || strings.Contains(term.Code, ".") && names[id] != term.Label {
				t.Errorf("%s is %q, but IAB's row %s is %q", term.Code, term.Label, id, names[id])
			}
		}
	}
}

func TestTablesNameRealCodesAndTopics(t *testing.T) {
	var codes, topics []string
	for name, list := range topicRules() {
		codes, topics = append(codes, list...), append(topics, name)
	}
	for label := range phrase.Rows(table("cues")) {
		codes = append(codes, strings.Fields(label)...)
	}
	for _, code := range codes {
		if term, ok := vocabulary().byCode[code]; !ok || term.Withheld {
			t.Errorf("%s is unknown or withheld", code)
		}
	}
	for _, name := range append(topics, vocabulary().withheldTopics...) {
		if !slices.ContainsFunc(taxonomy.IABv3().Nodes(), func(n taxonomy.Node) bool {
			return strings.HasSuffix(taxonomy.Separator+n.Path, taxonomy.Separator+name)
		}) {
			t.Errorf("no category is named %q", name)
		}
	}
}

const shop = `<title>Shop</title><p>Now $25.00</p><form><button>Add to cart</button></form>`

func TestEveryTopicGivesOnlyLabelledHarmlessCodes(t *testing.T) {
	for _, node := range taxonomy.IABv3().Nodes() {
		r := segment(t, node.Path, shop)
		for _, f := range r.Evidence {
			if term := vocabulary().byCode[f.Code]; term.Withheld || r.Labels[f.Code] == "" || f.Reason == "" {
				t.Errorf("%s gives %+v", node.Path, f)
			}
		}
		for _, code := range r.Interests.Tier2 {
			if !slices.Contains(r.Interests.Tier1, parentCode(code)) {
				t.Errorf("%s gives %s without its parent", node.Path, code)
			}
		}
		sensitive := node.Within("Medical Health") || node.Within("Religion & Spirituality") || node.Within("Sensitive Topics")
		if sensitive && len(r.Personas)+len(r.Interests.Tier1)+len(r.PurchaseIntent.Codes)+len(r.DemographicFindings()) > 0 {
			t.Errorf("%s gives %+v", node.Path, r)
		}
	}
}

func TestSegment(t *testing.T) {
	for _, c := range []struct{ name, topic, html, want, not string }{
		{
			"software for data teams", "Technology & Computing > Computing > Data Storage and Warehousing",
			`<title>Analytics software for data teams</title><p>Trusted by the Fortune 500 and global enterprises.</p><p><a href="/demo">Request a demo</a></p>`,
			"b2b data_analytics senior_ic director 5001_plus upper_middle INT.tech_computing PI.software.computer_software", "b2c",
		},
		{
			"a topic is no intent", "Automotive > Auto Type > Luxury Cars", `<title>A history of the grand tourer</title><p>The firm was sold for $3 million.</p>`,
			"b2c INT.automotive INT.automotive.luxury_cars", "PI.automotive_ownership.new_vehicles listed_prices",
		},
		{
			"a dealer", "Automotive > Auto Type > Luxury Cars", `<title>Grand tourers</title><p>From $90,000. <a href="/stock">View inventory</a></p>`,
			"PI.automotive_ownership.new_vehicles high_income listed_prices product_page", "",
		},
		{"a product finer than its topic", "Home & Garden", `<title>Corner sofa in linen</title>` + shop, "PI.furniture.sofas", ""},
		{"a shop for both", "Style & Fashion", `<title>Men's and women's shoes</title>` + shop, "balanced PI.clothing_accessories.footwear", "strongly_male leans_female"},
		{"stated readers", "Travel > Travel Type > Cruises", `<title>Cruises for seniors</title>`, "65_74 retiree retired", "25_34"},
		{"a firm's age", "Real Estate", `<title>Selling homes for over 65 years</title>`, "b2c", "65_74 retiree"},
		{"a paywall", "Sports", `<script type="application/ld+json">{"@type":"WebPage","isPartOf":{"@type":["CreativeWork","Product"],"name":"Digital access"}}</script><p>The derby ended level.</p>`,
			"INT.sports", "PI.sporting_goods.athletics_equipment product_page"},
		{"a recipe", "Food & Drink > Cooking", `<script type="application/ld+json">{"@type":"Recipe"}</script><p>Buy now: a pan.</p>`, "recipe INT.food_drink.cooking", "PI.consumer_packaged_goods.edible"},
	} {
		labels := segment(t, c.topic, c.html).Labels
		for _, code := range strings.Fields(c.want + " " + c.not) {
			if _, has := labels[code]; has != slices.Contains(strings.Fields(c.want), code) {
				t.Errorf("%s: %s returned is %v among %v", c.name, code, has, labels)
			}
		}
	}
}

func TestASensitiveTopicThatTiesWithholdsTheRest(t *testing.T) {
	travel, _ := taxonomy.IABv3().ByPath("Travel")
	faith, _ := taxonomy.IABv3().ByPath("Religion & Spirituality")
	for confidence, withheld := range map[float64]bool{0.39: true, 0.1: false} {
		r := Segment(page.FromText(nil, "A long road."), []classify.Category{{Node: travel, Confidence: 0.4}, {Node: faith, Confidence: confidence}})
		if len(r.Interests.Tier1) == 0 != withheld {
			t.Errorf("at %v: %v", confidence, r.Interests.Tier1)
		}
	}
}

func TestNoEvidenceIsEmptyAndLow(t *testing.T) {
	data, err := json.Marshal(segment(t, "", "<p>Hello there</p>"))
	testenv.Check(t, err)
	for _, want := range []string{`"audience_type":null`, `"age_bracket":[],"gender_skew":null`, `"codes":[],"confidence":"low"`, `"personas":[]`, `"labels":{}`} {
		if !strings.Contains(string(data), want) {
			t.Errorf("%s lacks %s", data, want)
		}
	}
}

func TestLegacyHasLabelsForCodes(t *testing.T) {
	r := segment(t, "Pets > Dogs", shop)
	legacy := r.Legacy()
	if !slices.Equal(legacy.Interests.Tier2, []string{"Dogs"}) || legacy.Interests.Confidence != High || legacy.Labels != nil {
		t.Errorf("got %+v", legacy)
	}
	if r.Evidence[0].Code == "" {
		t.Error("Legacy changed the structured result")
	}
}

func BenchmarkSegment(b *testing.B) {
	var pages []*page.Page
	for _, saved := range testenv.Pages(b) {
		u, _ := url.Parse(saved.URL)
		pages = append(pages, page.Parse(u, saved.HTML()))
	}
	node, _ := taxonomy.IABv3().ByPath("Pets > Dogs")
	for i := 0; b.Loop(); i++ {
		Segment(pages[i%len(pages)], []classify.Category{{Node: node, Confidence: 0.9}})
	}
}

// FuzzSegment keeps its texts short: the fuzzer shrinks each new find in quadratic time.
func FuzzSegment(f *testing.F) {
	for _, seed := range []string{"$3 million, 5 €", "Best shoes for men", "100円 add to cart"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if len(text) > 32 {
			t.Skip()
		}
		r := segment(t, "Style & Fashion", "<title>"+text+"</title><p>"+strings.Repeat(text+" a b c ", 2))
		for _, found := range r.Evidence {
			if r.Labels[found.Code] == "" || found.Reason == "" || vocabulary().byCode[found.Code].Withheld {
				t.Errorf("got %+v", found)
			}
		}
	})
}

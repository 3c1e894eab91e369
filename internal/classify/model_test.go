package classify_test

import (
	"encoding/json"
	"errors"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sitelens/internal/classify"
	"sitelens/internal/page"
	"sitelens/internal/testenv"
)

const cyclingReport = "The peloton caught the breakaway on the last climb, and the sprinter won the stage to keep the yellow jersey in the Tour de France."

func load(tb testing.TB) *classify.Model {
	tb.Helper()
	model, err := classify.Load()
	testenv.Check(tb, err)
	return model
}

func text(tb testing.TB, model *classify.Model, input string) classify.Result {
	tb.Helper()
	result, err := model.Text(input, classify.Options{})
	testenv.Check(tb, err)
	return result
}

func TestText(t *testing.T) {
	model := load(t)
	for _, c := range []struct{ text, v3, v2, filtering string }{
		{cyclingReport, "Sports > Cycling", "Sports > Cycling", "Sports & Recreation"},
		{"Der Stürmer traf zweimal, und der Verein führt die Bundesliga an.", "Sports > Soccer", "Sports > Soccer", "Sports & Recreation"},
		{"Рецепт борща: свёкла, капуста, говядина, варить два часа", "Food & Drink", "Food & Drink", "Food"},
		{"央行宣布降息，股市大涨，人民币汇率走强", "Business and Finance", "Business and Finance", ""},
		{"Der Richter verurteilte den Angeklagten, der Anwalt legt Berufung ein", "Law", "News and Politics > Law", ""},
		{"Our clinic offers free STI tests, condoms and contraception advice. Confidential sexual health appointments with a nurse.", "Medical Health", "Medical Health", "Health"},
		{"Helpline for people who struggle with gambling addiction: counselling, recovery groups and treatment", "Medical Health", "Medical Health", "Health"},
		{"Online casino: slots, roulette and blackjack, with 100 free spins on your first deposit", "", "", "Gambling"},
	} {
		result := text(t, model, c.text)
		for i, got := range [][]classify.Category{result.V3, result.V2, result.Filtering} {
			if want := []string{c.v3, c.v2, c.filtering}[i]; want != "" && !got[0].Within(want) {
				t.Errorf("%q: got %v, want %s first", c.text, got, want)
			}
		}
	}
}

func TestAPageAboutAHarmIsNotThatHarm(t *testing.T) {
	model := load(t)
	for input, harm := range map[string]string{
		"Free STI tests, condoms and emergency contraception. If you have had unprotected sex, book an appointment with a nurse.": "Adult",
		"Breast cancer screening: how to check your breasts and nipples for lumps":                                                "Adult",
		"Sex education for teens: puberty, consent and safe sex, explained by teachers":                                           "Adult",
		"Police charged a man with sexual assault, the court heard on Monday":                                                     "Adult",
		"How to stop drinking: alcohol rehab and detox programs":                                                                  "Alcohol",
		"Opioid overdose deaths rose last year, health officials say":                                                             "Illegal Drugs",
		"Senators vote on the gun control bill as the president urges Congress to act":                                            "Weapons",
		"Coffee roaster selling espresso beans, decaf and tea by subscription":                                                    "Alcohol",
		"Troops advanced under shelling as the ceasefire collapsed, and twelve soldiers were killed, the ministry said":           "Violence",
		"Toy store: dolls, toys and games for girls and boys of all ages":                                                         "Adult",
		"Nicotine patches and counselling help you to quit smoking":                                                               "Tobacco",
	} {
		if got := text(t, model, input).Filtering; slices.ContainsFunc(got, func(c classify.Category) bool { return c.Path == harm }) {
			t.Errorf("%q: %v", input, got)
		}
	}
}

func TestNoWords(t *testing.T) {
	model := load(t)
	for _, input := range []string{"", " \n", "12 34 !?", "\x00\xff"} {
		if _, err := model.Text(input, classify.Options{}); !errors.Is(err, classify.ErrNoWords) {
			t.Errorf("%q: got %v, want ErrNoWords", input, err)
		}
	}
}

func TestUnknownWordsGetLowConfidence(t *testing.T) {
	model := load(t)
	for _, input := range []string{"zxqvj", "the", "hello there"} {
		if result := text(t, model, input); result.V3[0].Confidence > 0.3 || result.Filtering[0].Confidence > 0.5 {
			t.Errorf("%q: %v, %v", input, result.V3[0], result.Filtering[0])
		}
	}
}

func TestExplain(t *testing.T) {
	result, err := load(t).Text(cyclingReport, classify.Options{Explain: true})
	testenv.Check(t, err)
	for _, first := range []classify.Category{result.V3[0], result.V2[0], result.Filtering[0]} {
		if !slices.Contains(first.Phrases, "peloton") || slices.Contains(first.Phrases, "the") {
			t.Errorf("%s is explained by %q", first.Path, first.Phrases)
		}
	}
}

func TestMarkupShowsTheKindOfSite(t *testing.T) {
	model := load(t)
	body := "<title>Gravel bikes</title><p>Our gravel bikes have carbon forks, disc brakes and room for wide tyres on long rides.</p>"
	for _, c := range []struct{ address, markup, want string }{
		{"https://a.example/gravel", "", "Sports & Recreation"},
		{"https://a.example/gravel", `<meta property="og:type" content="product"><a href="/cart">Cart</a>`, "Shopping"},
		{"https://a.example/gravel", `<meta name="generator" content="Discourse 3">`, "Forums / Message Boards"},
		{"https://roads.gov.example.com/gravel", "", "Sports & Recreation"},
	} {
		u, _ := url.Parse(c.address)
		result, err := model.Page(page.Parse(u, c.markup+body), classify.Options{})
		testenv.Check(t, err)
		if got := result.Filtering[0].Path; got != c.want || !result.V3[0].Within("Sports > Cycling") {
			t.Errorf("%s %s: got %v and %v, want %s", c.address, c.markup, result.Filtering, result.V3[0], c.want)
		}
	}
}

func TestListsAreWellFormed(t *testing.T) {
	model := load(t)
	vocabulary := strings.Fields(cyclingReport + " loan mortgage recipe 足球 porn guitar hotel vaccine Straße рецепт zxqvj")
	testenv.Property(t, func(t *rapid.T) {
		input := strings.Join(rapid.SliceOfN(rapid.SampledFrom(vocabulary), 1, 12).Draw(t, "words"), " ") + rapid.String().Draw(t, "noise")
		result, err := model.Text(input, classify.Options{Explain: true})
		if err != nil {
			t.Fatal(err)
		}
		for _, list := range [][]classify.Category{result.V3, result.V2, result.Filtering} {
			if len(list) < 1 || len(list) > 5 {
				t.Fatalf("%d categories", len(list))
			}
			for i, c := range list {
				if !(c.Confidence >= 0 && c.Confidence <= 1) || (i > 0 && c.Confidence > list[i-1].Confidence) {
					t.Fatalf("confidences: %v", list)
				}
				if slices.ContainsFunc(list[:i], func(o classify.Category) bool { return o.Within(c.Path) || c.Within(o.Path) }) {
					t.Fatalf("%s stands beside its own line: %v", c.Path, list)
				}
			}
		}
		again, _ := model.Text(input, classify.Options{Explain: true})
		encoded, _ := json.Marshal(again)
		var decoded classify.Result
		if err := json.Unmarshal(encoded, &decoded); err != nil || !reflect.DeepEqual(decoded, result) {
			t.Fatalf("a second call, through JSON, gave %v, want %v (%v)", decoded, result, err)
		}
	})
}

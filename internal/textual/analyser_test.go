package textual

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/url"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"sitelens/internal/page"
	"sitelens/internal/testenv"
)

const homePage = `<html lang="en"><title>Fernhill Roasters | Specialty coffee from Portland</title>
<meta name="description" content="Fernhill Roasters sells specialty coffee to cafes and homes in Oregon.">
<meta name="keywords" content="coffee beans, cheap car insurance">
<script type="application/ld+json">[{"@type":"Product","name":"Morning Ember"},{"@type":"Person","name":"Absent Author"}]</script>
<nav><a href="/a">Our Story</a> <a href="/b">Gift Cards</a> <a href="/c">Contact Us</a></nav>
<main><h1>Fresh Coffee Delivered Weekly</h1><a href="/d">Shop Now</a><h2>Why Choose Us</h2>
<p>Maria Lindqvist started the roastery in Portland after ten years at Starbucks.
We roast specialty coffee in small batches, and our customers love its wonderful flavour.</p>
<p>Morning Ember is a delicious espresso blend of coffee beans from Ethiopia. Each espresso blend is tested with the University of Oregon.</p>
<p>By continuing you accept our privacy policy and the terms of Globex Corporation.</p></main>`

func TestHomePage(t *testing.T) {
	got := load(t).Analyse(page.Parse(&url.URL{Scheme: "https", Host: "www.fernhillroasters.com"}, homePage))
	types := map[string]EntityType{}
	for _, e := range got.Entities {
		types[e.Name] = e.Type
	}
	want := map[string]EntityType{
		"Fernhill Roasters": Brand, "Portland": Location, "Oregon": Location, "Ethiopia": Location, "Maria Lindqvist": Person,
		"Starbucks": Company, "Morning Ember": Product, "University of Oregon": Organization,
	}
	if !reflect.DeepEqual(types, want) {
		t.Errorf("entities = %v, want %v", types, want)
	}
	if !slices.Contains(got.Keywords, "specialty coffee") || !slices.Contains(got.Keywords, "espresso blend") {
		t.Errorf("keywords = %q", got.Keywords)
	}
	if !slices.Contains(got.Tags, "coffee beans") || slices.Contains(got.Tags, "cheap car insurance") {
		t.Errorf("tags = %q, want the publisher's keyword that fits and not the other", got.Tags)
	}
	if len(got.Topics) == 0 || !strings.Contains(strings.ToLower(got.Topics[0].Title), "coffee") {
		t.Errorf("topics = %q", got.Topics)
	}
	if !strings.HasPrefix(got.Summary, "Fernhill Roasters sells") {
		t.Errorf("summary = %q", got.Summary)
	}
}

func TestOneThingIsNamedOnce(t *testing.T) {
	markup := `<html lang="en"><p>We met researchers from University College London in the United States last year.
		The students at UCL were glad, and the staff at UCL have now flown back to the U.S. for a month. Our steel comes from the Earle Hanson Company in Ohio.`
	var got []string
	for _, e := range load(t).Analyse(page.Parse(nil, markup)).Entities {
		got = append(got, e.Name+": "+string(e.Type))
	}
	slices.Sort(got)
	if want := []string{"Earle Hanson Company: Company", "Ohio: Location", "United States: Location", "University College London: Organization"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestSmallPrintAndLoneAdjectivesAreNoSubject(t *testing.T) {
	markup := `<html lang="en"><title>Financial coaching</title><p>We teach young families financial habits and budgeting. Financial stress fades with good budgeting.
		Our financial coaches love budgeting.<p>The coupon is not valid with other coupons, and some restrictions may apply to the coupon.`
	got := load(t).Analyse(page.Parse(nil, markup))
	if text := strings.ToLower(fmt.Sprintf("%q", got.Topics)); strings.Contains(text, `{"financial"`) || strings.Contains(text+got.Summary, "coupon") || !strings.Contains(text, "budgeting") {
		t.Errorf("got %+v", got)
	}
}

func TestSentiment(t *testing.T) {
	a := load(t)
	for text, want := range map[string]Label{
		"The staff were friendly and the food was wonderful.":                 Positive,
		"The staff were rude and the food was terrible.":                      Negative,
		"The battery is not good at all.":                                     Negative,
		"The hotel staff were not polite.":                                    Negative,
		"The office is on the second floor of the building.":                  Neutral,
		"El hotel es maravilloso y la comida es excelente.":                   Positive,
		"Der Service war schrecklich und das Essen war leider auch schlecht.": Negative,
	} {
		if got := a.Analyse(page.FromText(nil, text)).Sentiment; got == nil || got.Label != want {
			t.Errorf("%q: %+v, want %s", text, got, want)
		}
	}
}

func TestEachEntityHasItsOwnSentiment(t *testing.T) {
	text := "Critics praised Anna Keller for her brilliant and inspiring work. Tom Becker was accused of fraud and condemned for his lies."
	got := map[string]Label{}
	for _, e := range load(t).Analyse(page.FromText(nil, text)).Entities {
		got[e.Name] = e.Sentiment
	}
	if want := (map[string]Label{"Anna Keller": Positive, "Tom Becker": Negative}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAContrastSplitsTheSentiment(t *testing.T) {
	got := map[string]Label{}
	for _, e := range load(t).Analyse(page.FromText(nil, "I love the wonderful people at Starbucks, but Verizon was rude, awful and terrible.")).Entities {
		got[e.Name] = e.Sentiment
	}
	if want := (map[string]Label{"Starbucks": Positive, "Verizon": Negative}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAShortPageHasATopic(t *testing.T) {
	markup := `<html lang="de"><p>Wir backen jeden Morgen frisches Roggenbrot aus Sauerteig.`
	if got := load(t).Analyse(page.Parse(nil, markup)).Topics; len(got) == 0 {
		t.Error("no topic")
	}
}

func TestALoneWordIsNoEntity(t *testing.T) {
	if got := load(t).Analyse(page.FromText(nil, "hello")).Entities; got != nil {
		t.Errorf("got %+v", got)
	}
}

func TestLabelsAreNoEntities(t *testing.T) {
	markup := `<title>Home</title><h2>Meet Our Team</h2><button>Request A Demo</button><h3>Latest Insights</h3>
<p>Please visit our Support Center or read the Getting Started Guide before you write to the Managing Director about it.</p>`
	if got := load(t).Analyse(page.Parse(nil, markup)).Entities; got != nil {
		t.Errorf("got %+v", got)
	}
}

func TestUnsupportedLanguageGetsNoGuesses(t *testing.T) {
	got := load(t).Analyse(page.FromText(nil, "Watu wengi wa Nairobi na Mombasa wanapenda kunywa chai kwa sababu ni nzuri katika asubuhi ya baridi."))
	if got.Sentiment != nil || got.Entities != nil {
		t.Errorf("got %+v", got)
	}
}

func TestSentences(t *testing.T) {
	got := slices.Collect(sentences(`Dr. J. Smith paid $3.50 in the U.S. market. "Why?" he asked. 好。再见`))
	if want := []string{"Dr. J. Smith paid $3.50 in the U.S. market.", `"Why?" he asked.`, "好。", "再见"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestFeaturesMatchTraining(t *testing.T) {
	data, err := os.ReadFile("testdata/features.json")
	testenv.Check(t, err)
	var golden map[string]map[string][]uint64
	testenv.Check(t, json.Unmarshal(data, &golden))
	for text, want := range golden {
		words, got := load(t).read(page.FromText(nil, "")).split(text), map[string][]uint64{}
		for name, inputs := range map[string][]input{"names": nameInputs(words, "de"), "sentiment": sentimentInputs(words, "en")} {
			got[name] = make([]uint64, len(inputs))
			for i, in := range inputs {
				for _, f := range in.features {
					got[name][i] += uint64(f)
				}
			}
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}

func TestTruncatedNetworkIsRefused(t *testing.T) {
	for _, size := range []int{0, 20, 9000, len(namesFile) - 1} {
		if _, err := readNetwork(namesFile[:size]); err == nil {
			t.Errorf("%d bytes were accepted", size)
		}
	}
}

// checkGrounded holds an analysis to its promises: everything is quoted from the page, and numbers are in range.
func checkGrounded(t *testing.T, p *page.Page, got Analysis) {
	t.Helper()
	fold := func(text string) string { return strings.Join(strings.Fields(strings.ToLower(text)), " ") }
	source := fold(strings.Join([]string{p.Title, p.Description, p.Text, p.Rest, strings.Join(p.Keywords, " ")}, " "))
	quoted := slices.Concat(got.Keywords, got.Tags)
	for _, topic := range got.Topics {
		quoted = append(quoted, topic.Description)
	}
	for _, e := range got.Entities {
		quoted = append(quoted, e.Name, e.Context)
		if e.Type == "" || max(e.Score, -e.Score) > 100 {
			t.Errorf("%v: entity %+v", p.URL, e)
		}
	}
	for _, text := range quoted {
		if text == "" || !strings.Contains(source, fold(strings.Trim(text, "…"))) {
			t.Errorf("%v: %q is not on the page", p.URL, text)
		}
	}
	if s := got.Sentiment; s != nil {
		d := s.Distribution
		if d.Positive+d.Neutral+d.Negative != 100 || min(d.Positive, d.Neutral, d.Negative) < 0 || max(s.Score, -s.Score, s.Confidence) > 100 || len(s.Tone) == 0 {
			t.Errorf("%v: sentiment %+v", p.URL, s)
		}
	}
}

func TestSavedPagesAreGrounded(t *testing.T) {
	a := load(t)
	for _, p := range savedPages(t) {
		checkGrounded(t, p, a.Analyse(p))
	}
}

func hugeTexts() map[string]string {
	var names strings.Builder
	for i := range 40000 {
		fmt.Fprintf(&names, "Anna Kel%c%cer met IBM in Paris %d. ", 'a'+i%26, 'a'+i/26%26, i)
	}
	return map[string]string{
		"names": names.String(), "one word": strings.Repeat("a", 1<<20), "signs": strings.Repeat("A-", 1<<19),
		"unspaced": strings.Repeat("咖啡很好喝", 1<<16), "lines": strings.Repeat("Go\n", 1<<18),
	}
}

func TestHugeTextIsReadInPart(t *testing.T) {
	a := load(t)
	for name, text := range hugeTexts() {
		p, size := page.FromText(nil, text), 0
		for _, s := range a.read(p).sentences {
			size += len(s.text)
		}
		if size > 12000 {
			t.Errorf("%s: %d bytes were read", name, size)
		}
		checkGrounded(t, p, a.Analyse(p))
	}
}

func TestShuffledWordsAreGrounded(t *testing.T) {
	pieces := strings.Split(`Anna|Keller|Google|Pro|Inc|U.S|The|the|of|is|and|coffee|beans|not|Paris|University|İzmir|咖啡|19|s|.|. |-|'|,|+|#|"|…|&|_`, "|")
	a, chance := load(t), rand.New(rand.NewPCG(1, 2)) //nolint:gosec // seeded on purpose
	soup := func() string {
		var text strings.Builder
		for range chance.IntN(25) {
			text.WriteString(pieces[chance.IntN(len(pieces))] + strings.Repeat(" ", min(chance.IntN(4), 1)))
		}
		return text.String()
	}
	for range 1000 {
		markup := fmt.Sprintf(`<title>%s</title><meta property="og:site_name" content="%s"><h1>%s</h1><p>%s`, soup(), pieces[chance.IntN(len(pieces))], soup(), soup())
		for _, p := range []*page.Page{page.FromText(nil, soup()), page.Parse(&url.URL{Host: "annakeller.example"}, markup)} {
			p.Language = "en"
			checkGrounded(t, p, a.Analyse(p))
		}
	}
}

// FuzzAnalyse puts a short text in one place of a page, or on its own. The fuzzer shrinks
// each new find in quadratic time, so with whole pages for inputs it does little else.
func FuzzAnalyse(f *testing.F) {
	places := []string{
		"", "<title>%s</title>", "<h1>%s</h1><p>%s", "<p>We think that %s is a fine thing.",
		`<meta property="og:site_name" content="%s"><title>%s</title><p>%s is here.`,
		`<script type="application/ld+json">{"@type":"Person","name":"%s"}</script><p>They met %s in the town.`,
	}
	languages := []string{"en", "de", "ja"}
	for place := range places {
		for i, text := range []string{"Anna Keller", "A. - B's U.S.-", "İzmir ǅ ẞ é́ 咖啡ー。", "\xff Paris is big.", "|_|", "IBM Pro, but not C++"} {
			f.Add(uint8(place), uint8(i), text)
		}
	}
	a := load(f)
	f.Fuzz(func(t *testing.T, place, language uint8, text string) {
		if len(text) > 32 {
			t.Skip()
		}
		p := &page.Page{Text: text}
		if markup := places[int(place)%len(places)]; markup != "" {
			p = page.Parse(&url.URL{Host: "annakeller.example"}, strings.ReplaceAll(markup, "%s", text))
		}
		p.Language = languages[int(language)%len(languages)]
		if got := a.Analyse(p); utf8.ValidString(text) {
			checkGrounded(t, p, got)
		}
	})
}

func BenchmarkSavedPages(b *testing.B) {
	a, pages := load(b), savedPages(b)
	for i := 0; b.Loop(); i++ {
		a.Analyse(pages[i%len(pages)])
	}
}

func BenchmarkHugeText(b *testing.B) {
	a := load(b)
	for name, text := range hugeTexts() {
		p := page.FromText(nil, text)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				a.Analyse(p)
			}
		})
	}
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		load(b)
	}
}

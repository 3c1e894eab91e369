package page

import (
	"net/url"
	"strings"
	"testing"
	"time"
	"unicode"

	readability "codeberg.org/readeck/go-readability/v2"
	"golang.org/x/net/html"

	"sitelens/internal/testenv"
)

func mustURL(tb testing.TB, raw string) *url.URL {
	tb.Helper()
	u, err := url.Parse(raw)
	if err != nil {
		tb.Fatal(err)
	}
	return u
}

// A tally is the mean of scores between 0 and 1.
type tally struct {
	sum float64
	n   int
}

func (t *tally) add(score float64) { t.sum += score; t.n++ }

func (t *tally) count(ok bool) bool {
	if t.n++; ok {
		t.sum++
	}
	return ok
}

func (t *tally) require(tb testing.TB, what string, floor float64) {
	tb.Helper()
	mean := t.sum / float64(t.n)
	tb.Logf("%s: %.3f over %d", what, mean, t.n)
	if !(mean >= floor) {
		tb.Errorf("%s is below %.2f", what, floor)
	}
}

func TestSavedPagesStateAndLanguage(t *testing.T) {
	var content, language, caught, parked tally
	for _, saved := range testenv.Pages(t) {
		p := Parse(mustURL(t, saved.URL), saved.HTML())
		verdict := p.Judge(saved.Status, saved.Header())
		ok := true
		switch {
		case saved.IsContent():
			ok = content.count(verdict.State == Content)
			if saved.Lang != "" && !language.count(p.Language == saved.Lang) {
				t.Logf("%s: language %q, labelled %q", saved.File, p.Language, saved.Lang)
			}
		case saved.Kind == "parked":
			caught.count(verdict.State != Content)
			ok = parked.count(verdict.State == Parked)
		case saved.Kind != "js_shell" && saved.Kind != "age_gate": // these may say enough to be content
			ok = caught.count(verdict.State != Content)
		}
		if !ok {
			t.Logf("%s: %v, labelled %s", saved.File, verdict, saved.Kind)
		}
	}
	content.require(t, "content judged content", 0.97)
	language.require(t, "language", 0.96)
	caught.require(t, "walls, errors, placeholders, stubs and parked pages caught", 0.90)
	parked.require(t, "parked judged parked", 0.85)
}

// wordF1 compares two texts as bags of words, a character being a word in Chinese and Japanese.
func wordF1(got, want string) float64 {
	split := func(s string) []string {
		var b strings.Builder
		for _, r := range strings.ToLower(s) {
			switch {
			case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana):
				b.WriteString(" " + string(r) + " ")
			case unicode.In(r, unicode.L, unicode.N, unicode.M):
				b.WriteRune(r)
			default:
				b.WriteByte(' ')
			}
		}
		return strings.Fields(b.String())
	}
	gotWords, wantWords, bag, shared := split(got), split(want), map[string]int{}, 0
	for _, w := range wantWords {
		bag[w]++
	}
	for _, w := range gotWords {
		if bag[w]--; bag[w] >= 0 {
			shared++
		}
	}
	return 2 * float64(shared) / float64(len(gotWords)+len(wantWords))
}

func TestSavedPagesMainText(t *testing.T) {
	var ours, peer [2]tally // articles, other pages
	for _, saved := range testenv.Pages(t) {
		if saved.GoldText == "" {
			continue
		}
		group, u := 1, mustURL(t, saved.URL)
		if saved.Kind == "article" {
			group = 0
		}
		var text strings.Builder
		if article, err := readability.FromReader(strings.NewReader(saved.HTML()), u); err == nil && article.Node != nil {
			if err := article.RenderText(&text); err != nil {
				t.Fatal(err)
			}
		}
		got := Parse(u, saved.HTML()).Text
		score, peerScore := wordF1(got, saved.GoldText), wordF1(text.String(), saved.GoldText)
		ours[group].add(score)
		peer[group].add(peerScore)
		if score < peerScore-0.15 {
			t.Logf("%s (%s): %.2f against %.2f; %d bytes for %d", saved.File, saved.Kind, score, peerScore, len(got), len(saved.GoldText))
		}
	}
	ours[0].require(t, "word F1, articles", 0.90)
	peer[0].require(t, "  go-readability", 0)
	ours[1].require(t, "word F1, other pages", 0.72)
	peer[1].require(t, "  go-readability", 0)
}

func TestLanguageOfSentences(t *testing.T) {
	var all tally
	wrong := map[string]int{}
	for _, row := range testenv.Dataset[testenv.Example](t, "sib200", "dev") {
		if got := DetectLanguage(row.Text, ""); !all.count(got == primaryLanguage(row.Lang)) {
			wrong[row.Lang+">"+got]++
		}
	}
	t.Log(wrong)
	all.require(t, "language of single sentences", 0.93)
}

// BenchmarkSavedPages reads each page both ways in turn, so that the ratio holds on a busy machine.
func BenchmarkSavedPages(b *testing.B) {
	saved := testenv.Pages(b)
	markup := make([]string, len(saved))
	for i := range saved {
		markup[i] = saved[i].HTML()
	}
	var ours, tree, elements time.Duration
	for b.Loop() {
		for i, text := range markup {
			u := mustURL(b, saved[i].URL)
			start := time.Now()
			p := Parse(u, text)
			p.Judge(saved[i].Status, nil)
			parsed := time.Now()
			p.Elements()
			listed := time.Now()
			if _, err := html.Parse(strings.NewReader(text)); err != nil {
				b.Fatal(err)
			}
			ours, elements, tree = ours+parsed.Sub(start), elements+listed.Sub(parsed), tree+time.Since(listed)
		}
	}
	b.ReportMetric(ours.Seconds()*1000/float64(b.N*len(saved)), "ms/page")
	b.ReportMetric(ours.Seconds()/tree.Seconds(), "x-html.Parse")
	b.ReportMetric(elements.Seconds()/tree.Seconds(), "elements-x-html.Parse")
}

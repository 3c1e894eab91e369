package textual

import (
	"cmp"
	"hash/crc32"
	"maps"
	"math"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"

	"sitelens/internal/encoder"
	"sitelens/internal/page"
	"sitelens/internal/testenv"
)

type labelled struct {
	testenv.Example
	Entities []struct {
		Start, End  int
		Label, Text string
	}
}

func load(tb testing.TB) *Analyser {
	tb.Helper()
	e, err := encoder.Load()
	testenv.Check(tb, err)
	a, err := Load(e)
	testenv.Check(tb, err)
	return a
}

// rows reads the dev rows or, with SITELENS_TUNE set, the train rows that `python -m textual --tune` leaves out.
func rows(t *testing.T, name string) []labelled {
	t.Helper()
	if os.Getenv("SITELENS_TUNE") == "" {
		return testenv.Dataset[labelled](t, name, "dev")
	}
	return slices.DeleteFunc(testenv.Dataset[labelled](t, name, "train"), func(row labelled) bool {
		return crc32.ChecksumIEEE([]byte(row.Text))%5 != 0
	})
}

type tally struct{ right, found, wanted float64 }

func (c tally) f1() float64 { return 2 * c.right / (c.found + c.wanted) }

// scoreEntities compares each row's distinct names, which must match in full and in type. Types other
// than person, organization and place are left out on both sides, since the sets do not share them.
func scoreEntities(t *testing.T, set string) map[string]tally {
	t.Helper()
	coarse := map[string]string{
		"Person": "PER", "Company": "ORG", "Organization": "ORG", "Brand": "ORG", "Location": "LOC", "PER": "PER", "ORG": "ORG", "LOC": "LOC",
		"person": "PER", "corporation": "ORG", "group": "ORG", "location": "LOC",
	}
	a, byLanguage := load(t), map[string]tally{}
	for _, row := range rows(t, set) {
		c, wanted := byLanguage[row.Lang], map[string]bool{}
		for _, e := range row.Entities {
			if coarse[e.Label] != "" {
				wanted[coarse[e.Label]+strings.ToLower(e.Text)] = true
			}
		}
		c.wanted += float64(len(wanted))
		for _, e := range a.Analyse(page.FromText(nil, row.Text)).Entities {
			if kind := coarse[string(e.Type)]; kind != "" {
				c.found++
				c.right += float64(flag(wanted[kind+strings.ToLower(e.Name)]))
			}
		}
		byLanguage[row.Lang] = c
	}
	for _, language := range slices.Sorted(maps.Keys(byLanguage)) {
		c := byLanguage[language]
		t.Logf("%s %s: F1 %.3f, precision %.3f, recall %.3f, %v names", set, language, c.f1(), c.right/c.found, c.right/c.wanted, c.wanted)
	}
	return byLanguage
}

func TestEntityAccuracy(t *testing.T) {
	for set, floor := range map[string]float64{"ner-uner-english-web": 0.70, "ner-wnut17": 0.35, "ner-wikineural": 0.55} {
		t.Run(set, func(t *testing.T) {
			for language, c := range scoreEntities(t, set) {
				if tagsNames(language) && c.f1() < floor {
					t.Errorf("%s: F1 is under %.2f", language, floor)
				}
			}
		})
	}
}

// A row that gets no sentiment counts as neutral.
func TestSentimentAccuracy(t *testing.T) {
	for set, floor := range map[string]float64{"sentiment-vader": 0.70, "sentiment-multilingual": 0.42} {
		t.Run(set, func(t *testing.T) {
			a, byLanguage := load(t), map[string]tally{}
			for _, row := range rows(t, set) {
				got := cmp.Or(a.Analyse(page.FromText(nil, row.Text)).Sentiment, &Sentiment{Label: Neutral})
				for _, language := range []string{"all", row.Lang} {
					c := byLanguage[language]
					byLanguage[language] = tally{c.right + float64(flag(string(got.Label) == row.Labels[0])), c.found + float64(flag(got.Tone != nil)), c.wanted + 1}
				}
			}
			for _, language := range slices.Sorted(maps.Keys(byLanguage)) {
				c := byLanguage[language]
				t.Logf("%s: accuracy %.3f, %v of %v rows answered", language, c.right/c.wanted, c.found, c.wanted)
			}
			if c := byLanguage["all"]; c.right/c.wanted < floor {
				t.Errorf("accuracy is under %.2f", floor)
			}
		})
	}
}

// The set's targets include pronouns and descriptions, so they are given and not searched for.
func TestEntitySentimentAccuracy(t *testing.T) {
	a, byLabel := load(t), map[Label]*tally{Negative: {}, Neutral: {}, Positive: {}}
	for _, row := range rows(t, "sentiment-entities-newsmtsc") {
		d := a.read(page.FromText(nil, ""))
		d.language = "en"
		s := d.add(row.Text)
		judge, letters := a.judge(d), []rune(row.Text)
		for _, e := range row.Entities {
			start, end := len(string(letters[:e.Start])), len(string(letters[:e.End]))
			m := mention{sentence: s, from: slices.IndexFunc(s.words, func(w word) bool { return w.end > start })}
			for m.to < len(s.words) && s.words[m.to].start < end {
				m.to++
			}
			got := judge.mention(m).label()
			byLabel[got].found++
			byLabel[Label(e.Label)].wanted++
			byLabel[got].right += float64(flag(got == Label(e.Label)))
		}
	}
	var right, count, macro float64
	for _, c := range byLabel {
		right, count, macro = right+c.right, count+c.wanted, macro+c.f1()/3
	}
	t.Logf("accuracy %.3f, macro-F1 %.3f, %v targets", right/count, macro, count)
	if macro < 0.55 {
		t.Error("macro-F1 is under 0.55")
	}
}

// Most languages have no labelled set, so their scores are held against those of the same sentences in English.
// Only the train file has every translation; no sentiment model is trained on it.
func TestSentimentAccuracyInTranslation(t *testing.T) {
	type translation struct {
		testenv.Example
		Sentence int
	}
	a, scores := load(t), map[string]map[int]float64{}
	for _, row := range testenv.Dataset[translation](t, "sib200", "train") {
		p := page.FromText(nil, row.Text)
		if p.Language = strings.Replace(row.Lang, "nb", "no", 1); !judgesSentiment(p.Language) {
			continue
		}
		if scores[p.Language] == nil {
			scores[p.Language] = map[int]float64{}
		}
		scores[p.Language][row.Sentence] = float64(a.Analyse(p).Sentiment.Score)
	}
	for _, language := range slices.Sorted(maps.Keys(scores)) {
		var x, y, xx, yy, xy, n float64
		for sentence, own := range scores[language] {
			english := scores["en"][sentence]
			x, y, xx, yy, xy, n = x+own, y+english, xx+own*own, yy+english*english, xy+own*english, n+1
		}
		correlation := (xy - x*y/n) / math.Sqrt((xx-x*x/n)*(yy-y*y/n))
		t.Logf("%s: correlation %.2f, mean score %.0f", language, correlation, x/n)
		if correlation < 0.4 {
			t.Errorf("%s: the correlation is under 0.4", language)
		}
	}
}

func savedPages(tb testing.TB) (pages []*page.Page) {
	tb.Helper()
	for _, saved := range testenv.Pages(tb) {
		if saved.IsContent() {
			u, err := url.Parse(saved.URL)
			testenv.Check(tb, err)
			pages = append(pages, page.Parse(u, saved.HTML()))
		}
	}
	return pages
}

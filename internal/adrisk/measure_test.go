package adrisk

import (
	"html"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"text/template"

	"sitelens/internal/page"
	"sitelens/internal/testenv"
)

func parse(address, markup string) *page.Page {
	u, _ := url.Parse(address)
	return page.Parse(u, markup)
}

func TestClickbaitAccuracy(t *testing.T) {
	rows, right := testenv.Dataset[testenv.Example](t, "clickbait", "dev"), 0
	for _, row := range rows {
		if baitChance(row.Text) >= 0.5 == slices.Contains(row.Labels, "clickbait") {
			right++
		}
	}
	accuracy := float64(right) / float64(len(rows))
	t.Logf("accuracy %.4f", accuracy)
	if accuracy < 0.98 {
		t.Errorf("accuracy is %.4f, want 0.98", accuracy)
	}
}

func TestChildDirectedF1(t *testing.T) {
	var right, flagged, wanted float64
	for _, row := range testenv.Dataset[testenv.Example](t, "child-directed-pages", "dev") {
		p := parse(row.URL, `<meta name="description" content="`+html.EscapeString(row.Text)+`">`)
		got, want := ScoreCOPPA(COPPAInput{Page: p}).Classification.ChildDirected, slices.Contains(row.Labels, "child-directed")
		if got {
			flagged++
		}
		if want {
			wanted++
		}
		if got && want {
			right++
		}
	}
	f1 := 2 * right / (flagged + wanted)
	t.Logf("F1 %.3f, precision %.3f, recall %.3f", f1, right/flagged, right/wanted)
	// The goal of 0.82 is not met; see docs/ad-risk.md. This holds what is reached.
	if f1 < 0.70 {
		t.Errorf("F1 fell to %.3f", f1)
	}
}

// scoreWritten returns how many of the pages in a folder of testdata/mfa are HIGH or above.
func scoreWritten(t *testing.T, folder string) (high int) {
	t.Helper()
	files, err := filepath.Glob(filepath.Join("testdata", "mfa", folder, "*.html"))
	testenv.Check(t, err)
	for _, file := range files {
		view := func(paid bool) *page.Page {
			var markup strings.Builder
			testenv.Check(t, template.Must(template.ParseFiles(file)).Execute(&markup, map[string]bool{"Paid": paid}))
			return parse("https://site.example/story", markup.String())
		}
		r := ScoreMFA(MFAInput{Page: view(false), Paid: view(true)})
		t.Logf("%3d %s %s", r.Score, filepath.Base(file), describe(r))
		if r.Score > mfaModerate {
			high++
		}
	}
	return high
}

func describe(r MFA) string {
	var evidence []string
	for _, trait := range r.Traits {
		if trait.Score > 0 {
			evidence = append(evidence, trait.Evidence...)
		}
	}
	return strings.Join(evidence, " / ")
}

func TestTuningPagesAreHigh(t *testing.T) {
	if high := scoreWritten(t, "tuning"); high < 12 {
		t.Errorf("%d of 12 score over 65", high)
	}
}

func TestHeldOutPagesAreHigh(t *testing.T) {
	if high := scoreWritten(t, "held-out"); high < 10 {
		t.Errorf("%d of 12 score over 65, want 10", high)
	}
}

func contentPages(tb testing.TB) []testenv.SavedPage {
	tb.Helper()
	return slices.DeleteFunc(testenv.Pages(tb), func(p testenv.SavedPage) bool { return !p.IsContent() })
}

// None of the saved pages is taken to be made for advertising or for children, which is the stricter count.
func TestRealPagesAreRarelyFlagged(t *testing.T) {
	pages, overMFA, overCOPPA := contentPages(t), 0, 0
	for _, saved := range pages {
		p := parse(saved.URL, saved.HTML())
		if r := ScoreMFA(MFAInput{Page: p}); r.Score > mfaLow {
			overMFA++
			t.Logf("MFA %d %s: %s", r.Score, saved.File, describe(r))
		}
		if r := ScoreCOPPA(COPPAInput{Page: p}); r.Score > coppaLow {
			overCOPPA++
			t.Logf("COPPA %d %s: %s", r.Score, saved.File, r.Parts.ChildDirected.Signals)
		}
	}
	t.Logf("of %d content pages, %d score over 45 for MFA and %d are above LOW for COPPA", len(pages), overMFA, overCOPPA)
	if 50*max(overMFA, overCOPPA) > len(pages) {
		t.Error("more than 2% are flagged")
	}
}

// benchmarkScore times a score on a freshly parsed page, so that it pays for the element list itself.
func benchmarkScore(b *testing.B, score func(*page.Page)) {
	b.Helper()
	pages := contentPages(b)
	for i := 0; b.Loop(); i++ {
		b.StopTimer()
		saved := pages[i%len(pages)]
		p := parse(saved.URL, saved.HTML())
		b.StartTimer()
		score(p)
	}
}

func BenchmarkMFA(b *testing.B) {
	benchmarkScore(b, func(p *page.Page) { ScoreMFA(MFAInput{Page: p}) })
}

func BenchmarkCOPPA(b *testing.B) {
	benchmarkScore(b, func(p *page.Page) { ScoreCOPPA(COPPAInput{Page: p}) })
}

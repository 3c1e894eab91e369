package techdetect

import (
	"maps"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	wappalyzer "github.com/projectdiscovery/wappalyzergo"

	"sitelens/internal/page"
	"sitelens/internal/testenv"
)

func inputOf(tb testing.TB, saved testenv.SavedPage) Input {
	tb.Helper()
	u, err := url.Parse(saved.URL)
	if err != nil {
		tb.Fatal(err)
	}
	return Input{Page: page.Parse(u, saved.HTML()), Responses: []Response{{u, saved.Header()}}}
}

func TestSavedPagesGiveStableAnswers(t *testing.T) {
	total := 0
	for _, saved := range testenv.Pages(t) {
		in := inputOf(t, saved)
		found := BuiltIn().Detect(in)
		if total += len(found); !reflect.DeepEqual(found, BuiltIn().Detect(in)) {
			t.Errorf("%s: two runs differ", saved.File)
		}
	}
	if total < 3700 {
		t.Errorf("only %d detections", total)
	}
}

// BenchmarkBesideWappalyzergo compares detections and time, from markup to
// result, page by page. The peer needs minutes for all pages, so each half can be run alone.
func BenchmarkBesideWappalyzergo(b *testing.B) {
	peer, err := wappalyzer.New()
	if err != nil {
		b.Fatal(err)
	}
	pages := testenv.Pages(b)
	b.Run("first", func(b *testing.B) { compareWith(b, peer, pages[:len(pages)/2]) })
	b.Run("second", func(b *testing.B) { compareWith(b, peer, pages[len(pages)/2:]) })
}

func compareWith(b *testing.B, peer *wappalyzer.Wappalyze, pages []testenv.SavedPage) {
	d := BuiltIn()
	var ourTime, peerTime time.Duration
	var ours, theirs int
	missed := map[string][]string{}
	for b.Loop() {
		for _, saved := range pages {
			in := inputOf(b, saved)
			start := time.Now()
			in.Page = page.Parse(in.Page.URL, in.Page.HTML)
			found := d.Detect(in)
			middle := time.Now()
			peerFound := peer.Fingerprint(saved.Header(), []byte(in.Page.HTML))
			ourTime, peerTime = ourTime+middle.Sub(start), peerTime+time.Since(middle)
			ours, theirs = ours+len(found), theirs+len(peerFound)
			for entry := range peerFound {
				name, _, _ := strings.Cut(entry, ":")
				if !slices.ContainsFunc(found, func(t Technology) bool { return t.Name == name }) {
					missed[name] = append(missed[name], saved.File)
				}
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(missed)) {
		b.Log("only wappalyzergo:", name, missed[name])
	}
	b.ReportMetric(float64(ours/b.N), "detections")
	b.ReportMetric(float64(theirs/b.N), "peer-detections")
	b.ReportMetric(ourTime.Seconds()*1000/float64(b.N*len(pages)), "ms/page")
	b.ReportMetric(peerTime.Seconds()/ourTime.Seconds(), "x-faster")
}

// BenchmarkHostilePages repeats the literals of every rule, so that all are candidates everywhere.
func BenchmarkHostilePages(b *testing.B) {
	d := BuiltIn()
	var literals []string
	for _, r := range slices.Concat(d.markup.rules, d.script.rules) {
		literals = append(literals, r.literals()...)
	}
	for _, r := range d.dom {
		literals = append(literals, slices.Concat(r.selector.needs()...)...)
	}
	bait := strings.NewReplacer("<", "< ", `"`, "'").Replace(strings.Join(literals, " "))
	for name, unit := range map[string]string{"literals": "<script>" + bait + "</script>", "elements": `<div class="a b" id=c><a href=/d><link href=e>`} {
		for name, size := range map[string]int{name + "/500kB": 500 << 10, name + "/5MB": 5 << 20} {
			markup := bait + strings.Repeat(unit, size/len(unit))
			b.Run(name, func(b *testing.B) {
				b.SetBytes(int64(len(markup)))
				for b.Loop() {
					d.Detect(onSite(markup))
				}
			})
		}
	}
}

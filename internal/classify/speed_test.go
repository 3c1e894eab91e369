package classify_test

import (
	"net/url"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/html"

	"sitelens/internal/classify"
	"sitelens/internal/fetch"
	"sitelens/internal/page"
	"sitelens/internal/testenv"
)

func BenchmarkText(b *testing.B) {
	model := load(b)
	for _, c := range []struct {
		name, set string
		bytes     int
	}{
		{"english-200B", "weborganizer", 200},
		{"english-2kB", "weborganizer", 2000},
		{"english-20kB", "weborganizer", 20_000},
		{"english-1MB", "weborganizer", 1 << 20},
		{"40-languages-2kB", "sib200", 2000},
		{"chinese-2kB", "nlpcc-headlines", 2000},
	} {
		b.Run(c.name, func(b *testing.B) {
			var all strings.Builder
			for _, row := range testenv.Dataset[testenv.Example](b, c.set, "dev") {
				all.WriteString(row.Text + "\n")
			}
			b.SetBytes(int64(c.bytes))
			// Each call reads new text, so that the tables are no warmer than in service.
			for at := 0; b.Loop(); at = (at + c.bytes) % (all.Len() - c.bytes) {
				_, _ = model.Text(all.String()[at:][:c.bytes], classify.Options{})
			}
		})
	}
}

func BenchmarkPageBesideParse(b *testing.B) {
	model, pages := load(b), testenv.Pages(b)
	var ours, bare time.Duration
	for b.Loop() {
		for _, saved := range pages {
			u, _ := url.Parse(saved.URL)
			header := saved.Header()
			start := time.Now()
			markup := fetch.Decode(saved.Body, header.Get("Content-Type"))
			p := page.Parse(u, markup)
			p.Judge(saved.Status, header)
			_, _ = model.Page(p, classify.Options{})
			middle := time.Now()
			_, _ = html.Parse(strings.NewReader(markup))
			ours, bare = ours+middle.Sub(start), bare+time.Since(middle)
		}
	}
	b.ReportMetric(float64(ours.Microseconds())/float64(b.N*len(pages)), "µs/page")
	b.ReportMetric(float64(ours)/float64(bare), "x-html.Parse")
}

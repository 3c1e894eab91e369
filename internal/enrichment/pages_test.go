package enrichment_test

import (
	"slices"
	"testing"
	"time"

	"sitelens/internal/classify"
	"sitelens/internal/enrichment"
	"sitelens/internal/lookup"
	"sitelens/internal/techstack"
	"sitelens/internal/testenv"
	"sitelens/internal/wellknown"
	"sitelens/internal/wire"
)

// standard returns a function that does all of a standard enrichment but the fetch.
func standard(tb testing.TB) func(url, html string) (enrichment.Result, error) {
	model, err := classify.Load()
	testenv.Check(tb, err)
	lookups := lookup.New(lookup.Config{Model: model, Layers: []lookup.Layer{wellknown.Layer}})
	service := enrichment.New(enrichment.Config{Model: model, Lookups: lookups, Technologies: &techstack.Service{}})
	return func(url, html string) (enrichment.Result, error) {
		v, err := lookups.Visit(lookup.Request{URL: url, HTML: html})
		testenv.Check(tb, err)
		categories, err := v.Categories(tb.Context())
		if err != nil {
			return enrichment.Result{}, err
		}
		return service.Enrich(tb.Context(), v, categories, enrichment.Standard())
	}
}

// BenchmarkStandard goes from markup to the JSON reply. With -cpu 1 on an idle machine its times are
// CPU times. Each page counts with its median over the passes, which discards other programs' turns.
func BenchmarkStandard(b *testing.B) {
	enrich := standard(b)
	var urls, markup []string
	for _, p := range testenv.Pages(b) {
		if _, err := enrich(p.URL, p.HTML()); err == nil && p.IsContent() {
			urls, markup = append(urls, p.URL), append(markup, p.HTML())
		}
	}
	times := make([][]time.Duration, len(urls))
	for b.Loop() {
		for i, url := range urls {
			start := time.Now()
			r, err := enrich(url, markup[i])
			testenv.Check(b, err)
			_, err = wire.Marshal(wire.ExpandedOf(r))
			testenv.Check(b, err)
			times[i] = append(times[i], time.Since(start))
		}
	}
	var medians []float64
	sum := 0.0
	for _, passes := range times {
		slices.Sort(passes)
		ms := passes[len(passes)/2].Seconds() * 1000
		medians, sum = append(medians, ms), sum+ms
	}
	slices.Sort(medians)
	b.ReportMetric(float64(len(medians)), "pages")
	b.ReportMetric(sum/float64(len(medians)), "mean-ms")
	b.ReportMetric(medians[len(medians)*95/100], "p95-ms")
}

//go:build unix

package enrichment_test

import (
	"slices"
	"syscall"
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

func cpuTime(tb testing.TB) time.Duration {
	var usage syscall.Rusage
	testenv.Check(tb, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkStandard goes from markup to the JSON reply. It reports the process's CPU time, collector included.
func BenchmarkStandard(b *testing.B) {
	enrich := standard(b)
	var urls, markup []string
	for _, p := range testenv.Pages(b) {
		if _, err := enrich(p.URL, p.HTML()); err == nil && p.IsContent() {
			urls, markup = append(urls, p.URL), append(markup, p.HTML())
		}
	}
	times := make([]time.Duration, len(urls))
	for b.Loop() {
		for i, url := range urls {
			start := cpuTime(b)
			r, err := enrich(url, markup[i])
			testenv.Check(b, err)
			_, err = wire.Marshal(wire.ExpandedOf(r))
			testenv.Check(b, err)
			times[i] += cpuTime(b) - start
		}
	}
	var each []float64
	sum := 0.0
	for _, spent := range times {
		ms := spent.Seconds() * 1000 / float64(b.N)
		each, sum = append(each, ms), sum+ms
	}
	slices.Sort(each)
	b.ReportMetric(float64(len(each)), "pages")
	b.ReportMetric(sum/float64(len(each)), "mean-ms")
	b.ReportMetric(each[len(each)*95/100], "p95-ms")
}

package safety

import (
	"context"
	"net/http"
	"testing"

	"sitelens/internal/classify"
	"sitelens/internal/egress"
	"sitelens/internal/fetch"
	"sitelens/internal/lookup"
	"sitelens/internal/sources/sourcestest"
	"sitelens/internal/taxonomy"
	"sitelens/internal/testenv"
	"sitelens/internal/threatlist"
)

func TestInnerAnswersHideNoThreat(t *testing.T) {
	m := sourcestest.Manager(t)
	checker := &Checker{Lists: threatlist.Register(m)}
	sourcestest.Import(t, m, "phishing", "listed.example\n")
	web := testenv.NewWeb(t)
	web.Handle("https://forward.example", http.RedirectHandler("https://listed.example/", http.StatusFound).ServeHTTP)
	network, err := egress.New(egress.Config{Offline: true, Proxy: web.ProxyURL, CAFile: web.CAFile})
	testenv.Check(t, err)
	model, err := classify.Load()
	testenv.Check(t, err)
	food, _ := taxonomy.Filtering().ByPath("Food")

	for _, c := range []struct {
		source     lookup.Source
		host, want string
	}{
		{lookup.SourceDatabase, "listed.example", taxonomy.Phishing},
		{lookup.SourceDatabase, "forward.example", "Food"}, // it is not fetched
		{lookup.SourceOverride, "listed.example", taxonomy.Phishing},
		{lookup.SourceOverride, "forward.example", taxonomy.Phishing},
		{lookup.SourceOverride, "down.example", "Food"},
	} {
		inner := func(context.Context, *lookup.Visit, func() (lookup.Result, error)) (r lookup.Result, _ error) {
			r.Source, r.Filtering = c.source, []classify.Category{{Node: food, Confidence: 1}}
			return r, nil
		}
		lookups := lookup.New(lookup.Config{Model: model, Fetcher: fetch.New(network.Guarded(), fetch.Config{}), Layers: []lookup.Layer{checker.Layer, inner}})
		got, err := lookups.Categorize(t.Context(), lookup.Request{URL: c.host})
		if err != nil || got.Source != c.source || got.Filtering[0].Path != c.want || got.Filtering[len(got.Filtering)-1].Path != "Food" {
			t.Errorf("%s from %s: %+v, %v", c.host, c.source, got, err)
		}
	}
}

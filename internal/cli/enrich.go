package cli

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"sitelens/internal/enrichment"
	"sitelens/internal/fetch"
	"sitelens/internal/lookup"
	"sitelens/internal/rank"
	"sitelens/internal/wellknown"
	"sitelens/internal/wikidata"
	"sitelens/internal/wire"
)

type wikidataSettings struct{ url, contact string }

func (a *app) wikidataFlags(flags *pflag.FlagSet) {
	flagGroup(flags, "Network", func(f *pflag.FlagSet) {
		s := settings[wikidataSettings](a)
		f.StringVar(&s.url, "wikidata-url", "", "SPARQL `URL` to ask in place of Wikidata's own, or off")
		f.StringVar(&s.contact, "wikidata-contact", "", "your e-mail or web `address`, which Wikimedia asks its clients to send")
	})
}

// wikidata is nil if it is not to be asked.
func (a *app) wikidata() (*wikidata.Client, error) {
	s := settings[wikidataSettings](a)
	network, err := a.network()
	if err != nil || s.url == "off" || (s.url == "" && network.Offline()) {
		return nil, err
	}
	userAgent := fetch.DefaultUserAgent
	if s.contact != "" {
		userAgent = "sitelens/1.0 (" + s.contact + ")"
	}
	if s.url == "" {
		return wikidata.New(network.BuiltIn(), wikidata.Endpoint, userAgent), nil
	}
	if u, err := url.Parse(s.url); err != nil || !strings.HasPrefix(u.Scheme, "http") || u.RawQuery != "" {
		return nil, usageError("--wikidata-url must be an http or https URL without a query, or off")
	}
	return wikidata.New(network.Trusted(), s.url, userAgent), nil
}

func (a *app) enricher() (*enrichment.Service, error) {
	return lazy(a, func() (_ *enrichment.Service, err error) {
		cfg := enrichment.Config{Logger: a.logger()}
		if cfg.Model, err = a.model(); err != nil {
			return nil, err
		}
		if cfg.Lookups, err = a.lookups(); err != nil {
			return nil, err
		}
		if cfg.Technologies, err = a.technologies(); err != nil {
			return nil, err
		}
		if cfg.Ranks, err = sourceHandle(a, rank.Source()); err != nil {
			return nil, err
		}
		if cfg.Wikidata, err = a.wikidata(); err != nil {
			return nil, err
		}
		if cfg.LanguageModel, err = a.languageModel(); err != nil {
			return nil, err
		}
		if cfg.Peers, err = a.databasePeers(); err != nil {
			return nil, err
		}
		return enrichment.New(cfg), nil
	})
}

func (a *app) knownSiteLayer() (lookup.Layer, error) { return wellknown.Layer, nil }

func (a *app) enrichmentRoutes(s *site) error {
	enricher, err := a.enricher()
	if err == nil {
		s.form.AddEnrichment(enricher)
		s.v1.AddEnrichment(enricher)
	}
	return err
}

func (a *app) enrichCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "enrich [URL...]",
		Short: "Tell the company, technologies, topics, entities and readers behind pages",
		Example: `  sitelens enrich example.com
  sitelens enrich --standard --html saved.html
  sitelens enrich --input leads.csv --output enriched.csv --resume`,
	}
	standard := cmd.Flags().Bool("standard", false, "read the one page only: no further pages, Wikidata or language model")
	return a.analysisCommand(cmd, analysis{takesText: true, prepare: func() (analyser, error) {
		enricher, err := a.enricher()
		parts := enrichment.Advanced()
		if *standard {
			parts = enrichment.Standard()
		}
		var columns []string
		for _, f := range enrichmentFields(enrichment.Result{}, enrichment.Traffic{}) {
			columns = append(columns, f.column)
		}
		return analyser{columns: columns, run: func(ctx context.Context, v *lookup.Visit) (report, error) {
			categories, err := v.Categories(ctx)
			if err != nil {
				return report{}, err
			}
			r, err := enricher.Enrich(ctx, v, categories, parts)
			if err != nil {
				return report{}, err
			}
			traffic, err := enricher.Traffic(ctx, v.Domain())
			return enrichmentReport(r, traffic), err
		}}, err
	}})
}

func enrichmentReport(r enrichment.Result, traffic enrichment.Traffic) report {
	profile := wire.ProfileOf(r, traffic)
	profile.Technologies = nil // the full records take their place
	rep := report{json: wire.Merged{profile, wire.ExpandedOf(r), map[string]any{"source": r.Categories.Source, "enrichment": r.Sources}}}
	for _, f := range enrichmentFields(r, traffic) {
		values := slices.DeleteFunc(slices.Clone(f.values), func(value string) bool { return value == "" })
		rep.cells = append(rep.cells, strings.Join(values, "|"))
		if len(values) > 0 {
			rep.lines = append(rep.lines, [2]string{f.column, strings.Join(values, "; ")})
		}
	}
	return rep
}

type enrichmentField struct {
	column string
	values []string
}

func enrichmentFields(r enrichment.Result, t enrichment.Traffic) (fields []enrichmentField) {
	add := func(column string, values ...string) { fields = append(fields, enrichmentField{column, values}) }
	addEach := func(column string, n int, value func(int) string) {
		values := make([]string, n)
		for i := range values {
			values[i] = value(i)
		}
		add(column, values...)
	}
	addNames := func(column string, list []enrichment.Reasoned) {
		addEach(column, len(list), func(i int) string { return list[i].Name })
	}
	known := func(n int) string { return strings.TrimPrefix(strconv.Itoa(n), "0") }
	c, text, stack, flags := r.Company, r.Text, wire.ProfileOf(r, t).Technologies, enrichment.Flags(r.Categories)
	add("domain", r.Categories.Domain)
	add("name", c.Name)
	add("legal_name", c.LegalName)
	add("description", c.Description)
	add("industry", c.Industry)
	add("founded_year", known(c.Founded))
	add("employee_range", c.Employees)
	add("revenue_range", c.Revenue)
	add("company_type", c.Type)
	add("funding_status", c.Funding)
	add("business_model", c.BusinessModel)
	add("city", c.Headquarters.City)
	add("state", c.Headquarters.State)
	add("country", c.Headquarters.Country)
	addEach("addresses", len(c.Addresses), func(i int) string { return c.Addresses[i].Text })
	add("emails", c.Emails...)
	add("phones", c.Phones...)
	addEach("people", len(c.People), func(i int) string { return fmt.Sprintf("%s (%s)", c.People[i].Name, c.People[i].Role) })
	addEach("social", len(c.Profiles), func(i int) string { return c.Profiles[i].URL })
	add("traffic_rank", known(t.Rank))
	add("monthly_visits", t.Visits)
	add("growth_trend", t.Trend)
	addEach("categories", len(r.Categories.V3), func(i int) string { return r.Categories.V3[i].Path })
	addEach("brand_safety_flags", len(flags), func(i int) string { return flags[i].Name() })
	addEach("technologies", len(stack), func(i int) string { return stack[i].Name })
	add("language", r.Categories.Language)
	add("summary", text.Summary)
	addEach("topics", len(text.Topics), func(i int) string { return text.Topics[i].Title })
	add("keywords", text.Keywords...)
	add("tags", text.Tags...)
	addEach("entities", len(text.Entities), func(i int) string { return fmt.Sprintf("%s (%s)", text.Entities[i].Name, text.Entities[i].Type) })
	sentiment := ""
	if text.Sentiment != nil {
		sentiment = string(text.Sentiment.Label)
	}
	add("sentiment", sentiment)
	addNames("personas", r.Personas)
	addEach("demographics", len(r.Demographics), func(i int) string { return r.Demographics[i].Label })
	addNames("similar_companies", r.Companies)
	addNames("similar_domains", r.Domains)
	add("source", string(r.Categories.Source))
	return fields
}

package cli

import (
	"net/url"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"sitelens/internal/enrichment"
	"sitelens/internal/fetch"
	"sitelens/internal/lookup"
	"sitelens/internal/rank"
	"sitelens/internal/report"
	"sitelens/internal/wellknown"
	"sitelens/internal/wikidata"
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
	return a.analysisCommand(cmd, analysis{takesText: true, prepare: func() (report.Analyser, error) {
		enricher, err := a.enricher()
		parts := enrichment.Advanced()
		if *standard {
			parts = enrichment.Standard()
		}
		return report.Enrichment(enricher, parts), err
	}})
}

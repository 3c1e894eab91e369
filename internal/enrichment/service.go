// Package enrichment gathers everything that is known of a page and the company behind it.
package enrichment

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"sync"

	"sitelens/internal/audience"
	"sitelens/internal/classify"
	"sitelens/internal/company"
	"sitelens/internal/llm"
	"sitelens/internal/lookup"
	"sitelens/internal/rank"
	"sitelens/internal/similar"
	"sitelens/internal/sources"
	"sitelens/internal/techdetect"
	"sitelens/internal/techstack"
	"sitelens/internal/textual"
	"sitelens/internal/weburl"
	"sitelens/internal/wikidata"
)

// Config holds what a Service works with. The first three are needed; any other may be nil.
type Config struct {
	Model        *classify.Model
	Lookups      *lookup.Service
	Technologies *techstack.Service

	Ranks         *sources.Handle[*rank.List]
	Wikidata      *wikidata.Client
	LanguageModel *llm.Client
	// Peers returns the leading domains of an IAB v3 path in the offline database.
	Peers  func(path string) []string
	Logger *slog.Logger
}

// Service is safe for concurrent use.
type Service struct {
	cfg        Config
	analyser   func() (*textual.Analyser, error)
	industries func() *company.Industries
	finder     *similar.Finder
}

// New returns a Service, which loads its models on first use.
func New(cfg Config) *Service {
	if cfg.Logger == nil {
		cfg.Logger = slog.New(slog.DiscardHandler)
	}
	enc := cfg.Model.Encoder()
	return &Service{
		cfg: cfg, finder: similar.New(enc),
		analyser:   sync.OnceValues(func() (*textual.Analyser, error) { return textual.Load(enc) }),
		industries: sync.OnceValue(func() *company.Industries { return company.NewIndustries(enc) }),
	}
}

// Parts chooses the work that is done.
type Parts struct {
	Company bool
	// Further reads the site's other pages and Wikidata for the company's facts.
	Further      bool
	Technologies bool
	// Content is the text's analysis, its readers and similar sites. It needs Company.
	Content bool
	// Written lets the language model rewrite parts of Content.
	Written bool
}

// Standard reads the one page.
func Standard() Parts { return Parts{Company: true, Technologies: true, Content: true} }

// Advanced does everything.
func Advanced() Parts {
	return Parts{Company: true, Further: true, Technologies: true, Content: true, Written: true}
}

// Result is an enrichment. Its lists may be shared with a cache: read them only.
type Result struct {
	Categories   lookup.Result
	Company      company.Facts
	Technologies techstack.Report
	Text         textual.Analysis
	Personas     []Reasoned
	Demographics []audience.Finding
	// Companies are likely competitors; Domains also cover sites on the same subject.
	Companies, Domains []Reasoned
	// Chosen is the path of the candidate category that the language model found best, if it was asked.
	Chosen  string
	Sources Sources
}

// Reasoned is a name with the reason for giving it.
type Reasoned struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// Sources tells what an enrichment could draw on.
type Sources struct {
	// Pages counts those that were read. It is zero for a text, and for a walled, dead or parked site.
	Pages int `json:"pages_read"`
	// Wikidata is found, not_found, unavailable or not_used.
	Wikidata string `json:"wikidata"`
	// LanguageModel is used or not_used, or else says why the answer is the built-in one: timeout, unavailable or invalid_answer.
	LanguageModel string `json:"language_model"`
}

const notUsed = "not_used"

// Enrich adds to a visit's categories. Where those came from a table or a list and
// the page cannot be read, the parts that need the page are empty.
func (s *Service) Enrich(ctx context.Context, v *lookup.Visit, categories lookup.Result, parts Parts) (r Result, err error) {
	if categories.Source == lookup.SourceDomainRoot {
		root := v.Request
		root.URL = weburl.Registrable(v.Domain())
		if v, err = s.cfg.Lookups.Visit(root); err != nil {
			return r, err
		}
	}
	r = Result{
		Categories: categories, Sources: Sources{Wikidata: notUsed, LanguageModel: notUsed},
		Technologies: techstack.Report{Technologies: []techdetect.Technology{}, Website: map[string]techstack.Answer{}},
	}
	var (
		outside           sync.WaitGroup
		site              siteReading
		record            wikidataAnswer
		siteErr, stackErr error
	)
	detect := func() {
		var stack techstack.Report
		if stack, _, stackErr = s.cfg.Technologies.Lookup(ctx, v); stackErr == nil {
			r.Technologies = stack
		}
	}
	switch {
	case parts.Technologies && v.Fetches():
		outside.Go(detect) // it waits on DNS
	case parts.Technologies && v.HTML != "":
		detect()
	}
	if parts.Further {
		outside.Go(func() { record = s.askWikidata(ctx, v, categories) })
	}
	if parts.Company {
		site, siteErr = s.readSite(ctx, v, parts.Further)
	}
	outside.Wait()
	if err := cmp.Or(fatal(siteErr, categories), fatal(stackErr, categories)); err != nil {
		return r, err
	}
	r.Company, r.Sources.Pages = site.Facts, site.Pages
	if parts.Company && !parked(categories) {
		s.completeCompany(&r, v, site, record)
	}
	if parts.Content && !parked(categories) {
		err = s.addContent(ctx, &r, v, site, parts.Written)
	}
	return r, err
}

// fatal drops the error of a page that could not be read, unless the categories are that page's,
// from the cache: the call must then fail, and not charge for an empty answer.
func fatal(err error, categories lookup.Result) error {
	if _, unread := errors.AsType[*lookup.Failure](err); unread && !categories.Judged() {
		return nil
	}
	return err
}

// parked also covers a dead page that is only known as a threat: neither has a company or a subject.
func parked(categories lookup.Result) bool {
	return len(categories.V3) == 0 && categories.Source != lookup.SourceOverride
}

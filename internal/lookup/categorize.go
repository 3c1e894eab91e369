package lookup

import (
	"context"
	"errors"
	"slices"
	"time"

	"sitelens/internal/classify"
	"sitelens/internal/page"
	"sitelens/internal/taxonomy"
	"sitelens/internal/weburl"
)

// Source says where an answer came from.
type Source string

// The sources.
const (
	SourcePage       Source = "page" // the model read the page or text
	SourceDomainRoot Source = "domain_root"
	SourceOverride   Source = "override"
	SourceList       Source = "list"
	SourceKnownSite  Source = "known_site"
	SourceDatabase   Source = "database"
)

// CategoriesKind is the kind under which a [Reading] is stored.
const CategoriesKind = "categories/1"

const (
	// thinBytes is the text, about a dozen words, below which the root domain says more than the page.
	thinBytes = 80
	// parkedConfidence is fixed, because a parked domain is told by rule.
	parkedConfidence = 0.95
)

// Reading is what the model made of a page. It is the same for every account.
type Reading struct {
	classify.Result
	Language string `json:"language,omitempty"`
	// Domain is the host asked about; FinalDomain is the one that served the page.
	Domain      string `json:"domain,omitempty"`
	FinalDomain string `json:"final_domain,omitempty"`
	// Home marks the root page of a host name on its usual port.
	Home bool `json:"home,omitempty"`
	Thin bool `json:"thin,omitempty"`
}

// Result is a categorization as one account sees it.
type Result struct {
	Reading
	Freshness
	Source Source `json:"source"`
}

// Judged reports whether the IAB categories are the model's own reading of the page's content.
func (r Result) Judged() bool { return r.Source == SourcePage && len(r.V3) > 0 }

// A Layer takes part in every categorization. It may answer without calling
// next, answer when next fails, or change next's result, which is its own copy.
// It also sees texts, whose Target.URL is nil. Domain and Updated may be left empty.
type Layer func(ctx context.Context, v *Visit, next func() (Result, error)) (Result, error)

// Categorize is Visit followed by Categories.
func (s *Service) Categorize(ctx context.Context, req Request) (Result, error) {
	v, err := s.Visit(req)
	if err != nil {
		return Result{}, err
	}
	return v.Categories(ctx)
}

// Categories returns the visit's categories. A page or text that has none gives a *Failure.
func (v *Visit) Categories(ctx context.Context) (Result, error) {
	result, err := v.through(ctx, v.service.cfg.Layers)
	_, failed := errors.AsType[*Failure](err)
	if root := v.root(); root != nil && (failed || (result.Thin && result.Source == SourcePage)) {
		if rootResult, rootErr := root.Categories(ctx); rootErr == nil {
			result, err = rootResult, nil
			result.Source = SourceDomainRoot
		}
	}
	result.Domain = v.Domain()
	if result.Updated.IsZero() {
		result.Updated = time.Now()
	}
	return result, err
}

// root returns the visit to fall back on, or nil.
func (v *Visit) root() *Visit {
	if !v.RootFallback || !v.Fetches() || weburl.Registrable(v.Domain()) == v.Domain() {
		return nil
	}
	req := v.Request
	req.URL = weburl.Registrable(v.Domain())
	root, _ := v.service.Visit(req) // part of a valid host is valid
	return root
}

func (v *Visit) through(ctx context.Context, layers []Layer) (Result, error) {
	if len(layers) > 0 {
		return layers[0](ctx, v, func() (Result, error) { return v.through(ctx, layers[1:]) })
	}
	kind := CategoriesKind
	if v.Explain {
		kind += "/explained"
	}
	reading, freshness, err := Analyse(ctx, v, kind, v.read)
	reading.V3, reading.V2, reading.Filtering = slices.Clone(reading.V3), slices.Clone(reading.V2), slices.Clone(reading.Filtering)
	return Result{Reading: reading, Freshness: freshness, Source: SourcePage}, err
}

func (v *Visit) read(_ context.Context, doc *Document) (Reading, error) {
	r := Reading{Language: doc.Language, Domain: v.Domain(), Thin: len(doc.Title)+len(doc.Description)+len(doc.Text) < thinBytes}
	if doc.Response != nil {
		r.FinalDomain = doc.URL.Hostname()
		r.Home = v.Target.IsHome() && v.Target.Port() == "" && !weburl.IsAddress(r.Domain)
	}
	var err error
	model, opts := v.service.cfg.Model, classify.Options{Explain: v.Explain}
	switch {
	case doc.Verdict.State == page.Parked:
		r.Filtering = []classify.Category{parked(doc.Verdict, v.Explain)}
	case doc.HTML == "":
		r.Result, err = model.Text(doc.Text, opts)
	default:
		r.Result, err = model.Page(doc.Page, opts)
	}
	if errors.Is(err, classify.ErrNoWords) {
		err = noWords()
	}
	return r, err
}

func parked(verdict page.Verdict, explain bool) classify.Category {
	node, _ := taxonomy.Filtering().ByPath(taxonomy.Parked)
	category := classify.Category{Node: node, Confidence: parkedConfidence}
	if explain {
		category.Phrases = []string{verdict.Evidence}
	}
	return category
}

// Package catalog keeps the taxonomies that a call can ask for by name: the
// optional ones that are installed as data sources, and users' own.
package catalog

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/maypok86/otter/v2"

	"sitelens/internal/classify"
	"sitelens/internal/lookup"
	"sitelens/internal/page"
	"sitelens/internal/sources"
	"sitelens/internal/store"
	"sitelens/internal/taxonomy"
	"sitelens/internal/treematch"
)

const (
	maxSelected = 10
	// heldRows bounds the custom taxonomies in memory, at about 1 kB for each category or example.
	heldRows = 2 * maxRows
)

// Config holds what a Service works with.
type Config struct {
	Model *classify.Model
	// Sources has the [Sources] registered.
	Sources *sources.Manager
	// Store is called on each use. It may return sources.ErrMissing to say that there is none.
	Store func(context.Context) (*store.DB, error)
}

// Service is safe for concurrent use. Its errors for bad input are *lookup.Failure.
// Wherever it takes an account, "" stands for the whole install.
type Service struct {
	cfg       Config
	published map[string]*sources.Handle[*Taxonomy]
	custom    *otter.Cache[string, weighed] // by version
}

type weighed struct {
	*Taxonomy
	rows int
}

// New returns a Service. It loads nothing yet.
func New(cfg Config) (s *Service, err error) {
	s = &Service{cfg: cfg, published: map[string]*sources.Handle[*Taxonomy]{}}
	for _, source := range Sources() {
		if s.published[source.Name], err = sources.HandleOf[*Taxonomy](cfg.Sources, source.Name); err != nil {
			return nil, err
		}
	}
	s.custom, err = otter.New(&otter.Options[string, weighed]{MaximumWeight: heldRows, Weigher: func(_ string, w weighed) uint32 { return uint32(w.rows) }})
	return s, err
}

// Entry describes a taxonomy that an account can name.
type Entry struct {
	Name   string `json:"name"`
	Title  string `json:"title"`
	Custom bool   `json:"custom"`
	// AllAccounts is set unless it is the account's own.
	AllAccounts bool `json:"all_accounts"`
	Installed   bool `json:"installed"`
	Categories  int  `json:"categories"`
}

// List returns the optional taxonomies, installed or not, and then the custom ones that the account can use.
func (s *Service) List(ctx context.Context, account string) (entries []Entry, err error) {
	statuses, err := s.cfg.Sources.List(ctx)
	if err != nil {
		return nil, err
	}
	for _, status := range statuses {
		if s.published[status.Name] != nil {
			entries = append(entries, Entry{Name: status.Name, Title: status.Title, AllAccounts: true, Installed: status.Installed(), Categories: status.Copy.Entries})
		}
	}
	rows, err := s.customRows(ctx, account)
	for _, row := range rows {
		entries = append(entries, entryOf(row))
	}
	return entries, err
}

// Tree returns a taxonomy's categories.
func (s *Service) Tree(ctx context.Context, account, name string) (*taxonomy.Tree, error) {
	found, err := s.find(ctx, account, name)
	if err != nil {
		return nil, err
	}
	return found.tree, nil
}

// selected is a taxonomy at one moment. version differs between different contents.
type selected struct {
	*Taxonomy
	version string
}

func (s *Service) find(ctx context.Context, account, name string) (selected, error) {
	handle := s.published[name]
	if handle == nil {
		return s.findCustom(ctx, account, name)
	}
	current, err := handle.Get(ctx)
	if errors.Is(err, sources.ErrMissing) {
		err = lookup.Invalid("%v", err)
	}
	return selected{current.Value, name + "/" + current.Version}, err
}

// Selection is the taxonomies of one call.
type Selection struct {
	// Names are lower-case, each once.
	Names []string
	// Tier, if set, asks for categories of that tier only.
	Tier int

	model      *classify.Model
	taxonomies []selected
}

// Select finds taxonomies by name. One that is not installed gives an error that names the command for it.
func (s *Service) Select(ctx context.Context, account string, names []string) (Selection, error) {
	selection := Selection{model: s.cfg.Model}
	for _, name := range names {
		if name = strings.ToLower(strings.TrimSpace(name)); name == "" || builtIn(name) || slices.Contains(selection.Names, name) {
			continue
		}
		if len(selection.Names) == maxSelected {
			return Selection{}, lookup.Invalid("ask for at most %d taxonomies at once", maxSelected)
		}
		found, err := s.find(ctx, account, name)
		if err != nil {
			return Selection{}, err
		}
		selection.Names, selection.taxonomies = append(selection.Names, name), append(selection.taxonomies, found)
	}
	return selection, nil
}

// builtIn reports whether a name stands for a taxonomy that every reply has.
func builtIn(name string) bool { return name == "iab" || name == "filtering" }

// Classify returns a list of categories for each of the Names, given the visit's
// categorization. The lists are empty for a parked domain, and where r did not
// come from the page and the page cannot be read.
func (s Selection) Classify(ctx context.Context, v *lookup.Visit, r lookup.Result) ([][]classify.Category, error) {
	lists := make([][]classify.Category, len(s.taxonomies))
	for i, t := range s.taxonomies {
		kind := strings.Join([]string{"taxonomy/1", t.version, s.model.Version(), strconv.Itoa(s.Tier)}, "/")
		var err error
		lists[i], _, err = lookup.Analyse(ctx, v, kind, func(_ context.Context, doc *lookup.Document) ([]classify.Category, error) {
			index, err := t.index()
			if err != nil || doc.Verdict.State == page.Parked {
				return nil, err
			}
			opts := treematch.Options{Tier: s.Tier}
			if index.UsesTopics() {
				opts.Topics = s.topics(doc, r)
			}
			return index.Match(treematch.SubjectOf(doc.Page), opts), nil
		})
		if _, failed := errors.AsType[*lookup.Failure](err); failed && !r.Judged() {
			break
		} else if err != nil {
			return nil, err
		}
	}
	return lists, nil
}

// topics is the model's own answer. One account's override must not reach a result that all accounts share.
func (s Selection) topics(doc *lookup.Document, r lookup.Result) []classify.Category {
	if r.Judged() {
		return r.V3
	}
	result, _ := s.model.Page(doc.Page, classify.Options{}) // a page with no words has no topics
	return result.V3
}

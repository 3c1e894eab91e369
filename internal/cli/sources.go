package cli

import (
	"context"
	"strings"

	"github.com/spf13/pflag"

	"sitelens/internal/adscore"
	"sitelens/internal/catalog"
	"sitelens/internal/rank"
	"sitelens/internal/sources"
	"sitelens/internal/store"
	"sitelens/internal/techstack"
	"sitelens/internal/threatlist"
	"sitelens/internal/ut1"
)

type sourceSettings struct{ urls []string }

func (a *app) sourceFlags(flags *pflag.FlagSet) {
	flagGroup(flags, "Network", func(f *pflag.FlagSet) {
		f.StringArrayVar(&settings[sourceSettings](a).urls, "source-url", nil, "where to pull a data source from, as `NAME=URL`; can be repeated")
	})
}

// sourceSet is every data source, registered.
type sourceSet struct {
	*sources.Manager
	threats *threatlist.Set
}

func (a *app) sources() (sourceSet, error) {
	return lazy(a, func() (s sourceSet, err error) {
		cfg := sources.Config{Store: a.existingStore, URLs: map[string]string{}, Logger: a.logger()}
		if cfg.Network, err = a.network(); err != nil {
			return s, err
		}
		// Spaces part the pairs in a variable, since a URL may hold commas.
		for pair := range strings.FieldsSeq(strings.Join(settings[sourceSettings](a).urls, " ")) {
			name, address, ok := strings.Cut(pair, "=")
			if !ok || strings.Contains(name, "/") {
				return s, usageError("--source-url takes NAME=URL, such as phishing=https://mirror.example/list.txt")
			}
			cfg.URLs[strings.ToLower(name)] = address
		}
		s.Manager = sources.New(cfg)
		s.threats = threatlist.Register(s.Manager)
		registerSources(s.Manager)
		if err := s.CheckURLs(); err != nil {
			return s, usageError("--source-url: %w", err)
		}
		return s, nil
	})
}

// registerSources lists the data sources besides the threat lists.
func registerSources(m *sources.Manager) {
	sources.Register(m, adscore.Source())
	sources.Register(m, rank.Source())
	sources.Register(m, techstack.Source())
	sources.Register(m, ut1.Source())
	for _, taxonomy := range catalog.Sources() {
		sources.Register(m, taxonomy)
	}
}

// existingStore is for reading sources, which must not create a database.
func (a *app) existingStore(context.Context) (*store.DB, error) {
	if !a.hasStore() {
		return nil, sources.ErrMissing
	}
	return a.store()
}

// sourceHandle returns the way to read a source that registerSources lists.
func sourceHandle[T any](a *app, source sources.Source[T]) (*sources.Handle[T], error) {
	s, err := a.sources()
	if err != nil {
		return nil, err
	}
	return sources.HandleOf[T](s.Manager, source.Name)
}

func (a *app) refreshSources(ctx context.Context) error {
	s, err := a.sources()
	if err == nil {
		s.Run(ctx)
	}
	return err
}

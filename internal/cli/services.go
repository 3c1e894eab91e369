package cli

import (
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/spf13/pflag"

	"sitelens/internal/account"
	"sitelens/internal/classify"
	"sitelens/internal/egress"
	"sitelens/internal/fetch"
	"sitelens/internal/lookup"
	"sitelens/internal/metrics"
	"sitelens/internal/store"
)

type stateSettings struct {
	dir      string
	database string
	cacheAge time.Duration
}

type logSettings struct {
	level slog.Level
	json  bool
}

func (a *app) coreFlags(flags *pflag.FlagSet) {
	flagGroup(flags, "State", func(f *pflag.FlagSet) {
		s := settings[stateSettings](a)
		f.StringVar(&s.dir, "data-dir", defaultDataDir(), "`folder` for all state")
		f.StringVar(&s.database, "database", "", "PostgreSQL `URL` to use in place of the embedded SQLite")
		f.DurationVar(&s.cacheAge, "cache-ttl", lookup.DefaultCacheAge, "how long a page's result is reused; 0 turns caching off")
	})
	flagGroup(flags, "Network", func(f *pflag.FlagSet) {
		n, p := settings[egress.Config](a), settings[fetch.Config](a)
		f.BoolVar(&n.Offline, "offline", false, "contact no built-in address; pages, webhooks and what you set still go out")
		f.StringVar(&n.Proxy, "proxy", "", "forward proxy `URL` for all outbound HTTP")
		f.StringVar(&n.Resolver, "resolver", "", "DNS server to ask, as `host[:port]`")
		f.StringSliceVar(&n.AllowNetworks, "allow-network", nil, "private `CIDR` range that pages and webhooks may reach; can be repeated")
		f.StringVar(&n.CAFile, "ca-file", "", "PEM `file` of further certificate authorities to trust")
		f.StringVar(&p.UserAgent, "user-agent", "", "User-Agent `header` for pages, in place of the one that names sitelens")
		f.DurationVar(&p.Timeout, "page-timeout", fetch.DefaultTimeout, "time limit for one page and its redirects")
		f.IntVar(&p.PerHost, "per-host", fetch.DefaultPerHost, "most pages fetched from one public host at a time")
		f.BoolVar(&p.RobotsForAll, "obey-robots", false, "apply robots.txt to the URLs that callers name too")
	})
	flagGroup(flags, "Log", func(f *pflag.FlagSet) {
		s := settings[logSettings](a)
		f.TextVar(&s.level, "log-level", slog.LevelInfo, "least `level` to log: debug, info, warn or error")
		f.BoolVar(&s.json, "log-json", false, "log JSON lines")
	})
}

// defaultDataDir is "" if the user has no home folder.
func defaultDataDir() string {
	base := os.Getenv("XDG_DATA_HOME")
	home, err := os.UserHomeDir()
	switch {
	case runtime.GOOS == "windows":
		base = os.Getenv("LocalAppData")
	case base != "" || err != nil:
	case runtime.GOOS == "darwin":
		base = filepath.Join(home, "Library", "Application Support")
	default:
		base = filepath.Join(home, ".local", "share")
	}
	if base == "" {
		return ""
	}
	return filepath.Join(base, "sitelens")
}

// dataDir returns the folder for all state, which may not exist yet.
func (a *app) dataDir() (string, error) {
	if dir := settings[stateSettings](a).dir; dir != "" {
		return dir, nil
	}
	return "", errors.New("there is no home folder to keep data in: give --data-dir")
}

func (a *app) logger() *slog.Logger {
	log, _ := lazy(a, func() (*slog.Logger, error) {
		s := settings[logSettings](a)
		opts, out := &slog.HandlerOptions{Level: s.level}, newLogWriter(a.stderr)
		a.onClose(func() error { out.flush(); return nil })
		if s.json {
			return slog.New(slog.NewJSONHandler(out, opts)), nil
		}
		return slog.New(slog.NewTextHandler(out, opts)), nil
	})
	return log
}

func (a *app) metrics() *metrics.Metrics {
	m, _ := lazy(a, func() (*metrics.Metrics, error) { return metrics.New(), nil })
	return m
}

func (a *app) network() (*egress.Network, error) {
	return lazy(a, func() (*egress.Network, error) {
		n, err := egress.New(*settings[egress.Config](a))
		if err != nil {
			return nil, usageError("%w", err)
		}
		return n, nil
	})
}

func (a *app) fetcher() (*fetch.Fetcher, error) {
	return lazy(a, func() (*fetch.Fetcher, error) {
		n, err := a.network()
		if err != nil {
			return nil, err
		}
		cfg := *settings[fetch.Config](a)
		if cfg.PerHost < 1 || cfg.Timeout <= 0 {
			return nil, usageError("--per-host and --page-timeout must be above zero")
		}
		return fetch.New(n.Guarded(), cfg), nil
	})
}

func (a *app) model() (*classify.Model, error) { return lazy(a, classify.Load) }

// store opens the database, and creates it if need be.
func (a *app) store() (*store.DB, error) {
	return lazy(a, func() (*store.DB, error) {
		s := settings[stateSettings](a)
		if _, err := a.dataDir(); err != nil && s.database == "" {
			return nil, err
		}
		db, err := store.Open(a.ctx, store.Config{Dir: s.dir, URL: s.database, Serving: a.serving, Logger: a.logger()})
		if err == nil {
			a.onClose(db.Close)
		}
		return db, err
	})
}

// hasStore reports whether there is a database to consult without creating one.
func (a *app) hasStore() bool {
	s := settings[stateSettings](a)
	_, err := os.Stat(filepath.Join(s.dir, store.FileName))
	return a.serving || s.database != "" || (s.dir != "" && err == nil)
}

func (a *app) accounts() (*account.Service, error) {
	return lazy(a, func() (*account.Service, error) {
		db, err := a.store()
		if err != nil {
			return nil, err
		}
		// The key has no flag, since a command line is visible to every user of the machine.
		return account.New(a.ctx, db, account.Config{OperatorKey: os.Getenv("SITELENS_API_KEY")})
	})
}

func (a *app) lookups() (*lookup.Service, error) {
	return lazy(a, func() (_ *lookup.Service, err error) {
		cfg := lookup.Config{CacheAge: settings[stateSettings](a).cacheAge, Logger: a.logger()}
		if cfg.Fetcher, err = a.fetcher(); err != nil {
			return nil, err
		}
		if cfg.Rendering, err = a.rendering(); err != nil {
			return nil, err
		}
		if cfg.Model, err = a.model(); err != nil {
			return nil, err
		}
		if a.serving {
			cfg.Observe = a.metrics().Step
			if cfg.Store, err = a.store(); err != nil {
				return nil, err
			}
		}
		for _, build := range a.layers() {
			layer, err := build()
			if err != nil {
				return nil, err
			}
			if layer != nil {
				cfg.Layers = append(cfg.Layers, layer)
			}
		}
		return lookup.New(cfg), nil
	})
}

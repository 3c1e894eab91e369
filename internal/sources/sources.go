// Package sources keeps the data that sitelens downloads or is given: threat
// lists, ranks, taxonomies and the like.
//
// A [Source] says where one kind of data comes from and how it is read. A new
// copy is validated in full before it replaces the old one in the store, and
// every process follows the store through a [Handle].
package sources

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"strings"
	"time"

	"sitelens/internal/egress"
	"sitelens/internal/store"
)

// Info describes a source to the operator.
type Info struct {
	// Name is what the commands call it.
	Name string
	// Title says what it holds, and Terms under which licence the publisher gives it.
	Title, Terms string
	// URL is the publisher's address. Without one, the operator gives a URL or a file.
	URL string
	// OptIn leaves the source alone until the operator pulls it by name or sets its URL.
	OptIn bool
	// Every is how often a server looks for a new copy. Default: daily.
	Every time.Duration
	// Format numbers the stored layout, so that an older program refuses a newer one.
	Format int
}

// Source defines one kind of data, whose value in memory is a T.
type Source[T any] struct {
	Info
	// Convert turns the publisher's files into the bytes to store, and counts
	// their entries. Nil stores the one file as it is, once unpacked.
	Convert func(in *Input) (data []byte, entries int, err error)
	// Load reads the stored bytes, which it may keep. It runs before a copy is
	// accepted, and then once in each process that uses the copy.
	Load func(data []byte) (T, error)
	// Count gives the number of entries when Convert is nil.
	Count func(T) int
}

// Config holds what a Manager works with.
type Config struct {
	// Store is called on each use, so that a command that needs no source opens no database.
	// It may return ErrMissing to say that there is none, and so no copy of anything.
	Store   func(context.Context) (*store.DB, error)
	Network *egress.Network
	// URLs replace the publishers' addresses, by source name. They are fetched even when offline.
	URLs map[string]string
	// Logger hears of refreshes and their failures. Nil discards them.
	Logger *slog.Logger
}

// Manager pulls, imports and lists the registered sources. It is safe for
// concurrent use once all are registered.
type Manager struct {
	cfg      Config
	sources  []*entry
	requests chan *entry
}

// entry is a Source without its type.
type entry struct {
	Info
	// prepare returns validated bytes to store.
	prepare func(*Input) (data []byte, entries int, err error)
	handle  interface{ Expire() }
}

// New returns a Manager with no sources. It opens nothing.
func New(cfg Config) *Manager {
	cfg.Logger = cmp.Or(cfg.Logger, slog.New(slog.DiscardHandler))
	return &Manager{cfg: cfg, requests: make(chan *entry, 32)}
}

// Register adds a source, and returns the way to read it. It opens nothing.
func Register[T any](m *Manager, s Source[T]) *Handle[T] {
	s.Every = cmp.Or(s.Every, 24*time.Hour)
	h := Follow(m, s)
	m.sources = append(m.sources, &entry{Info: s.Info, prepare: s.prepare, handle: h})
	return h
}

// HandleOf returns the handle that Register gave for a source of that name and type.
func HandleOf[T any](m *Manager, name string) (*Handle[T], error) {
	e, err := m.find(name)
	if err != nil {
		return nil, err
	}
	h, ok := e.handle.(*Handle[T])
	if !ok {
		return nil, fmt.Errorf("the source %s is a %T", name, e.handle)
	}
	return h, nil
}

// Follow returns the way to read a copy that sitelens derives and stores itself.
func Follow[T any](m *Manager, s Source[T]) *Handle[T] { return &Handle[T]{manager: m, source: s} }

func (s Source[T]) prepare(in *Input) (data []byte, entries int, err error) {
	if s.Convert != nil {
		data, entries, err = s.Convert(in)
	} else {
		data, err = in.Bytes()
	}
	if err != nil {
		return nil, 0, err
	}
	value, err := s.Load(data)
	if err == nil && s.Convert == nil {
		entries = s.Count(value)
	}
	return data, entries, err
}

// CheckURLs reports a mistake in Config.URLs. Call it once all sources are registered.
func (m *Manager) CheckURLs() error {
	for name, raw := range m.cfg.URLs {
		if _, err := m.find(name); err != nil {
			return err
		}
		if u, err := url.Parse(raw); err != nil || u.Host == "" || (u.Scheme != "http" && u.Scheme != "https") {
			return fmt.Errorf("the URL of %s must begin with http:// or https://; for a file, use `sitelens data import`", name)
		}
	}
	return nil
}

// ErrUnknown is wrapped by the error for a name that no source has.
var ErrUnknown = errors.New("unknown source")

func (m *Manager) find(name string) (*entry, error) {
	var names []string
	for _, e := range m.sources {
		if strings.EqualFold(e.Name, name) {
			return e, nil
		}
		names = append(names, e.Name)
	}
	return nil, fmt.Errorf("%w %q: the sources are %s", ErrUnknown, name, strings.Join(names, ", "))
}

// Status is a source and the state of its copy.
type Status struct {
	Info
	// Copy has an empty Version if the source is not installed.
	Copy store.Source
	// CanPull is set if there is an address that may be fetched.
	CanPull bool
	// Automatic is set if a server, or a pull of all sources, renews the copy.
	Automatic bool
	// Refreshing is set while some server is downloading it.
	Refreshing bool
}

// Installed reports whether there is a copy.
func (s Status) Installed() bool { return s.Copy.Version != "" }

// List returns every source, in the order of registration.
func (m *Manager) List(ctx context.Context) ([]Status, error) {
	all := make([]Status, len(m.sources))
	for i, e := range m.sources {
		var err error
		if all[i], err = m.status(ctx, e); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func (m *Manager) status(ctx context.Context, e *entry) (Status, error) {
	db, err := m.cfg.Store(ctx)
	if err != nil {
		return Status{}, err
	}
	row, err := db.Source(ctx, e.Name)
	s := Status{Info: e.Info, Copy: row, Refreshing: row.ClaimedUntil.After(time.Now())}
	address, own := m.address(e)
	s.CanPull = own || (address != "" && !m.cfg.Network.Offline())
	if s.Installed() {
		// What the operator imported, or pulled from elsewhere, is never replaced unasked.
		s.Automatic = s.CanPull && (row.OriginKey == originKey(address) || (own && row.OriginKey != ""))
	} else {
		s.Automatic = s.CanPull && (own || !e.OptIn)
	}
	return s, err
}

// address returns the URL to pull e from, and whether the operator set it.
func (m *Manager) address(e *entry) (address string, own bool) {
	if address := m.cfg.URLs[e.Name]; address != "" {
		return address, true
	}
	return e.URL, false
}

// Remove deletes a source's copy.
func (m *Manager) Remove(ctx context.Context, name string) error {
	e, db, err := m.open(ctx, name)
	if err != nil {
		return err
	}
	defer e.handle.Expire()
	return db.DeleteSource(ctx, e.Name)
}

func (m *Manager) open(ctx context.Context, name string) (*entry, *store.DB, error) {
	e, err := m.find(name)
	if err != nil {
		return nil, nil, err
	}
	db, err := m.cfg.Store(ctx)
	return e, db, err
}

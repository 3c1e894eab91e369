package sources

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"sitelens/internal/store"
)

const (
	// recheckAfter is how long a copy that another process stored can go unnoticed.
	recheckAfter = 250 * time.Millisecond
	// loadLimit bounds a load, which goes on for the others if its caller leaves.
	loadLimit = time.Minute
)

// ErrMissing is wrapped by the error for a source that has no copy. Its text
// names the command that installs one, and may be shown to callers.
var ErrMissing = errors.New("not installed")

// Copy is a source's value, which all callers share: read it only.
type Copy[T any] struct {
	Value T
	// Version differs between different contents, so it can be part of a cache key.
	Version string
	// Checked is when the copy was last downloaded, imported or found current.
	Checked time.Time
	Origin  string
}

// Handle gives the current copy of one source. It is safe for concurrent use.
type Handle[T any] struct {
	manager *Manager
	source  Source[T]
	loading sync.Mutex
	state   atomic.Pointer[loaded[T]]
	changes atomic.Int64 // counts the copies that this process has stored
}

type loaded[T any] struct {
	Copy[T]
	err     error
	at      time.Time
	changes int64
}

// Name returns the source's name.
func (h *Handle[T]) Name() string { return h.source.Name }

// Get returns the current copy, or an error that wraps ErrMissing if there is
// none. It is cheap enough to call for every request. While a new copy loads,
// or if the store is away, callers get the one before.
func (h *Handle[T]) Get(ctx context.Context) (Copy[T], error) {
	s := h.state.Load()
	if h.fresh(s) {
		return s.Copy, s.err
	}
	if s == nil || s.changes != h.changes.Load() {
		h.loading.Lock()
	} else if !h.loading.TryLock() {
		return s.Copy, s.err
	}
	defer h.loading.Unlock()
	if s = h.state.Load(); !h.fresh(s) {
		s = h.reload(ctx, s)
		h.state.Store(s)
	}
	return s.Copy, s.err
}

func (h *Handle[T]) fresh(s *loaded[T]) bool {
	return s != nil && time.Since(s.at) < recheckAfter && s.changes == h.changes.Load()
}

// Expire makes the next Get look at the store.
func (h *Handle[T]) Expire() { h.changes.Add(1) }

func (h *Handle[T]) reload(ctx context.Context, old *loaded[T]) *loaded[T] {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), loadLimit)
	defer cancel()
	s := &loaded[T]{changes: h.changes.Load()}
	if old != nil {
		s.Copy = old.Copy
	}
	next, err := h.read(ctx, s.Copy)
	s.at = time.Now()
	if err == nil || errors.Is(err, ErrMissing) || s.Version == "" {
		s.Copy, s.err = next, err
	} else {
		h.manager.cfg.Logger.Warn("cannot load a source; the copy in memory stays", "source", h.Name(), "error", err)
		s.at = s.at.Add(10 * time.Second) // spares the log, and a store that is in trouble
	}
	return s
}

// read returns the stored copy, reusing have's value if that is the same.
func (h *Handle[T]) read(ctx context.Context, have Copy[T]) (Copy[T], error) {
	db, err := h.manager.cfg.Store(ctx)
	var row store.Source
	if err == nil {
		row, err = db.Source(ctx, h.Name())
	}
	if err == nil && row.Version != "" && row.Version != have.Version {
		row, have.Value, err = h.load(ctx, db)
	}
	switch {
	case err != nil && !errors.Is(err, ErrMissing):
		return Copy[T]{}, fmt.Errorf("load the %s data: %w", h.Name(), err)
	case row.Version == "":
		return Copy[T]{}, fmt.Errorf("the %s data is %w: run %s", h.Name(), ErrMissing, h.source.installCommand())
	}
	return Copy[T]{Value: have.Value, Version: row.Version, Checked: row.CheckedAt, Origin: row.Origin}, nil
}

func (h *Handle[T]) load(ctx context.Context, db *store.DB) (row store.Source, value T, err error) {
	row, data, err := db.SourceCopy(ctx, h.Name())
	switch {
	case err != nil || row.Version == "":
	case row.Format > h.source.Format:
		err = errors.New("a newer sitelens stored it: upgrade this one")
	default:
		value, err = h.source.Load(data)
	}
	return row, value, err
}

func (i Info) installCommand() string {
	command := "`sitelens data import " + i.Name + " PATH`"
	if i.URL != "" {
		command = "`sitelens data pull " + i.Name + "` or " + command
	}
	return command
}

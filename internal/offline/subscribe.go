package offline

import (
	"context"
	"errors"
	"strings"
	"time"

	"sitelens/internal/domaindb"
	"sitelens/internal/override"
	"sitelens/internal/store"
	"sitelens/internal/threatlist"
)

var (
	// ErrNoDatabase means that there is no file yet.
	ErrNoDatabase = errors.New("there is no offline database: make one with `sitelens db build` or `sitelens db import`")
	// ErrBadToken means that a token is unknown or was revoked.
	ErrBadToken = errors.New("the token is missing, unknown or revoked")
)

// Parts are what a View is made from. Overrides may be nil.
type Parts struct {
	Live      *domaindb.Live
	Overrides *override.Service
	Threats   *threatlist.Set
}

// Current returns the database as it stands now.
func (p Parts) Current(ctx context.Context) (v View, err error) {
	if v.DB, err = p.Live.Current(); err == nil && v.DB == nil {
		err = ErrNoDatabase
	}
	if v.Overrides = new(override.Set); err == nil && p.Overrides != nil {
		v.Overrides, err = p.Overrides.Rules(ctx, override.Everyone)
	}
	if err == nil {
		v.threats, err = p.Threats.Installed(ctx)
	}
	return v, err
}

// Subscriptions gives the database to resolvers that hold a token.
type Subscriptions struct {
	Store *store.DB
	Parts Parts
}

// NewToken makes a token that is stored only as a hash. It gives store.ErrExists for a name in use.
func NewToken(ctx context.Context, db *store.DB, name string) (string, error) {
	if strings.TrimSpace(name) == "" {
		return "", errors.New("the token needs a name, by which to revoke it")
	}
	token := store.NewID("list")
	return token, db.AddListToken(ctx, store.ListToken{Name: name, CreatedAt: time.Now()}, store.HashToken(token))
}

// View checks a token, and returns what it opens.
func (s Subscriptions) View(ctx context.Context, token string) (View, error) {
	_, err := s.Store.ListTokenByHash(ctx, store.HashToken(token))
	if errors.Is(err, store.ErrNotFound) {
		err = ErrBadToken
	}
	if err != nil {
		return View{}, err
	}
	return s.Parts.Current(ctx)
}

// Package user keeps the people who sign in to the dashboard: their passwords,
// invitations and sessions. All of it is in the store, so any node can serve anyone.
package user

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"sitelens/internal/account"
	"sitelens/internal/store"
)

// Mistake is a refusal whose text is meant for the person who is signing in.
type Mistake string

func (m Mistake) Error() string { return string(m) }

// Service is safe for concurrent use.
type Service struct {
	db       *store.DB
	accounts *account.Service
	hashing  chan struct{}
	now      func() time.Time
}

// New returns a Service.
func New(db *store.DB, accounts *account.Service) *Service {
	return &Service{db: db, accounts: accounts, hashing: make(chan struct{}, hashesAtOnce), now: time.Now}
}

// List returns all users by name.
func (s *Service) List(ctx context.Context) ([]store.User, error) { return s.db.Users(ctx) }

// Find finds a user by name, in any case.
func (s *Service) Find(ctx context.Context, name string) (store.User, error) {
	u, err := store.User{}, store.ErrNotFound
	if clean, ok := cleanName(name); ok {
		u, err = s.db.UserByName(ctx, clean)
	}
	if errors.Is(err, store.ErrNotFound) {
		err = fmt.Errorf("user %q: %w", name, err)
	}
	return u, err
}

// Remove deletes a user and signs them out. The account and its keys stay.
func (s *Service) Remove(ctx context.Context, id string) error { return s.db.DeleteUser(ctx, id) }

// Prune deletes the sessions, links and counters that ended before now.
func (s *Service) Prune(ctx context.Context, now time.Time) error { return s.db.PruneSignIns(ctx, now) }

// longestName fits any email address.
const longestName = 254

func cleanName(name string) (clean string, ok bool) {
	clean = strings.ToLower(strings.TrimSpace(name))
	return clean, clean != "" && len(clean) <= longestName && utf8.ValidString(name) &&
		!strings.ContainsFunc(clean, func(r rune) bool { return !unicode.IsPrint(r) })
}

// newToken returns a secret of 130 random bits and the hash to store for it.
func newToken() (token string, hash []byte) {
	token = strings.ToLower(rand.Text())
	return token, store.HashToken(token)
}

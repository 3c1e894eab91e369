// Package account decides who may call what, and keeps the books: accounts,
// plans, keys, rate limits and credits.
package account

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/maypok86/otter/v2"

	"sitelens/internal/store"
)

// OperatorID is the id, name and plan of the account behind [Config.OperatorKey].
const OperatorID = "operator"

// keyCacheAge is how long a node trusts what it read about a key, and so the
// longest that a revocation or change of plan takes to reach it.
const keyCacheAge = 2 * time.Second

// ErrInvalid is wrapped by errors that name a mistake in a setting.
var ErrInvalid = errors.New("invalid setting")

// Config holds the operator's settings.
type Config struct {
	// OperatorKey, if set, is a fixed key with every endpoint and no rate limit.
	// It is held in memory only, so it stops working when the setting is removed.
	OperatorKey string
}

// Service is safe for concurrent use, and starts nothing that needs stopping.
type Service struct {
	db           *store.DB
	operatorHash keyHash // zero without an operator key
	grants       *otter.Cache[keyHash, *grant]
	meters       sync.Map // account id to *meter
	charges      *store.Group[charge, receipt]
}

type keyHash [sha256.Size]byte

// Keys are long and random, so a fast hash protects them as well as a slow one would.
func hashKey(secret string) keyHash { return sha256.Sum256([]byte(secret)) }

// New returns a Service, and creates the operator's account if it is needed.
func New(ctx context.Context, db *store.DB, cfg Config) (*Service, error) {
	s := &Service{
		db:      db,
		charges: store.NewGroup(db, applyCharges),
		grants: otter.Must(&otter.Options[keyHash, *grant]{
			MaximumSize:      100_000,
			ExpiryCalculator: otter.ExpiryWriting[keyHash, *grant](keyCacheAge),
		}),
	}
	if cfg.OperatorKey == "" {
		return s, nil
	}
	s.operatorHash = hashKey(cfg.OperatorKey)
	operator := newAccount(OperatorID, OperatorID)
	operator.ID, operator.Feed = OperatorID, true
	if err := db.InsertAccount(ctx, operator); err != nil && !errors.Is(err, store.ErrExists) {
		return nil, fmt.Errorf("create the operator's account: %w", err)
	}
	return s, nil
}

// change runs a write that may alter what a key allows, and makes it count on this node at once.
func (s *Service) change(ctx context.Context, fn func(tx *store.Tx) error) error {
	defer s.grants.InvalidateAll()
	return s.db.Write(ctx, fn)
}

func invalid(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrInvalid, fmt.Sprintf(format, args...))
}

func checkName(kind, name string) error {
	const longest = 100
	if name == "" || name != strings.TrimSpace(name) || utf8.RuneCountInString(name) > longest ||
		!utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return invalid("the %s needs a name of 1 to %d characters on one line, with no space at either end", kind, longest)
	}
	return nil
}

// named says which thing a store error is about.
func named(kind, name string, err error) error {
	if errors.Is(err, store.ErrNotFound) || errors.Is(err, store.ErrExists) {
		return fmt.Errorf("%s %q: %w", kind, name, err)
	}
	return err
}

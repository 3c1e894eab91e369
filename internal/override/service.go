// Package override lets an account, or the operator for all accounts, set the
// categories of a domain, a host or a path.
package override

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"sitelens/internal/lookup"
	"sitelens/internal/store"
)

// Everyone is the account of the rules that hold for the whole install.
const Everyone = ""

// MaxRules is the most rules that one account, or the install, may have.
const MaxRules = 100_000

const (
	// trustFor is how long a process uses its rules without asking the store. A
	// change waits this long before it returns, so that it then holds on every node.
	trustFor = 50 * time.Millisecond
	// loadLimit bounds the wait for the store, after which the rules in memory serve for retryAfter.
	loadLimit  = 3 * time.Second
	retryAfter = 5 * time.Second
)

// Service is safe for concurrent use. Its errors for bad input are *lookup.Failure.
type Service struct {
	db       *store.DB
	accounts sync.Map // account id to *held
}

type held struct {
	mu    sync.Mutex
	set   *Set
	until time.Time
}

// New returns a Service. It reads nothing yet.
func New(db *store.DB) *Service { return &Service{db: db} }

// Rules returns an account's own rules, or with Everyone those of the install.
func (s *Service) Rules(ctx context.Context, account string) (*Set, error) {
	entry, ok := s.accounts.Load(account)
	if !ok {
		entry, _ = s.accounts.LoadOrStore(account, new(held))
	}
	h := entry.(*held)
	h.mu.Lock()
	defer h.mu.Unlock()
	now := time.Now()
	if now.Before(h.until) {
		return h.set, nil
	}
	switch set, err := s.load(ctx, account, h.set); {
	case err == nil:
		h.set, h.until = set, now.Add(trustFor)
	case h.set == nil:
		return nil, err
	default:
		h.until = time.Now().Add(retryAfter)
	}
	return h.set, nil
}

func (s *Service) load(ctx context.Context, account string, have *Set) (*Set, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), loadLimit)
	defer cancel()
	revision, err := s.db.OverrideRevision(ctx, account)
	if err != nil || (have != nil && have.Revision == revision) {
		return have, err
	}
	rows, err := s.db.Overrides(ctx, account)
	return newSet(rows, revision), err
}

// Put adds a rule, or replaces the account's rule of the same scope and pattern.
func (s *Service) Put(ctx context.Context, account string, d Draft) (Rule, error) {
	rule, err := d.rule(account)
	if err != nil {
		return Rule{}, lookup.Invalid("%v", err)
	}
	return rule, s.save(ctx, account, map[string]store.Override{rule.ID: rule.row()})
}

func (s *Service) save(ctx context.Context, account string, byID map[string]store.Override) error {
	return s.change(ctx, account, func(tx *store.Tx) error {
		if err := tx.PutOverrides(ctx, slices.Collect(maps.Values(byID))); err != nil {
			return err
		}
		count, err := tx.CountOverrides(ctx, account)
		if err == nil && count > MaxRules {
			return tooMany()
		}
		return err
	})
}

func tooMany() error { return lookup.Invalid("there can be at most %d overrides", MaxRules) }

// Delete removes the account's rule with this id, or gives store.ErrNotFound.
func (s *Service) Delete(ctx context.Context, account, id string) error {
	return s.change(ctx, account, func(tx *store.Tx) error { return tx.DeleteOverride(ctx, account, id) })
}

// DeleteAt is Delete for the rule that a Draft with this pattern and scope would replace.
func (s *Service) DeleteAt(ctx context.Context, account, pattern, scope string) error {
	rule, err := place(account, pattern, scope)
	if err != nil {
		return lookup.Invalid("%v", err)
	}
	err = s.Delete(ctx, account, rule.ID)
	if errors.Is(err, store.ErrNotFound) && scope == "" && rule.Scope == Domain {
		return s.DeleteAt(ctx, account, rule.typed(), string(Host))
	}
	return err
}

func (s *Service) change(ctx context.Context, account string, write func(*store.Tx) error) error {
	err := s.db.Write(ctx, func(tx *store.Tx) error {
		if err := tx.ReviseOverrides(ctx, account); err != nil {
			return err
		}
		return write(tx)
	})
	if err == nil {
		time.Sleep(trustFor)
	}
	return err
}

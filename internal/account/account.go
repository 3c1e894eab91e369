package account

import (
	"cmp"
	"context"
	"errors"
	"time"

	"sitelens/internal/store"
	"sitelens/internal/webhook"
)

// FirstName is the name of the account that the first start creates, and of each account's first key.
const FirstName = "default"

// Settings are what the operator assigns to an account. A nil field is left as it is.
type Settings struct {
	Plan *string
	// Credits replaces the plan's monthly credits. [PlanCredits] goes back to the plan's.
	Credits  *int64
	Feed     *bool
	Disabled *bool
}

// PlanCredits as [Settings.Credits] makes the account follow its plan.
const PlanCredits = -1

func newAccount(name, plan string) store.Account {
	return store.Account{
		ID: store.NewID("acct"), Name: name, Plan: store.Plan{Name: plan},
		WebhookSecret: webhook.NewSecret(), CreatedAt: time.Now(),
	}
}

func (set Settings) apply(ctx context.Context, tx *store.Tx, a *store.Account) (err error) {
	if a.Plan, err = findPlan(ctx, tx.Queries, *cmp.Or(set.Plan, &a.Plan.Name)); err != nil {
		return err
	}
	a.Feed, a.Disabled = *cmp.Or(set.Feed, &a.Feed), *cmp.Or(set.Disabled, &a.Disabled)
	switch {
	case set.Credits == nil:
	case *set.Credits == PlanCredits:
		a.Credits = nil
	default:
		a.Credits = set.Credits
		return checkCredits(*set.Credits)
	}
	return nil
}

// Create adds an account, on [DefaultPlan] unless set names another. It returns
// the account's first key, which cannot be read again.
func (s *Service) Create(ctx context.Context, name string, set Settings) (a store.Account, secret string, err error) {
	if err := checkName("account", name); err != nil {
		return a, "", err
	}
	if name == OperatorID {
		return a, "", invalid("the name %q is kept for the account of SITELENS_API_KEY", name)
	}
	a = newAccount(name, DefaultPlan)
	err = s.db.Write(ctx, func(tx *store.Tx) error {
		if err := set.apply(ctx, tx, &a); err != nil {
			return err
		}
		if err := tx.InsertAccount(ctx, a); err != nil {
			return named("account", name, err)
		}
		_, secret, err = insertKey(ctx, tx, a.ID, FirstName)
		return err
	})
	if err != nil {
		return store.Account{}, "", err
	}
	return a, secret, nil
}

// Bootstrap creates the first account if there is none, and returns its key.
// On every later call, on any node, it returns an empty string.
func (s *Service) Bootstrap(ctx context.Context) (secret string, err error) {
	all, err := s.db.Accounts(ctx)
	if err != nil {
		return "", err
	}
	for _, a := range all {
		if a.ID != OperatorID || s.operatorHash != (keyHash{}) {
			return "", nil
		}
	}
	_, secret, err = s.Create(ctx, FirstName, Settings{})
	if errors.Is(err, store.ErrExists) {
		return "", nil
	}
	return secret, err
}

// Update changes an account's settings.
func (s *Service) Update(ctx context.Context, id string, set Settings) (a store.Account, err error) {
	err = s.change(ctx, func(tx *store.Tx) error {
		if a, err = tx.LockAccount(ctx, id); err != nil {
			return err
		}
		if err := set.apply(ctx, tx, &a); err != nil {
			return err
		}
		return tx.UpdateAccount(ctx, a)
	})
	return a, err
}

// Delete removes an account for good, with its keys, users, usage, batches, deliveries, overrides and taxonomies.
func (s *Service) Delete(ctx context.Context, id string) error {
	if id == OperatorID {
		return invalid("the account of SITELENS_API_KEY cannot be deleted; removing the variable ends that key")
	}
	return s.change(ctx, func(tx *store.Tx) error { return tx.DeleteAccount(ctx, id) })
}

// List returns all accounts by name.
func (s *Service) List(ctx context.Context) ([]store.Account, error) { return s.db.Accounts(ctx) }

// Get finds an account by id.
func (s *Service) Get(ctx context.Context, id string) (store.Account, error) {
	return s.db.Account(ctx, id)
}

// Find finds an account by name.
func (s *Service) Find(ctx context.Context, name string) (store.Account, error) {
	a, err := s.db.AccountByName(ctx, name)
	return a, named("account", name, err)
}

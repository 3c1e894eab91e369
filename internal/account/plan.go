package account

import (
	"context"
	"errors"
	"slices"
	"strings"

	"sitelens/internal/store"
)

// DefaultPlan is the plan of a new account.
const DefaultPlan = "professional"

// Endpoint names a group of calls, in a plan's list and in the usage ledger.
type Endpoint string

// The endpoints that a plan may list.
const (
	Categorize Endpoint = "categorize"
	Enrich     Endpoint = "enrich"
	Batch      Endpoint = "batch"
	Audience   Endpoint = "audience"
	MFA        Endpoint = "mfa"
	COPPA      Endpoint = "coppa"
)

// The endpoints that do not depend on the plan.
const (
	// Feed is open to accounts with the subscription.
	Feed Endpoint = "feed"
	// Manage is open to all: an account's own usage, results, deliveries and settings.
	Manage Endpoint = "manage"
)

// PlanEndpoints lists the endpoints that a plan may include.
func PlanEndpoints() []string {
	return []string{string(Categorize), string(Enrich), string(Batch), string(Audience), string(MFA), string(COPPA)}
}

// Plans lists all plans, smallest first.
func (s *Service) Plans(ctx context.Context) ([]store.Plan, error) { return s.db.Plans(ctx) }

// PutPlan creates a plan, or changes it for all the accounts on it.
func (s *Service) PutPlan(ctx context.Context, p store.Plan) error {
	if err := checkName("plan", p.Name); err != nil {
		return err
	}
	if err := checkCredits(p.MonthlyCredits); err != nil {
		return err
	}
	if p.RateLimit < 0 {
		return invalid("the rate limit cannot be negative; 0 means no limit")
	}
	for _, endpoint := range p.Endpoints {
		if endpoint != store.AllEndpoints && !slices.Contains(PlanEndpoints(), endpoint) {
			return invalid("there is no endpoint %q; use %s, or * for all", endpoint, strings.Join(PlanEndpoints(), ", "))
		}
	}
	return s.change(ctx, func(tx *store.Tx) error { return tx.PutPlan(ctx, p) })
}

// DeletePlan removes a plan that no account is on.
func (s *Service) DeletePlan(ctx context.Context, name string) error {
	if name == DefaultPlan || name == OperatorID {
		return invalid("the plan %q can be changed but not deleted", name)
	}
	if _, err := findPlan(ctx, s.db.Queries, name); err != nil {
		return err
	}
	err := s.db.DeletePlan(ctx, name)
	if errors.Is(err, store.ErrNotFound) {
		return invalid("accounts are still on the plan %q; move them first", name)
	}
	return err
}

func findPlan(ctx context.Context, q store.Queries, name string) (store.Plan, error) {
	plans, err := q.Plans(ctx)
	if err != nil {
		return store.Plan{}, err
	}
	names := make([]string, len(plans))
	for i, p := range plans {
		if p.Name == name {
			return p, nil
		}
		names[i] = p.Name
	}
	return store.Plan{}, invalid("there is no plan %q; the plans are %s", name, strings.Join(names, ", "))
}

func checkCredits(n int64) error {
	const most = 1_000_000_000_000_000 // still exact in JavaScript
	if n < 0 || n > most {
		return invalid("credits must be from 0 to %d", int64(most))
	}
	return nil
}

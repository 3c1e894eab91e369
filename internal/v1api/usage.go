package v1api

import (
	"context"
	"time"

	"sitelens/internal/account"
	"sitelens/internal/lookup"
	"sitelens/internal/store"
	"sitelens/internal/wire"
)

// AddUsage registers the endpoint that shows an account its plan, credits and ledger.
func (a *API) AddUsage() { a.handle("GET /v1/usage", account.Manage, a.usage) }

func (a *API) usage(ctx context.Context, c *wire.Call) (any, error) {
	now, owner := time.Now(), c.Caller.Account
	from, err := dayParam(c, "from", account.MonthStart(now))
	if err != nil {
		return nil, err
	}
	to, err := dayParam(c, "to", now)
	if err != nil {
		return nil, err
	}
	if from.After(to) {
		return nil, lookup.Invalid("from (%s) is after to (%s)", store.Day(from), store.Day(to))
	}
	balance, err := a.accounts.Balance(ctx, owner.ID)
	if err != nil {
		return nil, err
	}
	ledger, err := a.accounts.Usage(ctx, owner.ID, from, to)
	endpoints := []string{}
	for _, name := range account.PlanEndpoints() {
		if owner.Plan.Includes(name) {
			endpoints = append(endpoints, name)
		}
	}
	return struct {
		Account   string        `json:"account"`
		Plan      string        `json:"plan"`
		Endpoints []string      `json:"endpoints"`
		RateLimit *int          `json:"rate_limit"`
		Feed      bool          `json:"feed_subscription"`
		Total     int64         `json:"total_credits"`
		Used      int64         `json:"used_credits"`
		Reserved  int64         `json:"reserved_credits"`
		Remaining int64         `json:"remaining_credits"`
		ResetsAt  *string       `json:"resets_at"`
		Usage     []store.Usage `json:"usage"`
	}{
		owner.Name, owner.Plan.Name, endpoints, wire.OrNull(owner.Plan.RateLimit), owner.Feed,
		balance.Total, balance.Used, balance.Reserved, balance.Remaining(), timeOrNull(balance.ResetsAt), ledger,
	}, err
}

func dayParam(c *wire.Call, name string, otherwise time.Time) (time.Time, error) {
	if c.Params[name] == "" {
		return otherwise, nil
	}
	day, err := time.Parse(time.DateOnly, c.Params[name])
	if err != nil {
		return day, lookup.Invalid("%s must be a date written as 2026-01-31", name)
	}
	return day, nil
}

package account

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/maypok86/otter/v2"

	"sitelens/internal/store"
)

// The refusals of a call. Their text is meant for the caller.
var (
	ErrInvalidKey     = errors.New("invalid or missing API key")
	ErrNotInPlan      = errors.New("the plan does not include this endpoint")
	ErrNoSubscription = errors.New("the account has no subscription to the phishing feed")
	ErrRateLimited    = errors.New("rate limit exceeded")
	ErrQuota          = errors.New("monthly quota used up")
)

// grant is what a key stood for when it was last read.
type grant struct {
	key     store.Key
	account store.Account
	meter   *meter
}

// Caller is an account during one request. It is not for concurrent use.
type Caller struct {
	// Account is shared with other requests: read it only.
	Account *store.Account

	service *Service
	meter   *meter
	rate    rateState
	balance *Balance // as this request left or read it
}

// Authenticate finds the account of a key, or gives ErrInvalidKey.
func (s *Service) Authenticate(ctx context.Context, secret string) (*Caller, error) {
	if secret == "" {
		return nil, ErrInvalidKey
	}
	hash := hashKey(secret)
	g, ok := s.grants.GetIfPresent(hash)
	if !ok {
		var err error
		if g, err = s.grants.Get(ctx, hash, otter.LoaderFunc[keyHash, *grant](s.loadGrant)); err != nil {
			return nil, err
		}
	}
	if g.account.Disabled || !g.key.Active(time.Now()) {
		return nil, ErrInvalidKey
	}
	return &Caller{Account: &g.account, service: s, meter: g.meter}, nil
}

// CallerFor acts for an account whose user has signed in some other way than by key.
func (s *Service) CallerFor(ctx context.Context, accountID string) (*Caller, error) {
	a, err := s.db.Account(ctx, accountID)
	if err != nil {
		return nil, err
	}
	if a.Disabled {
		return nil, ErrInvalidKey
	}
	return &Caller{Account: &a, service: s, meter: s.meterOf(a.ID)}, nil
}

func (s *Service) loadGrant(ctx context.Context, hash keyHash) (*grant, error) {
	// Other requests wait on this load, so the first one's leaving must not end it.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
	defer cancel()
	g := &grant{key: store.Key{AccountID: OperatorID}}
	var err error
	if hash != s.operatorHash {
		g.key, err = s.db.KeyByHash(ctx, hash[:])
	}
	if err == nil {
		g.account, err = s.db.Account(ctx, g.key.AccountID)
	}
	if errors.Is(err, store.ErrNotFound) {
		return nil, ErrInvalidKey
	}
	if err != nil {
		return nil, err
	}
	g.meter = s.meterOf(g.account.ID)
	return g, nil
}

// Admit counts the request against the rate limit and checks that the account may use endpoint.
// Its errors wrap ErrRateLimited, ErrNotInPlan or ErrNoSubscription.
func (c *Caller) Admit(endpoint Endpoint) error {
	plan := c.Account.Plan
	c.rate = c.meter.take(plan.RateLimit, time.Now())
	switch {
	case c.rate.refused:
		return fmt.Errorf("%w: the %s plan allows %d requests a second", ErrRateLimited, plan.Name, plan.RateLimit)
	case endpoint == Feed && !c.Account.Feed:
		return ErrNoSubscription
	case endpoint != Feed && endpoint != Manage && !plan.Includes(string(endpoint)):
		return fmt.Errorf("%w: %s is not part of the %s plan", ErrNotInPlan, endpoint, plan.Name)
	}
	return nil
}

// Balance is the account's credits as this request leaves them. If the database
// cannot say, or the request is over its rate limit, it is the last one known.
func (c *Caller) Balance(ctx context.Context) Balance {
	known := c.meter.balance.Load()
	switch {
	case c.balance != nil:
		return *c.balance
	case c.rate.refused && known != nil:
		return *known
	}
	if fresh, err := c.service.Balance(ctx, c.Account.ID); err == nil {
		c.remember(fresh)
		return fresh
	}
	if known != nil {
		return *known
	}
	return Balance{Total: c.Account.MonthlyCredits()}
}

func (c *Caller) remember(b Balance) {
	c.balance = &b
	c.meter.balance.Store(&b)
}

// SetHeaders adds the rate-limit and quota headers to a reply. Call it after Admit and Spend.
func (c *Caller) SetHeaders(ctx context.Context, h http.Header) {
	balance := c.Balance(ctx)
	h["X-Monthly-Limit"] = []string{strconv.FormatInt(balance.Total, 10)}
	h["X-Monthly-Remaining"] = []string{strconv.FormatInt(balance.Remaining(), 10)}
	if c.rate.limit == 0 {
		return
	}
	// Set would respell these as X-Ratelimit, and some clients match the case.
	h["X-RateLimit-Limit"] = []string{strconv.Itoa(c.rate.limit)}
	h["X-RateLimit-Remaining"] = []string{strconv.Itoa(c.rate.remaining)}
	h["X-RateLimit-Reset"] = []string{strconv.FormatInt(c.rate.reset, 10)}
	if c.rate.refused {
		h["Retry-After"] = []string{"1"} // every limit refills within a second
	}
}

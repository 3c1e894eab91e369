// Package wire holds what the form API and the v1 API have in common: calls,
// parameters, errors and the shapes that both reply with.
package wire

import (
	"context"
	"net/http"
	"strings"
	"time"

	"sitelens/internal/account"
	"sitelens/internal/lookup"
)

// CallTimeout keeps a reply inside 30 s, the shortest time-out among known clients.
const CallTimeout = 28 * time.Second

// Router is where an API registers its paths.
type Router interface {
	Handle(pattern string, h http.Handler)
}

// Call is one request from an account that may use the endpoint.
type Call struct {
	Request  *http.Request
	Params   Params
	Caller   *account.Caller
	Endpoint account.Endpoint
	// Enrichment, if a handler sets it, joins the reply's meta.
	Enrichment any

	cost int
}

// A Handler returns a value that encodes as a JSON object, or an http.Handler
// that writes another kind of reply. ctx ends after CallTimeout; a long download
// uses its own request's context.
type Handler func(ctx context.Context, c *Call) (any, error)

// Metered makes each successful call of h cost one credit.
func Metered(h Handler) Handler {
	return func(ctx context.Context, c *Call) (any, error) {
		return c.Spend(1, func() (any, error) { return h(ctx, c) })
	}
}

// Spend runs work and charges for it if it succeeds.
func (c *Call) Spend(credits int, work func() (any, error)) (reply any, err error) {
	c.cost = credits
	err = c.Caller.Spend(c.Request.Context(), c.Endpoint, credits, func() error {
		reply, err = work()
		return err
	})
	return reply, err
}

type signedInKey struct{}

// AsAccount makes the calls that are served under ctx act for an account, whatever key they carry.
// It is for requests made inside the process, on behalf of a user who has signed in.
func AsAccount(ctx context.Context, accountID string) context.Context {
	return context.WithValue(ctx, signedInKey{}, accountID)
}

// Run authenticates key, applies the account's limits, calls h and sets the
// limit headers. Caller is nil afterwards only if the key was not accepted.
func (c *Call) Run(w http.ResponseWriter, accounts *account.Service, key string, h Handler) (reply any, err error) {
	ctx, cancel := context.WithTimeout(c.Request.Context(), CallTimeout)
	defer cancel()
	if id, signedIn := ctx.Value(signedInKey{}).(string); signedIn {
		c.Caller, err = accounts.CallerFor(ctx, id)
	} else {
		c.Caller, err = accounts.Authenticate(ctx, strings.TrimSpace(key))
	}
	if err != nil {
		return nil, err
	}
	TraceOf(ctx).Account = c.Caller.Account.ID
	if err = c.Caller.Admit(c.Endpoint); err == nil {
		reply, err = h(ctx, c)
	}
	c.Caller.SetHeaders(c.Request.Context(), w.Header())
	return reply, err
}

// URLRequest reads the URL in the parameter name, with the options that every
// endpoint shares: html, refresh and explain.
func (c *Call) URLRequest(name string) (lookup.Request, error) {
	req := lookup.Request{
		Account: c.Caller.Account.ID, URL: c.Params[name], HTML: c.Params["html"],
		Refresh: c.Params.Flag("refresh"), Explain: c.Params.Flag("explain"),
	}
	if req.URL == "" {
		return req, lookup.Invalid("the %s parameter is missing", name)
	}
	return req, nil
}

// Visit starts a look-up of the URL in the parameter name.
func (c *Call) Visit(lookups *lookup.Service, name string) (*lookup.Visit, error) {
	req, err := c.URLRequest(name)
	if err != nil {
		return nil, err
	}
	return lookups.Visit(req)
}

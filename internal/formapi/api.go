// Package formapi serves the form API under /api/: parameters in the body or
// the query string, the key among them, and a status in every reply.
package formapi

import (
	"context"
	"net/http"

	"sitelens/internal/account"
	"sitelens/internal/lookup"
	"sitelens/internal/wire"
)

// The form API's own status codes.
const (
	statusNoDataType = 407
	statusNoContent  = 410
	statusNotFetched = 411
)

// API registers the form endpoints. Each feature adds its own with a method in its own file.
type API struct {
	router     wire.Router
	accounts   *account.Service
	lookups    *lookup.Service
	extensions []extension
}

// New registers the categorization endpoints.
func New(router wire.Router, accounts *account.Service, lookups *lookup.Service) *API {
	a := &API{router: router, accounts: accounts, lookups: lookups}
	a.handle("/api/iab/iab_web_content_filtering.php", account.Categorize, a.categorize)
	a.handle("/api/iab/iab_content_filtering.php", account.Categorize, a.categorize)
	return a
}

// credits is part of every reply to a valid key.
type credits struct {
	Total     int64 `json:"total_credits"`
	Remaining int64 `json:"remaining_credits"`
}

type statusField struct {
	Status int `json:"status"`
}

// handle serves h at path, by GET and POST, to keys that may use endpoint. It
// adds the status and the credits to h's reply. Wrap h in wire.Metered to charge for it.
func (a *API) handle(path string, endpoint account.Endpoint, h wire.Handler) {
	a.handlePublic(path, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		params, bodyErr := wire.FormParams(r)
		if bodyErr != nil && params["api_key"] == "" {
			Refuse(w, r, bodyErr)
			return
		}
		c := &wire.Call{Request: r, Params: params, Endpoint: endpoint}
		reply, err := c.Run(w, a.accounts, params["api_key"], func(ctx context.Context, c *wire.Call) (any, error) {
			if bodyErr != nil {
				return nil, bodyErr
			}
			return h(ctx, c)
		})
		var left *credits
		if c.Caller != nil {
			balance := c.Caller.Balance(r.Context())
			left = &credits{Total: balance.Total, Remaining: balance.Remaining()}
		}
		if err != nil {
			refuse(w, r, err, left)
			return
		}
		writer, ok := reply.(http.Handler)
		if !ok {
			writer = wire.JSON{Status: http.StatusOK, Body: wire.Merged{reply, statusField{http.StatusOK}, left}}
		}
		writer.ServeHTTP(w, r)
	}))
}

// handlePublic serves h at path, by GET and POST, with no key.
func (a *API) handlePublic(path string, h http.Handler) {
	a.router.Handle("GET "+path, h)
	a.router.Handle("POST "+path, h)
}

// Refuse writes err in the form API's shape.
func Refuse(w http.ResponseWriter, r *http.Request, err error) { refuse(w, r, err, nil) }

func refuse(w http.ResponseWriter, r *http.Request, err error, left *credits) {
	p := wire.Explain(r.Context(), err)
	status := p.Status
	switch p.Code {
	case wire.Forbidden:
		status = http.StatusUnauthorized // 403 means the quota here
	case string(lookup.NoContent):
		status = statusNoContent
	case string(lookup.Unreachable):
		status = statusNotFetched
	case string(lookup.TooLarge):
		status = http.StatusBadRequest
	}
	body := struct {
		Classification string `json:"classification"`
		Status         int    `json:"status"`
		Reason         string `json:"reason,omitempty"`
		Retryable      *bool  `json:"retryable,omitempty"`
		*credits
	}{p.Message, status, p.Reason, p.Retryable, left}
	if status == statusNoDataType {
		status = http.StatusBadRequest // Node's fetch throws on a 407 status line
	}
	wire.JSON{Status: status, Body: body}.ServeHTTP(w, r)
}

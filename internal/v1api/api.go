// Package v1api serves the API under /v1/, which takes a Bearer key.
package v1api

import (
	"context"
	"net/http"
	"strings"

	"sitelens/internal/account"
	"sitelens/internal/catalog"
	"sitelens/internal/lookup"
	"sitelens/internal/wire"
)

// API registers the v1 endpoints. Each feature adds its own with a method in its own file.
type API struct {
	router   wire.Router
	accounts *account.Service
	lookups  *lookup.Service
	// taxonomies is set by AddTaxonomies.
	taxonomies *catalog.Service
}

// New registers the categorization endpoint.
func New(router wire.Router, accounts *account.Service, lookups *lookup.Service) *API {
	a := &API{router: router, accounts: accounts, lookups: lookups}
	a.handle("GET /v1/categorize", account.Categorize, wire.Metered(a.categorize))
	return a
}

// handle serves h to keys that may use endpoint. The call's Params are those of
// the query string. Wrap h in wire.Metered to charge for it.
func (a *API) handle(pattern string, endpoint account.Endpoint, h wire.Handler) {
	a.router.Handle(pattern, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		c := &wire.Call{Request: r, Params: wire.QueryParams(r), Endpoint: endpoint}
		reply, err := c.Run(w, a.accounts, bearerKey(r), h)
		if err != nil {
			Refuse(w, r, err)
			return
		}
		writer, ok := reply.(http.Handler)
		if !ok {
			writer = wire.JSON{Status: http.StatusOK, Body: reply}
		}
		writer.ServeHTTP(w, r)
	}))
}

func bearerKey(r *http.Request) string {
	scheme, key, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(key)
}

// Refuse writes err in the v1 API's shape.
func Refuse(w http.ResponseWriter, r *http.Request, err error) {
	p := wire.Explain(r.Context(), err)
	if p.Status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	wire.JSON{Status: p.Status, Body: p}.ServeHTTP(w, r)
}

func (a *API) categorize(ctx context.Context, c *wire.Call) (any, error) {
	v, err := c.Visit(a.lookups, "domain")
	if err != nil {
		return nil, err
	}
	further, err := a.taxonomies.Select(ctx, v.Account, c.Params.List("taxonomies"))
	if err != nil {
		return nil, err
	}
	result, err := v.Categories(ctx)
	if err != nil {
		return nil, err
	}
	lists, err := further.Classify(ctx, v, result)
	return wire.Merged{struct {
		wire.Categorization
		Meta wire.Meta `json:"meta"`
	}{wire.CategorizationOf(result), c.Meta(result.Freshness, result.Source)}, wire.TaxonomyFields(further.Names, lists)}, err
}

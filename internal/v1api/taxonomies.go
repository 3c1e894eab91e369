package v1api

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"strings"

	"sitelens/internal/account"
	"sitelens/internal/catalog"
	"sitelens/internal/lookup"
	"sitelens/internal/taxonomy"
	"sitelens/internal/wire"
)

type taxonomyAPI struct{ taxonomies *catalog.Service }

// AddTaxonomies registers the listing of taxonomies and the management of custom ones.
func (a *API) AddTaxonomies(taxonomies *catalog.Service) {
	a.taxonomies = taxonomies
	h := taxonomyAPI{taxonomies}
	a.handle("GET /v1/taxonomies", account.Manage, owned(h.list))
	a.handle("GET /v1/taxonomies/{id}", account.Manage, owned(h.show))
	a.handle("PUT /v1/taxonomies/{id}", account.Manage, owned(h.put))
	a.handle("DELETE /v1/taxonomies/{id}", account.Manage, owned(h.remove))
}

func (h taxonomyAPI) list(ctx context.Context, _ *wire.Call, owner string) (any, error) {
	entries, err := h.taxonomies.List(ctx, owner)
	return map[string][]catalog.Entry{"taxonomies": entries}, err
}

func (h taxonomyAPI) show(ctx context.Context, c *wire.Call, owner string) (any, error) {
	name := strings.ToLower(pathID(c))
	tree, err := h.taxonomies.Tree(ctx, owner, name)
	if absent, ok := errors.AsType[*lookup.Failure](err); ok {
		return nil, &wire.Problem{Status: http.StatusNotFound, Code: wire.NotFound, Message: absent.Message}
	} else if err != nil {
		return nil, err
	}
	return struct {
		Name       string          `json:"name"`
		Categories []taxonomy.Node `json:"categories"`
	}{name, tree.Nodes()}, nil
}

func (h taxonomyAPI) put(ctx context.Context, c *wire.Call, owner string) (any, error) {
	body, err := readUpload(c)
	if err != nil {
		return nil, err
	}
	return h.taxonomies.Put(ctx, owner, pathID(c), bytes.NewReader(body))
}

func (h taxonomyAPI) remove(ctx context.Context, c *wire.Call, owner string) (any, error) {
	return map[string]string{"deleted": pathID(c)}, noSuch("taxonomy", h.taxonomies.Delete(ctx, owner, pathID(c)))
}

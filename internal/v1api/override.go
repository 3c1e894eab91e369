package v1api

import (
	"bytes"
	"context"
	"net/http"
	"slices"
	"strings"

	"sitelens/internal/account"
	"sitelens/internal/classify"
	"sitelens/internal/lookup"
	"sitelens/internal/override"
	"sitelens/internal/scored"
	"sitelens/internal/store"
	"sitelens/internal/taxonomy"
	"sitelens/internal/wire"
)

type overrideAPI struct{ overrides *override.Service }

// AddOverrides registers the management of overrides.
func (a *API) AddOverrides(overrides *override.Service) {
	h := overrideAPI{overrides}
	a.handle("GET /v1/overrides", account.Manage, owned(h.list))
	a.handle("POST /v1/overrides", account.Manage, owned(h.put))
	a.handle("POST /v1/overrides/upload", account.Manage, owned(h.upload))
	a.handle("DELETE /v1/overrides/{id}", account.Manage, owned(h.remove))
}

// owned tells h whose things a call is about: the caller's own or, with
// all_accounts=1, those of the whole install, which only the operator may change.
func owned(h func(ctx context.Context, c *wire.Call, owner string) (any, error)) wire.Handler {
	return func(ctx context.Context, c *wire.Call) (any, error) {
		switch id := c.Caller.Account.ID; {
		case !c.Params.Flag("all_accounts"):
			return h(ctx, c, id)
		case id == account.OperatorID:
			return h(ctx, c, "")
		}
		return nil, &wire.Problem{Status: http.StatusForbidden, Code: wire.Forbidden, Message: "all_accounts needs the operator's key"}
	}
}

func overrideReply(r override.Rule) any {
	certain := func(nodes []taxonomy.Node) []scored.Category {
		categories := make([]classify.Category, len(nodes))
		for i, node := range nodes {
			categories[i] = classify.Category{Node: node, Confidence: 1}
		}
		return scored.Categories(categories)
	}
	return struct {
		ID          string            `json:"id"`
		Pattern     string            `json:"pattern"`
		Scope       override.Scope    `json:"scope"`
		IAB         []scored.Category `json:"categories"`
		Filtering   []scored.Category `json:"filtering_categories"`
		Note        *string           `json:"note"`
		AllAccounts bool              `json:"all_accounts"`
		CreatedAt   *string           `json:"created_at"`
	}{r.ID, r.Pattern, r.Scope, certain(r.IAB), certain(r.Filtering), wire.OrNull(r.Note), r.Account == override.Everyone, timeOrNull(r.Created)}
}

func (h overrideAPI) list(ctx context.Context, c *wire.Call, owner string) (any, error) {
	set, err := h.overrides.Rules(ctx, owner)
	if err != nil {
		return nil, err
	}
	if strings.EqualFold(c.Params["format"], "csv") {
		return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/csv; charset=utf-8")
			_ = set.WriteCSV(w) // fails only when the client has left
		}), nil
	}
	return listPage(ctx, c, "overrides", func(_ context.Context, _ string, page store.Page) ([]override.Rule, error) {
		start := slices.IndexFunc(set.Rules, func(r override.Rule) bool { return r.ID == page.After }) + 1
		if start == 0 && page.After != "" {
			return nil, lookup.Invalid("after names no override: start from the first page")
		}
		return set.Rules[start:min(len(set.Rules), start+page.Size())], nil
	}, func(r override.Rule) (string, any) { return r.ID, overrideReply(r) })
}

func (h overrideAPI) put(ctx context.Context, c *wire.Call, owner string) (any, error) {
	var draft override.Draft
	if err := readJSON(c, &draft); err != nil {
		return nil, err
	}
	rule, err := h.overrides.Put(ctx, owner, draft)
	return overrideReply(rule), err
}

func (h overrideAPI) upload(ctx context.Context, c *wire.Call, owner string) (any, error) {
	body, err := readUpload(c)
	if err != nil {
		return nil, err
	}
	count, err := h.overrides.Import(ctx, owner, bytes.NewReader(body))
	return map[string]int{"imported": count}, err
}

func (h overrideAPI) remove(ctx context.Context, c *wire.Call, owner string) (any, error) {
	return map[string]string{"deleted": pathID(c)}, noSuch("override", h.overrides.Delete(ctx, owner, pathID(c)))
}

package v1api

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"

	"sitelens/internal/lookup"
	"sitelens/internal/store"
	"sitelens/internal/wire"
)

// readJSON decodes the request's body into the struct that v points to.
func readJSON(c *wire.Call, v any) error {
	body, err := wire.ReadBody(c.Request)
	if err != nil {
		return err
	}
	err = json.Unmarshal(wire.TrimJSON(body), v)
	mismatch, wrongType := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case wrongType && mismatch.Field == "":
		return lookup.Invalid("the body must be a JSON object, not a JSON %s", mismatch.Value)
	case wrongType:
		return lookup.Invalid("%s cannot hold a JSON %s", mismatch.Field, mismatch.Value)
	case err != nil:
		return lookup.Invalid("the body is not valid JSON: %v", err)
	}
	return nil
}

func pathID(c *wire.Call) string { return wire.AsID(c.Request.PathValue("id")) }

// noSuch words a missing row for the caller. Another account's row reads the same.
func noSuch(kind string, err error) error {
	if errors.Is(err, store.ErrNotFound) {
		return &wire.Problem{Status: http.StatusNotFound, Code: wire.NotFound, Message: "this account has no such " + kind}
	}
	return err
}

// listPage answers with one page of the caller's rows under key, and in "next"
// the value of "after" that gets the following page.
func listPage[T any](ctx context.Context, c *wire.Call, key string,
	list func(context.Context, string, store.Page) ([]T, error), show func(T) (id string, reply any),
) (any, error) {
	const most = 1000
	page := store.Page{After: wire.AsID(c.Params["after"])}
	if text := c.Params["limit"]; text != "" {
		var err error
		if page.Limit, err = strconv.Atoi(text); err != nil || page.Limit < 1 || page.Limit > most {
			return nil, lookup.Invalid("limit must be a number from 1 to %d", most)
		}
	}
	rows, err := list(ctx, c.Caller.Account.ID, page)
	replies, last := make([]any, len(rows)), ""
	for i, row := range rows {
		last, replies[i] = show(row)
	}
	if len(rows) < page.Size() {
		last = ""
	}
	return map[string]any{key: replies, "next": wire.OrNull(last)}, err
}

package v1api

import (
	"cmp"
	"errors"
	"net/http"
	"strings"

	"sitelens/internal/lookup"
	"sitelens/internal/offline"
	"sitelens/internal/wire"
)

// AddLists serves block lists from the offline database. They take a token in
// the URL and no key, since a resolver can be given nothing but a URL.
func (a *API) AddLists(subscriptions offline.Subscriptions) {
	a.router.Handle("GET /v1/lists/{format}", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		export, tag, err := requestedList(r, subscriptions)
		if err != nil {
			Refuse(w, r, err)
			return
		}
		w.Header().Set("ETag", tag)
		w.Header().Set("Cache-Control", "private, no-cache")
		if strings.Contains(r.Header.Get("If-None-Match"), tag) {
			w.WriteHeader(http.StatusNotModified)
			return
		}
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		if r.Method == http.MethodHead {
			return
		}
		if err := export.Write(r.Context(), w); err != nil {
			wire.TraceOf(r.Context()).Fault = err
			panic(http.ErrAbortHandler) // a list that is cut short must not look whole
		}
	}))
}

func requestedList(r *http.Request, subscriptions offline.Subscriptions) (export offline.Export, tag string, err error) {
	query := r.URL.Query()
	view, err := subscriptions.View(r.Context(), cmp.Or(query.Get("token"), bearerKey(r)))
	switch {
	case errors.Is(err, offline.ErrBadToken):
		err = &wire.Problem{Status: http.StatusUnauthorized, Code: wire.Unauthorized, Message: err.Error()}
	case errors.Is(err, offline.ErrNoDatabase):
		err = &wire.Problem{Status: http.StatusServiceUnavailable, Code: wire.Unavailable, Message: err.Error()}
	case err == nil && strings.EqualFold(r.PathValue("format"), offline.CSV):
		err = lookup.Invalid("a token gives block lists only: hosts, adguard, rpz or squid")
	}
	if err != nil {
		return export, "", err
	}
	filtering := strings.FieldsFunc(strings.Join(query["category"], ","), func(r rune) bool { return r == ',' })
	export, err = view.Export(r.PathValue("format"), filtering, query["iab"])
	return export, export.Tag(), err
}

package dashboard

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"sitelens/internal/account"
	"sitelens/internal/batch"
	"sitelens/internal/lookup"
	"sitelens/internal/server"
	"sitelens/internal/sources"
	"sitelens/internal/store"
	"sitelens/internal/user"
	"sitelens/internal/webhook"
	"sitelens/internal/wire"
)

// request is one visit to a page. Templates get it as their dot, so what is exported is for them.
type request struct {
	raw *http.Request
	w   http.ResponseWriter
	ctx context.Context
	who access

	// Session is zero for someone who has not signed in.
	user.Session
	BaseURL, Version string
	Title            string
	Data             any
	// Problem is why the form was refused.
	Problem *wire.Problem
	// Secret is a key or link that this reply shows for the only time.
	Secret *secret
	// RefreshSeconds makes the page follow work in progress.
	RefreshSeconds int
}

type secret struct{ Title, Advice, Value, Example string }

// SignedIn reports whether there is a session.
func (r *request) SignedIn() bool { return r.Token != "" }

func (r *request) readForm() error {
	// ParseMultipartForm would hide the error of a form that is not multipart.
	err := r.raw.ParseForm()
	if err == nil {
		err = r.raw.ParseMultipartForm(server.MaxUploadBytes) // so all in memory, with no files to remove
	}
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return err
	}
	if err != nil && !errors.Is(err, http.ErrNotMultipart) {
		return lookup.Invalid("the form could not be read; try again")
	}
	return r.checkFormToken()
}

// values holds the query string and, once it is read, the form.
func (r *request) values() url.Values {
	if r.raw.Form == nil {
		return r.raw.URL.Query()
	}
	return r.raw.Form
}

// Field returns a value of the form or the query string, trimmed, and without the bytes that PostgreSQL refuses.
func (r *request) Field(name string) string {
	return strings.TrimSpace(store.Text(r.values().Get(name)))
}

// FieldOr is what was typed into a refused form, and else the saved value.
func (r *request) FieldOr(name string, saved any) any {
	if r.Problem != nil && r.values().Has(name) {
		return r.Field(name)
	}
	return saved
}

// number reads a whole number, which may have its thousands set apart.
func (r *request) number(name, label string) (int64, error) {
	n, err := strconv.ParseInt(strings.NewReplacer(",", "", " ", "").Replace(r.Field(name)), 10, 64)
	if err != nil || n < 0 {
		return 0, lookup.Invalid("%s must be a whole number of 0 or more", label)
	}
	return n, nil
}

func (r *request) pathID() string { return wire.AsID(r.raw.PathValue("id")) }

// With returns the address of this page with query parameters changed: names
// and values in turn. It leads to the first page of rows unless it names another.
func (r *request) With(pairs ...string) string {
	query := r.raw.URL.Query()
	query.Del("page")
	query.Del("done")
	for i := 0; i+1 < len(pairs); i += 2 {
		if query.Set(pairs[i], pairs[i+1]); pairs[i+1] == "" {
			query.Del(pairs[i])
		}
	}
	return "?" + query.Encode()
}

// In reports whether the page lies in a section of the menu.
func (r *request) In(section string) bool {
	page := strings.TrimPrefix(r.raw.URL.Path, Root)
	return page == section || strings.HasPrefix(page, section+"/")
}

// redirect leads to a page below Root.
func (r *request) redirect(page string) error {
	// http.Redirect would resolve dot segments, which could lead out of Root.
	r.w.Header().Set("Location", Root+page)
	r.w.WriteHeader(http.StatusSeeOther)
	return nil
}

// finish ends a form: it returns err, or leads to a page that shows what was done.
func (r *request) finish(err error, page string, done notice) error {
	if err != nil {
		return err
	}
	return r.redirect(page + "?done=" + string(done))
}

// explain words an error for the person, and has those of our own logged.
func (r *request) explain(err error) *wire.Problem {
	if throttled, ok := errors.AsType[user.Throttled](err); ok {
		r.w.Header().Set("Retry-After", strconv.Itoa(int(throttled.Wait.Seconds())+1))
		err = &wire.Problem{Status: http.StatusTooManyRequests, Code: "throttled", Message: err.Error()}
	}
	if _, ok := errors.AsType[user.Mistake](err); ok {
		err = lookup.Invalid("%v", err)
	}
	for _, kind := range []error{account.ErrInvalid, batch.ErrInvalid, webhook.ErrInvalidURL, webhook.ErrNoURL, sources.ErrUnknown, store.ErrExists} {
		if errors.Is(err, kind) {
			err = lookup.Invalid("%s", strings.TrimPrefix(err.Error(), kind.Error()+": "))
		}
	}
	if errors.Is(err, store.ErrNotFound) {
		err = &wire.Problem{Status: http.StatusNotFound, Code: wire.NotFound, Message: "that is not in this account, or is there no longer"}
	}
	return wire.Explain(r.ctx, err)
}

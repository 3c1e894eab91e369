package lookup

import (
	"context"
	"net/http"
	"time"

	"sitelens/internal/fetch"
	"sitelens/internal/page"
	"sitelens/internal/weburl"
)

const (
	// scriptOnlyBytes is the text, about 30 words, under which a page with scripts is taken to be written by them.
	scriptOnlyBytes = 200
	// afterRendering is kept of a call's time, to analyse the markup if the browser does not finish.
	afterRendering = 2 * time.Second
)

// Browser runs the scripts of a fetched page.
type Browser interface {
	Render(ctx context.Context, res *fetch.Response, referrer string) (*page.Page, *page.Browsed, error)
}

// Rendering says which pages go through a browser. The zero value is none.
type Rendering struct {
	Browser Browser
	// All renders every page that a caller names, and not only those that are empty without scripts.
	All bool
}

// key is part of each cache key, since rendering changes what a page says.
func (r Rendering) key() string {
	switch {
	case r.Browser == nil:
		return ""
	case r.All:
		return "\nrendered"
	}
	return "\nrendered if empty"
}

// wants never sends a wall to the browser: a site that turns robots away is left alone.
func (r Rendering) wants(doc *Document, opts fetch.Options) bool {
	state := doc.Verdict.State
	if r.Browser == nil || doc.HTML == "" || state != page.Content && state != page.ScriptShell && state != page.ConsentOnly {
		return false
	}
	return r.All && !opts.Further || len(doc.Scripts) > 0 && len(doc.Text) < scriptOnlyBytes
}

// document judges a response, after rendering it if the operator chose so. When
// the browser fails, or is shown less than the markup has, the markup stands.
func (s *Service) document(ctx context.Context, res *fetch.Response, opts fetch.Options) *Document {
	doc := &Document{Page: res.Page, Response: res, Verdict: res.Page.Judge(res.Status, res.Header)}
	if !s.cfg.Rendering.wants(doc, opts) {
		return doc
	}
	if deadline, ok := ctx.Deadline(); ok {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, deadline.Add(-afterRendering))
		defer cancel()
	}
	p, browsed, err := s.cfg.Rendering.Browser.Render(ctx, res, opts.Header.Get("Referer"))
	if err != nil {
		s.cfg.Logger.Warn("cannot render a page; reading its markup", "host", res.URL.Host, "error", err)
		return doc
	}
	verdict := p.Judge(res.Status, res.Header)
	if verdict.State != page.Content && doc.Verdict.State == page.Content && len(doc.Text) >= scriptOnlyBytes {
		return doc
	}
	return &Document{Page: p, Response: res, Verdict: verdict, Browsed: browsed}
}

// Referred fetches the visit's page again, as someone gets it who follows a link
// from referrer that adds query to its address. It is never cached.
func (v *Visit) Referred(ctx context.Context, doc *Document, referrer, query string) (*Document, error) {
	u := *doc.Response.URL
	if u.RawQuery != "" {
		query = u.RawQuery + "&" + query
	}
	u.RawQuery = query
	opts := fetch.Options{Header: http.Header{"Referer": {referrer}}}
	res, err := v.service.cfg.Fetcher.Get(ctx, weburl.Target{URL: &u}, opts)
	if err != nil {
		return nil, fetchFailure(err)
	}
	if doc.Browsed == nil && res.Status == doc.Response.Status && res.Body == doc.Response.Body {
		return doc, nil // most sites send every visitor the same markup
	}
	return withContent(v.service.document(ctx, res, opts), nil)
}

package lookup

import (
	"context"
	"errors"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"

	"sitelens/internal/fetch"
	"sitelens/internal/page"
	"sitelens/internal/phrase"
	"sitelens/internal/weburl"
)

// MaxTextBytes is the longest text accepted.
const MaxTextBytes = 1 << 20

// Request names what to look at: a URL, markup (with its URL if known) or a text.
type Request struct {
	// Account is who asks; "" is the operator on the command line.
	Account string
	URL     string
	// HTML is analysed in place of fetching URL. Like Text, it is never cached or shared.
	HTML string
	Text string
	// Refresh fetches the page again, and replaces what is cached.
	Refresh bool
	// Explain adds the phrases behind each category.
	Explain bool
	// RootFallback categorizes the root domain when a subdomain has too little to read.
	RootFallback bool
}

// Document is a parsed page, with what was found in its place if it has no content.
// It is shared between callers: read it only.
type Document struct {
	*page.Page
	Verdict  page.Verdict
	Response *fetch.Response // nil for a caller's text or markup
	Browsed  *page.Browsed   // nil unless Page is what a browser made of Response
}

// Visit is one Request being answered. It is safe for concurrent use.
type Visit struct {
	Request
	// Target is the normalized URL. Its URL is nil if the request has none.
	Target weburl.Target

	service *Service
	once    sync.Once
	doc     *Document
	err     error
	// hasContent is set once doc is there and can be analysed.
	hasContent atomic.Bool
}

// Visit checks a request. It fetches nothing yet.
func (s *Service) Visit(req Request) (*Visit, error) {
	v := &Visit{Request: req, service: s}
	if len(req.Text) > MaxTextBytes {
		return nil, &Failure{Code: TooLarge, Message: "the text is longer than 1 MiB"}
	}
	if req.URL != "" {
		var err error
		if v.Target, err = weburl.Parse(req.URL); err != nil {
			return nil, Invalid("%v", err)
		}
	}
	return v, nil
}

// Fetches reports whether the page comes from the web, and not from the caller.
func (v *Visit) Fetches() bool { return v.Target.URL != nil && v.HTML == "" && v.Text == "" }

// Domain returns the host that was asked about, or "".
func (v *Visit) Domain() string {
	if v.Target.URL == nil {
		return ""
	}
	return v.Target.Hostname()
}

// Document returns the page whatever it turned out to be, a wall or an error page included.
func (v *Visit) Document(ctx context.Context) (*Document, error) {
	v.once.Do(func() {
		v.doc, v.err = v.load(ctx)
		v.hasContent.Store(v.err == nil && v.doc.failure() == nil)
	})
	return v.doc, v.err
}

// Content returns the page if it has content or is parked, and else a *Failure.
func (v *Visit) Content(ctx context.Context) (*Document, error) {
	return withContent(v.Document(ctx))
}

// ownMarkup is Content, but for pages that lack only words.
func (v *Visit) ownMarkup(ctx context.Context) (*Document, error) {
	doc, err := v.Document(ctx)
	if err == nil && doc.lacksOnlyWords() {
		return doc, nil
	}
	return withContent(doc, err)
}

// Further returns the content of another page that the analysis needs, such as
// a privacy policy. Unlike a page that the caller names, it must obey robots.txt.
func (v *Visit) Further(ctx context.Context, u *url.URL) (*Document, error) {
	target, err := weburl.Parse(u.String())
	if err != nil {
		return nil, Invalid("%v", err)
	}
	return withContent(v.service.fetchShared(ctx, target, fetch.Options{Further: true}, v.Refresh))
}

func withContent(doc *Document, err error) (*Document, error) {
	if err != nil {
		return nil, err
	}
	if failure := doc.failure(); failure != nil {
		return nil, failure
	}
	return doc, nil
}

func (v *Visit) load(ctx context.Context) (*Document, error) {
	switch {
	case v.Fetches():
		return v.service.fetchShared(ctx, v.Target, fetch.Options{}, v.Refresh)
	case v.HTML != "":
		p := page.Parse(v.Target.URL, strings.ToValidUTF8(phrase.Clip(v.HTML, fetch.MaxBodyBytes), "\uFFFD"))
		return &Document{Page: p, Verdict: p.Judge(0, nil)}, nil
	case strings.TrimSpace(v.Text) == "":
		return nil, noWords()
	default:
		p := page.FromText(v.Target.URL, strings.ToValidUTF8(v.Text, "\uFFFD"))
		return &Document{Page: p, Verdict: page.Verdict{State: page.Content}}, nil
	}
}

func (s *Service) fetchShared(ctx context.Context, target weburl.Target, opts fetch.Options, refresh bool) (*Document, error) {
	key := target.Key()
	if opts.Further {
		key = "further " + key
	}
	if doc := s.documents.get(key); doc != nil && !refresh {
		return doc, nil
	}
	return share(ctx, s, key, func(ctx context.Context) (*Document, error) {
		res, err := s.cfg.Fetcher.Get(ctx, target, opts)
		if err != nil {
			if cause, ok := errors.AsType[*fetch.Error](err); ok {
				s.cfg.Observe("fetch", string(cause.Reason))
			}
			return nil, fetchFailure(err)
		}
		doc := s.document(ctx, res, opts)
		s.cfg.Observe("fetch", string(doc.Verdict.State))
		if failure := doc.failure(); s.cfg.CacheAge > 0 && (failure == nil || !failure.Retryable) {
			s.documents.put(key, doc)
		}
		return doc, nil
	})
}

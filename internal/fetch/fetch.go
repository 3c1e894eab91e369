// Package fetch downloads pages within fixed limits, and sorts what goes wrong
// into reasons that a user can act on.
package fetch

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"time"

	"golang.org/x/net/publicsuffix"
	"golang.org/x/sync/semaphore"

	"sitelens/internal/page"
	"sitelens/internal/weburl"
)

// The limits on one page.
const (
	MaxBodyBytes = 5 << 20 // after decompression; the rest is not read
	MaxRedirects = 10      // those made by markup included
)

// maxRedirectBody is the most bytes read of a redirect, whose body nobody needs.
const maxRedirectBody = 2 << 10

// The defaults of Config.
const (
	DefaultTimeout   = 15 * time.Second
	DefaultPerHost   = 16
	DefaultUserAgent = "Mozilla/5.0 (compatible; " + robotName + "/1.0; link preview)"
)

// Config tunes a Fetcher. Zero values select the defaults.
type Config struct {
	UserAgent string
	// Timeout covers one page with its redirects. If it is near 30 s, API
	// clients give up before they get the reason.
	Timeout time.Duration
	// PerHost is how many pages are fetched from one host at a time. A high
	// value can overload a small site.
	PerHost int
	// RobotsForAll makes robots.txt apply to the pages that callers name too.
	RobotsForAll bool
}

// Fetcher is safe for concurrent use.
type Fetcher struct {
	// transport is the client's. The client itself would fail on a Location that browsers accept.
	transport http.RoundTripper
	cfg       Config
	hosts     *hostLimiter
	robots    *robotsCache
	large     *semaphore.Weighted
}

// New returns a Fetcher that makes its requests through the client's Transport, which must be set.
func New(client *http.Client, cfg Config) *Fetcher {
	cfg.UserAgent = cmp.Or(cfg.UserAgent, DefaultUserAgent)
	cfg.Timeout = cmp.Or(cfg.Timeout, DefaultTimeout)
	return &Fetcher{
		transport: client.Transport, cfg: cfg, hosts: newHostLimiter(cmp.Or(cfg.PerHost, DefaultPerHost)),
		robots: newRobotsCache(), large: semaphore.NewWeighted(largeBodies),
	}
}

// Hop is one response on the way to a page.
type Hop struct {
	URL    *url.URL
	Status int
	Header http.Header
}

// Cookies returns the cookies that the response set.
func (h Hop) Cookies() []*http.Cookie { return (&http.Response{Header: h.Header}).Cookies() }

// Retryable reports whether the status says that the same request may well succeed later.
func (h Hop) Retryable() bool {
	return h.Status >= http.StatusInternalServerError || h.Status == http.StatusTooManyRequests || h.Status == http.StatusRequestTimeout
}

// Response is a fetched page, whatever its HTTP status.
type Response struct {
	Hop              // the final response
	Hops      []Hop  // every response in order, the final one included
	MediaType string // such as "text/html"
	Body      string // see Decode
	Page      *page.Page
}

// Options adjusts one fetch.
type Options struct {
	// Further marks a page that no caller named, which must obey robots.txt.
	Further bool
	// Header is added to each request.
	Header http.Header
	// Raw is for files such as ads.txt: any text is read, whatever type it is served as, and Page is nil.
	Raw bool
}

// Get fetches and parses a page, following redirects. For a bare host it tries
// https, then http, then the same with "www.". The error is an *Error unless ctx
// was cancelled.
func (f *Fetcher) Get(ctx context.Context, target weburl.Target, opts Options) (*Response, error) {
	release, err := f.hosts.acquire(ctx, target)
	if err != nil {
		return nil, err
	}
	defer release()
	ctx, cancel := context.WithTimeout(ctx, f.cfg.Timeout)
	defer cancel()

	opts.Further = opts.Further || f.cfg.RobotsForAll
	var (
		firstResponse *Response
		firstErr      error
	)
	for i, u := range candidates(target) {
		res, err := f.follow(ctx, u, opts)
		if i == 0 {
			firstResponse, firstErr = res, err
		}
		if !worthAnotherGuess(res, err) {
			return res, err
		}
	}
	return firstResponse, firstErr
}

func candidates(t weburl.Target) []*url.URL {
	if !t.Bare {
		return []*url.URL{t.URL}
	}
	hosts := []string{t.Host}
	if !weburl.IsAddress(t.Hostname()) && strings.Contains(t.Host, ".") && weburl.Registrable(t.Hostname()) == t.Hostname() {
		hosts = append(hosts, "www."+t.Host)
	}
	var urls []*url.URL
	for _, host := range hosts {
		for _, scheme := range []string{"https", "http"} {
			u := *t.URL
			u.Scheme, u.Host = scheme, host
			urls = append(urls, &u)
		}
	}
	return urls
}

// worthAnotherGuess reports whether nobody answered at a guessed address.
// For plain HTTP, a proxy reports that as a gateway error, and a TLS port as a 400.
func worthAnotherGuess(res *Response, err error) bool {
	if err == nil {
		return len(res.Hops) == 1 && res.URL.Scheme == "http" &&
			(res.Status == http.StatusBadRequest || (res.Status >= http.StatusBadGateway && res.Status <= http.StatusGatewayTimeout))
	}
	failure, ok := errors.AsType[*Error](err)
	return ok && len(failure.Hops) == 0 && failure.Reason.isConnectionFault()
}

func (f *Fetcher) follow(ctx context.Context, u *url.URL, opts Options) (*Response, error) {
	var hops []Hop
	for {
		res, next, err := f.hop(ctx, u, hops, opts)
		if res != nil {
			hops = append(hops, res.Hop)
			res.Hops = hops
		}
		switch {
		case err != nil:
			return nil, describe(err, u, hops)
		case next == nil:
			return res, nil
		case len(hops) > MaxRedirects:
			return nil, &Error{Reason: TooManyRedirects, URL: next, Hops: hops}
		}
		u = next
	}
}

// hop makes one request. It returns where the response leads, if anywhere.
func (f *Fetcher) hop(ctx context.Context, u *url.URL, earlier []Hop, opts Options) (*Response, *url.URL, error) {
	if opts.Further {
		if err := f.checkRobots(ctx, u); err != nil {
			return nil, nil, err
		}
	}
	reply, err := f.transport.RoundTrip(f.newRequest(ctx, u, earlier, opts.Header))
	if err != nil {
		return nil, nil, err
	}
	defer reply.Body.Close()
	res := &Response{Hop: Hop{URL: u, Status: reply.StatusCode, Header: reply.Header}}

	if location := reply.Header.Get("Location"); location != "" && reply.StatusCode/100 == 3 {
		next, err := weburl.Resolve(u, location)
		if err != nil {
			return res, nil, &Error{Reason: BadRedirect}
		}
		if next.Scheme == u.Scheme && next.Host == u.Host {
			// Only a connection whose body was read is used again, which saves a handshake.
			_, _ = io.CopyN(io.Discard, reply.Body, maxRedirectBody)
		}
		return res, next, nil
	}
	if err := f.readBody(res, reply, opts.Raw); err != nil || opts.Raw {
		return res, nil, err
	}
	if res.MediaType == "text/html" || res.MediaType == "application/xhtml+xml" {
		res.Page = page.Parse(u, res.Body)
	} else {
		res.Page = page.FromText(u, res.Body)
	}
	return res, markupRedirect(res, earlier), nil
}

// markupRedirect does not go back to an address already seen: such a page
// reloads itself, and is judged as it stands.
func markupRedirect(res *Response, earlier []Hop) *url.URL {
	target := res.Page.RedirectTarget()
	if target == nil || res.Status >= http.StatusBadRequest {
		return nil
	}
	next, err := weburl.Resolve(res.URL, target.String())
	if err != nil || next.String() == res.URL.String() {
		return nil
	}
	for _, hop := range earlier {
		if hop.URL.String() == next.String() {
			return nil
		}
	}
	return next
}

func (f *Fetcher) newRequest(ctx context.Context, u *url.URL, earlier []Hop, extra http.Header) *http.Request {
	req := (&http.Request{Method: http.MethodGet, URL: u, Header: http.Header{
		"User-Agent":      {f.cfg.UserAgent},
		"Accept":          {"text/html,application/xhtml+xml,text/plain;q=0.9,*/*;q=0.5"},
		"Accept-Encoding": {"gzip, br"},
		"Accept-Language": {"en,*;q=0.8"},
	}}).WithContext(ctx)
	maps.Copy(req.Header, extra)
	// Some sites redirect in a loop until their cookie comes back. Cookies last for one chain.
	if len(earlier) > 0 {
		jar, _ := cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List})
		for _, hop := range earlier {
			jar.SetCookies(hop.URL, hop.Cookies())
		}
		for _, cookie := range jar.Cookies(u) {
			req.AddCookie(cookie)
		}
	}
	return req
}

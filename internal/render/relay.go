package render

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"sync"
	"time"

	cdpfetch "github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"sitelens/internal/fetch"
)

// The limits on what one page may load. Requests past them fail, as they would with an ad blocker.
const (
	maxRequests   = 600
	maxTotalBytes = 64 << 20
	maxAtOnce     = 12
	// quietPeriod without a request means that the page has loaded.
	quietPeriod = 500 * time.Millisecond
)

var errNotLoaded = errors.New("not loaded")

// relay answers the requests of one browser: those of frames, workers and pop-ups too.
type relay struct {
	client *http.Client
	first  *fetch.Response
	turns  chan struct{}

	mu                sync.Mutex
	requests, scripts []string
	pending, bytes    int
	lastChange        time.Time
}

func newRelay(client *http.Client, first *fetch.Response) *relay {
	return &relay{client: client, first: first, turns: make(chan struct{}, maxAtOnce)}
}

func (r *relay) start(ctx context.Context) error {
	err := chromedp.ListenBrowser(ctx, func(event any) {
		if paused, ok := event.(*cdpfetch.EventRequestPaused); ok {
			go r.answer(ctx, paused)
		}
	})
	if err == nil {
		_, err = chromedp.CallBrowser(ctx, cdpfetch.Enable, cdpfetch.EnableParams{})
	}
	return err
}

func (r *relay) answer(ctx context.Context, paused *cdpfetch.EventRequestPaused) {
	reply, err := r.reply(ctx, paused)
	if reply.RequestID = paused.RequestID; err == nil {
		_, err = chromedp.CallBrowser(ctx, cdpfetch.FulfillRequest, reply)
	}
	if err != nil {
		// If this fails too, the page has dropped the request or the browser is gone.
		_, _ = chromedp.CallBrowser(ctx, cdpfetch.FailRequest, cdpfetch.FailRequestParams{RequestID: paused.RequestID, ErrorReason: network.ErrorReasonBlockedByClient})
	}
}

func (r *relay) reply(ctx context.Context, paused *cdpfetch.EventRequestPaused) (cdpfetch.FulfillRequestParams, error) {
	isFirst, allowed := r.begin(paused)
	defer r.end()
	switch {
	case isFirst:
		header := http.Header{"Content-Type": {"text/html; charset=utf-8"}}
		for _, hop := range r.first.Hops {
			if hop.URL.Host == r.first.URL.Host {
				header["Set-Cookie"] = append(header["Set-Cookie"], hop.Header["Set-Cookie"]...)
			}
		}
		return fulfilment(http.StatusOK, header, []byte(r.first.Body)), nil
	case !allowed || paused.ResourceType == network.ResourceTypeMedia || paused.ResourceType == network.ResourceTypeFont:
		return cdpfetch.FulfillRequestParams{}, errNotLoaded
	}
	select {
	case r.turns <- struct{}{}:
		defer func() { <-r.turns }()
		return r.forward(ctx, paused.Request)
	case <-ctx.Done():
		return cdpfetch.FulfillRequestParams{}, ctx.Err()
	}
}

// begin records a request. Whatever the browser asks for before the page itself is its own business, and is refused.
func (r *relay) begin(paused *cdpfetch.EventRequestPaused) (isFirst, allowed bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.pending++
	isFirst = len(r.requests) == 0
	if isFirst && paused.ResourceType != network.ResourceTypeDocument || len(r.requests) == maxRequests {
		return false, false
	}
	r.requests = append(r.requests, paused.Request.URL)
	if paused.ResourceType == network.ResourceTypeScript {
		r.scripts = append(r.scripts, paused.Request.URL)
	}
	return isFirst, r.bytes < maxTotalBytes
}

func (r *relay) end() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.pending, r.lastChange = r.pending-1, time.Now()
}

func (r *relay) forward(ctx context.Context, asked *network.Request) (none cdpfetch.FulfillRequestParams, _ error) {
	var sent []byte
	for _, entry := range asked.PostDataEntries {
		sent = append(sent, entry.Bytes...)
	}
	req, err := http.NewRequestWithContext(ctx, asked.Method, asked.URL, bytes.NewReader(sent))
	if err != nil {
		return none, err
	}
	for name, value := range asked.Headers {
		req.Header.Set(name, fmt.Sprint(value))
	}
	req.Header.Del("Accept-Encoding") // the client then unpacks, which the browser does not do for an answer given to it
	res, err := r.client.Do(req)
	if err != nil {
		return none, err
	}
	defer res.Body.Close()
	// Script bundles are often larger than any page.
	body, err := io.ReadAll(io.LimitReader(res.Body, 3*fetch.MaxBodyBytes))
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.bytes += len(body); r.bytes > maxTotalBytes {
		return none, errNotLoaded
	}
	return fulfilment(res.StatusCode, res.Header, body), err
}

func fulfilment(status int, header http.Header, body []byte) cdpfetch.FulfillRequestParams {
	// The phrase is given because the browser refuses a status that it has none for.
	reply := cdpfetch.FulfillRequestParams{ResponseCode: int64(status), ResponsePhrase: "-", Body: body}
	for name, values := range header {
		for _, value := range values {
			reply.ResponseHeaders = append(reply.ResponseHeaders, &cdpfetch.HeaderEntry{Name: name, Value: value})
		}
	}
	return reply
}

// awaitQuiet returns when no request has been open for quietPeriod, or ctx ends.
func (r *relay) awaitQuiet(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(quietPeriod / 10):
		}
		r.mu.Lock()
		quiet := r.pending == 0 && time.Since(r.lastChange) >= quietPeriod
		r.mu.Unlock()
		if quiet {
			return
		}
	}
}

func (r *relay) addresses() (all, scripts []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.requests), slices.Clone(r.scripts)
}

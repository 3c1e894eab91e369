// Package wikidata looks up the organisation whose official website is a domain, in the Wikidata Query Service.
package wikidata

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/maypok86/otter/v2"
)

// Endpoint is the public service.
const Endpoint = "https://query.wikidata.org/sparql"

const (
	timeout  = 5 * time.Second
	parallel = 3 // the service allows five queries at once from one address
	// The service bans clients that go on after a 429. It asks for a minute's pause if it names none.
	pause         = time.Minute
	cacheAge      = 24 * time.Hour
	cacheEntries  = 50_000
	maxReplyBytes = 4 << 20
)

// ErrBusy means that no question was sent, to stay within the service's limits.
var ErrBusy = errors.New("waiting for the query service")

// Client is safe for concurrent use.
type Client struct {
	http                *http.Client
	endpoint, userAgent string
	slots               chan struct{}
	pausedUntil         atomic.Int64 // Unix seconds
	answers             *otter.Cache[string, []Item]
}

// New returns a client. Wikimedia asks that userAgent name the program and a way to reach its operator.
func New(client *http.Client, endpoint, userAgent string) *Client {
	return &Client{
		http: client, endpoint: endpoint, userAgent: userAgent, slots: make(chan struct{}, parallel),
		answers: otter.Must(&otter.Options[string, []Item]{MaximumSize: cacheEntries, ExpiryCalculator: otter.ExpiryWriting[string, []Item](cacheAge)}),
	}
}

// Organisations returns those whose official website is the home page of a normalized
// host, given without "www.", the best known first. Callers must not change them.
func (c *Client) Organisations(ctx context.Context, host string) ([]Item, error) {
	return c.answers.Get(ctx, host, otter.LoaderFunc[string, []Item](c.ask))
}

func (c *Client) ask(ctx context.Context, host string) ([]Item, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	select {
	case c.slots <- struct{}{}:
		defer func() { <-c.slots }()
	case <-ctx.Done():
		return nil, ErrBusy
	}
	if time.Now().Unix() < c.pausedUntil.Load() {
		return nil, ErrBusy
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, c.endpoint+"?query="+url.QueryEscape(Query(host)), nil)
	if err != nil {
		return nil, err
	}
	req.Header = http.Header{"Accept": {"application/sparql-results+json"}, "User-Agent": {c.userAgent}}
	res, err := c.http.Do(req)
	if err != nil {
		if ctx.Err() == nil {
			c.rest("")
		}
		return nil, errors.Unwrap(err) // without the address, which tells what a caller looked up
	}
	defer res.Body.Close()
	if res.StatusCode != http.StatusOK {
		c.rest(res.Header.Get("Retry-After"))
		return nil, fmt.Errorf("the query service answered %s", res.Status)
	}
	var reply struct{ Results struct{ Bindings []row } }
	if err := json.NewDecoder(io.LimitReader(res.Body, maxReplyBytes)).Decode(&reply); err != nil {
		return nil, err
	}
	return itemsOf(reply.Results.Bindings), nil
}

func (c *Client) rest(retryAfter string) {
	until := time.Now().Add(pause)
	if seconds, err := strconv.ParseInt(retryAfter, 10, 32); err == nil {
		until = time.Now().Add(time.Duration(seconds) * time.Second)
	} else if date, err := http.ParseTime(retryAfter); err == nil {
		until = date
	}
	c.pausedUntil.Store(until.Unix() + 1)
}

package testenv

import (
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/net/dns/dnsmessage"
)

// Resolver is a NameServer for tests that care only whether names resolve.
type Resolver struct {
	// Addr is the value for --resolver.
	Addr string
	// Queries counts what it was asked.
	Queries atomic.Int64
}

// NewResolver starts a Resolver that stops with the test. rcode gives the
// response code for a name without its final dot; a success has one IPv4 address.
func NewResolver(tb testing.TB, rcode func(name string) dnsmessage.RCode) *Resolver {
	tb.Helper()
	r := &Resolver{}
	r.Addr = NameServer(tb, func(name string, kind dnsmessage.Type) ([]dnsmessage.ResourceBody, dnsmessage.RCode) {
		r.Queries.Add(1)
		code := rcode(strings.TrimSuffix(name, "."))
		if code != dnsmessage.RCodeSuccess || kind != dnsmessage.TypeA {
			return nil, code
		}
		return []dnsmessage.ResourceBody{&dnsmessage.AResource{A: [4]byte{192, 0, 2, 1}}}, code
	})
	return r
}

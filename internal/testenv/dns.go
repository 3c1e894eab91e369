package testenv

import (
	"net"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/miekg/dns"
)

// Resolver is a DNS server on loopback that never forwards.
type Resolver struct {
	// Addr is the value for --resolver.
	Addr string
	// Queries counts what it was asked.
	Queries atomic.Int64

	server *dns.Server
}

// NewResolver starts a Resolver that stops with the test. rcode gives the
// response code for a name without its final dot; a success has one IPv4 address.
func NewResolver(tb testing.TB, rcode func(name string) int) *Resolver {
	tb.Helper()
	conn, err := new(net.ListenConfig).ListenPacket(tb.Context(), "udp", "127.0.0.1:0")
	Check(tb, err)
	r, started := &Resolver{Addr: conn.LocalAddr().String()}, make(chan struct{})
	r.server = &dns.Server{PacketConn: conn, NotifyStartedFunc: func() { close(started) }, Handler: dns.HandlerFunc(func(w dns.ResponseWriter, query *dns.Msg) {
		r.Queries.Add(1)
		q := query.Question[0]
		reply := new(dns.Msg).SetRcode(query, rcode(strings.TrimSuffix(q.Name, ".")))
		reply.RecursionAvailable = true
		if reply.Rcode == dns.RcodeSuccess && q.Qtype == dns.TypeA {
			reply.Answer = []dns.RR{&dns.A{Hdr: dns.RR_Header{Name: q.Name, Rrtype: dns.TypeA, Class: dns.ClassINET}, A: net.IPv4(192, 0, 2, 1)}}
		}
		_ = w.WriteMsg(reply)
	})}
	go func() { _ = r.server.ActivateAndServe() }()
	<-started
	tb.Cleanup(r.Stop)
	return r
}

// Stop takes the server down. It may be called again.
func (r *Resolver) Stop() { _ = r.server.Shutdown() }

// Package egress is the only place that opens outbound connections.
//
// Addresses that callers name (pages, webhooks) go through Guarded, which
// reaches public addresses only. Addresses that the operator sets go through
// Trusted, and those built into the program through BuiltIn.
package egress

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"strings"
	"time"
)

var (
	// ErrRefused means that an address is neither public nor allowed.
	ErrRefused = errors.New("the address is not public")
	// ErrOffline is the answer to every request of BuiltIn when offline.
	ErrOffline = errors.New("built-in addresses are not contacted with --offline")
	// ErrProxy means that the proxy could not be reached, or would not open a tunnel.
	ErrProxy = errors.New("the proxy did not connect")
)

// Config holds the operator's network settings. The zero value connects
// directly, to public addresses only.
type Config struct {
	// Proxy is the URL of a forward proxy for all HTTP. HTTP_PROXY is never read.
	Proxy string
	// Resolver is a DNS server, as host or host:port. Default: the system's.
	Resolver string
	// AllowNetworks are private ranges or addresses that callers may reach.
	// Anyone with a key can then make requests to them.
	AllowNetworks []string
	// Offline turns BuiltIn off, and leaves names to the proxy if there is one.
	Offline bool
	// CAFile holds PEM certificates to trust besides the system's.
	CAFile string
}

// Network hands out HTTP clients that share one policy.
type Network struct {
	guard    guard
	proxy    *url.URL
	offline  bool
	resolver *net.Resolver
	roots    *x509.CertPool

	guarded, trusted *http.Client
}

// New checks the settings. It opens no connection.
func New(cfg Config) (*Network, error) {
	n := &Network{offline: cfg.Offline, resolver: net.DefaultResolver}
	var err error
	if n.guard, err = newGuard(cfg.AllowNetworks); err != nil {
		return nil, err
	}
	if n.proxy, err = parseProxy(cfg.Proxy); err != nil {
		return nil, err
	}
	if n.roots, err = loadRoots(cfg.CAFile); err != nil {
		return nil, err
	}
	if cfg.Resolver != "" {
		server := withPort(cfg.Resolver, "53")
		n.resolver = &net.Resolver{PreferGo: true, Dial: func(ctx context.Context, network, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, network, server)
		}}
	}

	n.trusted = &http.Client{Transport: n.transport(n.dialer())}
	n.guarded = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	if n.proxy == nil {
		n.guarded.Transport = n.transport(n.guardedDialer())
	} else {
		n.guarded.Transport = checkedTransport{n.transport(n.dialer()), n.CheckURL}
	}
	return n, nil
}

// Guarded returns the client for addresses that callers name. It does not
// follow redirects, and has no time limit but the request's context.
func (n *Network) Guarded() *http.Client { return n.guarded }

// Trusted returns the client for addresses that the operator set.
func (n *Network) Trusted() *http.Client { return n.trusted }

// BuiltIn returns the client for addresses built into the program.
func (n *Network) BuiltIn() *http.Client {
	refuse := func(context.Context, *url.URL) error { return ErrOffline }
	if n.offline {
		return &http.Client{Transport: checkedTransport{new(http.Transport), refuse}}
	}
	return n.trusted
}

// Offline reports whether built-in addresses are off.
func (n *Network) Offline() bool { return n.offline }

// Resolver returns the resolver for DNS records. It is nil when offline, unless
// the operator named a server.
func (n *Network) Resolver() *net.Resolver {
	if n.offline && n.resolver == net.DefaultResolver {
		return nil
	}
	return n.resolver
}

// CloseIdleConnections releases the connections kept for reuse.
func (n *Network) CloseIdleConnections() {
	n.guarded.CloseIdleConnections()
	n.trusted.CloseIdleConnections()
}

// CheckURL returns ErrRefused if Guarded would refuse u, or the error of
// resolving its host.
func (n *Network) CheckURL(ctx context.Context, u *url.URL) error {
	host := strings.ToLower(strings.TrimSuffix(u.Hostname(), "."))
	if addr, err := netip.ParseAddr(host); err == nil {
		return n.guard.check(addr)
	}
	if host == "localhost" || strings.HasSuffix(host, ".localhost") {
		return n.guard.check(netip.AddrFrom4([4]byte{127, 0, 0, 1}))
	}
	if isNumeric(host) {
		return fmt.Errorf("%w: %s is ambiguous", ErrRefused, host)
	}
	if n.offline && n.proxy != nil {
		return nil
	}
	addrs, err := n.resolver.LookupNetIP(ctx, "ip", host)
	if err != nil {
		return err
	}
	for _, addr := range addrs {
		if err := n.guard.check(addr); err != nil {
			return err
		}
	}
	return nil
}

// isNumeric spots hosts such as 0x7f.1, which a proxy would read as an address.
func isNumeric(host string) bool {
	last := host[strings.LastIndexByte(host, '.')+1:]
	return strings.Trim(last, "0123456789") == "" || strings.HasPrefix(last, "0x")
}

func (n *Network) dialer() *net.Dialer {
	// Shorter than a page's time limit, so that a host that drops packets on
	// port 443 leaves time to try port 80.
	return &net.Dialer{Timeout: 6 * time.Second, Resolver: n.resolver}
}

// guardedDialer judges the address that is really dialled, so neither a
// redirect nor a changed DNS answer gets around it.
func (n *Network) guardedDialer() *net.Dialer {
	d := n.dialer()
	d.Control = n.guard.control
	return d
}

func (n *Network) transport(d *net.Dialer) *http.Transport {
	t := &http.Transport{
		DialContext:            d.DialContext,
		TLSClientConfig:        &tls.Config{RootCAs: n.roots, MinVersion: tls.VersionTLS12},
		ForceAttemptHTTP2:      true,
		TLSHandshakeTimeout:    8 * time.Second,
		MaxIdleConns:           512,
		MaxIdleConnsPerHost:    512, // callers bound their requests to a host
		IdleConnTimeout:        30 * time.Second,
		MaxResponseHeaderBytes: 256 << 10,
	}
	if n.proxy != nil {
		t.Proxy = http.ProxyURL(n.proxy)
		t.OnProxyConnectResponse = checkTunnel
	}
	return t
}

// checkedTransport judges each URL before a proxy gets it.
type checkedTransport struct {
	*http.Transport
	check func(context.Context, *url.URL) error
}

func (t checkedTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	if err := t.check(r.Context(), r.URL); err != nil {
		if r.Body != nil {
			_ = r.Body.Close()
		}
		return nil, err
	}
	return t.Transport.RoundTrip(r)
}

func withPort(addr, port string) string {
	if _, _, err := net.SplitHostPort(addr); err == nil {
		return addr
	}
	return net.JoinHostPort(strings.Trim(addr, "[]"), port)
}

func loadRoots(file string) (*x509.CertPool, error) {
	if file == "" {
		return nil, nil // crypto/tls reads nil as the system's pool
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, fmt.Errorf("reading certificates: %w", err)
	}
	pool, err := x509.SystemCertPool()
	if err != nil {
		return nil, err
	}
	if !pool.AppendCertsFromPEM(data) {
		return nil, fmt.Errorf("%s holds no PEM certificate", file)
	}
	return pool, nil
}

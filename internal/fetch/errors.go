package fetch

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/url"

	"sitelens/internal/egress"
)

// Reason is a stable code for why a page could not be fetched.
type Reason string

// The reasons.
const (
	DNSNotFound      Reason = "dns_not_found"
	DNSError         Reason = "dns_error"
	AddressRefused   Reason = "address_refused"
	ConnectionFailed Reason = "connection_failed"
	ProxyError       Reason = "proxy_error"
	TLSError         Reason = "tls_error"
	Timeout          Reason = "timeout"
	HostBusy         Reason = "host_busy"
	TooManyRedirects Reason = "too_many_redirects"
	BadRedirect      Reason = "bad_redirect"
	BadResponse      Reason = "bad_response"
	RobotsDisallowed Reason = "robots_disallowed"
	UnsupportedType  Reason = "unsupported_type"
)

func (r Reason) isPassing() bool {
	return r == DNSError || r == ConnectionFailed || r == ProxyError || r == Timeout || r == HostBusy
}

func (r Reason) isConnectionFault() bool {
	return r == DNSNotFound || r == TLSError || r.isPassing()
}

func (r Reason) explanation() string {
	return map[Reason]string{
		DNSNotFound:      "the host name does not exist",
		DNSError:         "the host name could not be resolved",
		AddressRefused:   "the address is not public; the operator can allow its range with --allow-network",
		ConnectionFailed: "the connection was refused or dropped",
		ProxyError:       "the proxy could not reach the site",
		TLSError:         "no trusted TLS connection could be made",
		Timeout:          "the site did not answer in time",
		HostBusy:         "too many other pages of this host were being fetched",
		TooManyRedirects: "there were more than 10 redirects",
		BadRedirect:      "a redirect leads to something other than a web address",
		BadResponse:      "the response could not be unpacked",
		RobotsDisallowed: "the site's robots.txt forbids this page",
		UnsupportedType:  "only HTML and plain text can be read",
	}[r]
}

// Error is a failed fetch. Its text is safe to show to the caller: it holds no
// URL and nothing of the operator's network.
type Error struct {
	Reason Reason
	Detail string   // may be empty
	URL    *url.URL // the address that failed
	Hops   []Hop    // the responses up to the failure

	passing bool // it may be gone at the next try, though its Reason mostly stays
}

// Retryable reports whether the same request may well succeed later.
func (e *Error) Retryable() bool { return e.passing || e.Reason.isPassing() }

func (e *Error) Error() string {
	if e.Detail == "" {
		return e.Reason.explanation()
	}
	return e.Reason.explanation() + " (" + e.Detail + ")"
}

func describe(err error, u *url.URL, hops []Hop) error {
	if errors.Is(err, context.Canceled) {
		return context.Canceled
	}
	described := Error{URL: u, Hops: hops}
	if known, ok := errors.AsType[*Error](err); ok {
		described.Reason, described.Detail, described.passing = known.Reason, known.Detail, known.passing
	} else {
		described.Reason, described.Detail = reasonFor(err)
	}
	return &described
}

func reasonFor(err error) (reason Reason, detail string) {
	op, _ := errors.AsType[*net.OpError](err)
	if errors.Is(err, egress.ErrRefused) {
		return AddressRefused, ""
	}
	if op != nil && op.Op == "proxyconnect" {
		return ProxyError, "the proxy itself is unreachable"
	}
	if errors.Is(err, egress.ErrProxy) {
		return ProxyError, ""
	}
	if dns, ok := errors.AsType[*net.DNSError](err); ok {
		if dns.IsNotFound {
			return DNSNotFound, ""
		}
		return DNSError, ""
	}
	if cert, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return TLSError, cert.Err.Error()
	}
	if timeout, ok := errors.AsType[net.Error](err); ok && timeout.Timeout() {
		return Timeout, ""
	}
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	if notTLS || (op != nil && op.Op == "remote error") {
		return TLSError, "the handshake failed"
	}
	return ConnectionFailed, ""
}

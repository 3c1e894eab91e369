package weburl

import (
	"iter"
	"net/netip"
	"strings"
)

// Site returns a normalized host without its "www.", which seldom makes it another site.
func Site(host string) string {
	if rest, ok := strings.CutPrefix(host, "www."); ok && Registrable(host) != host {
		return rest
	}
	return host
}

// Parents yields a normalized host and then each name above it: a.b.example, b.example, example.
// An IP address has none above it.
func Parents(host string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for name, more := host, true; more && yield(name) && !IsAddress(name); {
			_, name, more = strings.Cut(name, ".")
		}
	}
}

// IsAddress reports whether a normalized host is an IP address.
func IsAddress(host string) bool {
	if host == "" || (host[len(host)-1] > '9' && !strings.Contains(host, ":")) {
		return false // spares names the cost of a parse error
	}
	_, err := netip.ParseAddr(host)
	return err == nil
}

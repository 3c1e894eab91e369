// Package sharedhost tells hosts that serve many unrelated tenants from the tenants themselves.
package sharedhost

import (
	_ "embed"
	"strings"
	"sync"

	"golang.org/x/net/publicsuffix"

	"sitelens/internal/knownsite"
	"sitelens/internal/weburl"
)

//go:embed hosts.txt
var table string

var hosts = sync.OnceValue(func() map[string]bool {
	set := map[string]bool{}
	for line := range strings.Lines(table) {
		if !strings.HasPrefix(line, "#") {
			for host := range strings.FieldsSeq(line) {
				set[host] = true
			}
		}
	}
	return set
})

// Is reports whether a normalized host is shared, so that what one tenant does
// says nothing about it: github.io and sites.google.com, but not name.github.io.
func Is(host string) bool {
	host = strings.TrimPrefix(host, "www.")
	if hosts()[host] || hosts()["*."+host] {
		return true
	}
	if site, ok := knownsite.Lookup(host); ok && site.Shared && !site.Subdomain {
		return true
	}
	suffix, _ := publicsuffix.PublicSuffix(host)
	return suffix == host && !weburl.IsAddress(host) // the suffix list gives an address back unchanged too
}

// Split divides a normalized host name into subdomains, the label that its
// owner chose, and the suffix under which it was given out. tenant is set if
// that suffix is a hosting service and not a registry. A suffix alone has no label.
func Split(host string) (subdomains, label, suffix string, tenant bool) {
	suffix, icann := publicsuffix.PublicSuffix(host)
	tenant = !icann && strings.Contains(suffix, ".")
	for _, parent, _ := strings.Cut(host, "."); len(parent) > len(suffix); _, parent, _ = strings.Cut(parent, ".") {
		site, known := knownsite.Lookup(parent)
		if hosts()["*."+parent] || (known && site.Shared && site.Domain == parent && host != "www."+parent) {
			suffix, tenant = parent, true
			break
		}
	}
	if suffix == host {
		return "", "", suffix, tenant
	}
	owned := host[:len(host)-len(suffix)-1]
	dot := strings.LastIndexByte(owned, '.')
	return owned[:max(dot, 0)], owned[dot+1:], suffix, tenant
}

// Established reports whether host belongs to a well-known site, and not to one of its tenants.
func Established(host string) bool {
	site, ok := knownsite.Lookup(host)
	if !ok || !site.Subdomain {
		return ok
	}
	_, _, _, tenant := Split(host)
	return !site.Shared && !tenant
}

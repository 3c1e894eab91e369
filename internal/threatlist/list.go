// Package threatlist reads lists of phishing and malware addresses, and finds addresses in them.
package threatlist

import (
	"crypto/sha256"
	"encoding/hex"
	"iter"
	"net/url"
	"strings"

	"sitelens/internal/sharedhost"
	"sitelens/internal/sortedlines"
	"sitelens/internal/weburl"
)

// The scopes of a row. Of two rows for one host the first of these is kept.
const (
	scopeDomain = "d" // listed by name: the host and its subdomains
	scopeHost   = "h" // the host of a listed URL, alone
	scopePage   = "p" // a listed URL
)

// List has a row for each host and each URL: scope, date and file, parted by tabs.
type List struct {
	rows sortedlines.Table
	// own marks the operator's list, which may name a well-known site.
	own bool
}

// Place is an address in the form that lists are searched by. It may be stored,
// since it holds only a hash of the query.
type Place struct {
	Host  string `json:"host"`
	Path  string `json:"path,omitempty"`
	Query string `json:"query,omitempty"`
}

// PlaceOf converts a normalized URL. Scheme and port make no difference.
func PlaceOf(u *url.URL) Place {
	// Encoding the decoded path again makes all its spellings one.
	p := Place{Host: u.Hostname(), Path: strings.TrimRight((&url.URL{Path: u.Path}).EscapedPath(), "/")}
	if u.RawQuery != "" {
		sum := sha256.Sum256([]byte(u.RawQuery))
		p.Query = hex.EncodeToString(sum[:8])
	}
	return p
}

func (p Place) key() string {
	key := strings.TrimPrefix(p.Host, "www.") + p.Path
	if p.Query != "" {
		key += "?" + p.Query
	}
	return key
}

// Entry is the row that covers an address.
type Entry struct {
	// Listed is the host or address, without any query.
	Listed string
	// Date is the day that the publisher gives for it, as 2006-01-02, or "".
	Date string
	// File names the operator's file that has it, or is "".
	File string
}

func entryOf(key, value string) (e Entry, scope string) {
	e.Listed, _, _ = strings.Cut(key, "?")
	scope, value, _ = strings.Cut(value, "\t")
	e.Date, e.File, _ = strings.Cut(value, "\t")
	return e, scope
}

// Find returns the entry that covers p. It never widens one: not to a parent
// domain, and not from a tenant to its shared host.
func (l *List) Find(p Place) (Entry, bool) {
	if e, ok := l.findPage(p); ok {
		return e, true
	}
	bare := strings.TrimPrefix(p.Host, "www.")
	if e, ok := l.findHost("www."+bare, true); ok {
		return e, true
	}
	for host := bare; strings.ContainsAny(host, ".:"); _, host, _ = strings.Cut(host, ".") {
		if e, ok := l.findHost(host, host == bare); ok {
			return e, true
		}
	}
	return Entry{}, false
}

func (l *List) findHost(host string, exact bool) (Entry, bool) {
	value, ok := l.rows.Get(host)
	if !ok {
		return Entry{}, false
	}
	e, scope := entryOf(host, value)
	return e, (exact || scope == scopeDomain) && l.condemns(host, scope)
}

func (l *List) findPage(p Place) (Entry, bool) {
	for p.Path != "" || p.Query != "" {
		if value, ok := l.rows.Get(p.key()); ok {
			e, _ := entryOf(p.key(), value)
			return e, true
		}
		if p.Query != "" {
			p.Query = ""
			continue
		}
		// One segment, such as /view, is too often the way to every tenant to cover what is below it.
		if p.Path = p.Path[:strings.LastIndexByte(p.Path, '/')]; strings.Count(p.Path, "/") < 2 {
			break
		}
	}
	return Entry{}, false
}

// condemns reports whether a row speaks against its whole host. Public lists
// name shared hosts and famous sites by mistake, or for one page or open redirect.
func (l *List) condemns(host, scope string) bool {
	return scope != scopePage && !sharedhost.Is(host) && ((l.own && scope == scopeDomain) || !sharedhost.Established(host))
}

// Names yields the host names that may be blocked whole, in order.
func (l *List) Names() iter.Seq[string] {
	return func(yield func(string) bool) {
		for host, value := range l.rows.All() {
			if _, scope := entryOf(host, value); scope != scopePage && !weburl.IsAddress(host) && l.condemns(host, scope) && !yield(host) {
				return
			}
		}
	}
}

// Package domaindb is the offline database: one file of categorized domains,
// written once and then searched in place. docs/offline-database.md gives its format.
package domaindb

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"sitelens/internal/weburl"
)

// Record is what the database holds about one domain.
type Record struct {
	// Domain is a normalized host name without "www.".
	Domain string
	*Profile
	// Rank is the Open PageRank in hundredths, from 0 to 1000, if Ranked is set.
	Rank    int
	Ranked  bool
	Country string
}

// Profile is the part of a record that many domains have in common. Records
// may share one, so it must not change once it is in a Record.
type Profile struct {
	V3, V2, Filtering []Label
	Personas          []string
	Language          string
}

// Label is a category's path, which need not be in a taxonomy that sitelens has.
type Label struct {
	Name string
	// Confidence is kept in twentieths. It is 0 if the source gave none.
	Confidence float64
}

// Name returns the domain under which a host or URL is filed.
func Name(address string) (string, error) {
	host := address
	if !plainName(address) {
		target, err := weburl.Parse(address)
		if err != nil {
			return "", err
		}
		host = target.Hostname()
	}
	dot := strings.LastIndexByte(host, '.')
	switch {
	case weburl.IsAddress(host):
		return "", errors.New("an IP address is not a domain")
	case strings.HasPrefix(host[dot+1:], "rpz-"): // in a policy zone, such a name would be a rule of another kind
		fallthrough
	case dot < 0 || slices.Contains([]string{"localhost", "local", "internal", "lan", "corp", "home", "arpa"}, host[dot+1:]):
		return "", fmt.Errorf("%s is not a public domain", host)
	}
	return weburl.Site(host), nil
}

// plainName reports whether name is plainly in normal form already, as nearly all in a large file are.
func plainName(name string) bool {
	last := byte('.')
	for _, c := range []byte(name) {
		joins := c == '.' || c == '-'
		if (joins && (last == '.' || last == '-')) || (!joins && (c < 'a' || c > 'z') && (c < '0' || c > '9')) {
			return false
		}
		last = c
	}
	dot := strings.LastIndexByte(name, '.')
	return dot > 0 && len(name) < 64 && last >= 'a' && name[dot+1] >= 'a'
}

// labelEnd stands for the dot in a key. It sorts before every character of a
// name, so a domain's subdomains follow it with no other name in between.
const labelEnd = ','

// appendKey appends a domain's labels from right to left: "example,shop" for shop.example.
func appendKey(dst []byte, domain string) []byte { return appendReversed(dst, domain, '.', labelEnd) }

func appendReversed[T string | []byte](dst []byte, name T, from, to byte) []byte {
	end := len(name)
	for i := end - 1; i >= 0; i-- {
		if name[i] == from {
			dst, end = append(append(dst, name[i+1:end]...), to), i
		}
	}
	return append(dst, name[:end]...)
}

// Compare orders domains as [DB.All] yields them.
func Compare(a, b string) int {
	var x, y [64]byte
	return slices.Compare(appendKey(x[:0], a), appendKey(y[:0], b))
}

package techdetect

import (
	"net/url"
	"slices"
	"strings"

	"sitelens/internal/weburl"
)

// A site is the registrable domains that a page can call its own.
type site []string

func siteOf(in Input) site {
	var addresses []*url.URL
	for _, response := range in.Responses {
		addresses = append(addresses, response.URL)
	}
	if p := in.Page; p != nil {
		addresses = append(addresses, p.URL, p.Resolve(p.Canonical), p.Resolve(p.MetaContent("og:url")))
	}
	var s site
	for _, u := range addresses {
		if u != nil && u.Host != "" {
			s = append(s, weburl.Registrable(lower(u.Hostname())))
		}
	}
	return s
}

// isBorrowed reports whether a rule matched only the path of a file on another
// site. That shows what the other site runs. A match in the host names a vendor, and is not borrowed.
func (s site) isBorrowed(address string, at int) bool {
	end := hostEnd(address)
	if end == 0 || at < end {
		return false
	}
	host, _, _ := strings.Cut(address[strings.LastIndexByte(address[:end], '/')+1:end], ":")
	return !slices.ContainsFunc(s, func(domain string) bool {
		// Sites often serve their files from a host such as "acme-static.cdn.example".
		name, _, _ := strings.Cut(domain, ".")
		return weburl.Registrable(host) == domain || slices.Contains(strings.FieldsFunc(host, func(r rune) bool { return r == '.' || r == '-' }), name)
	})
}

// hostEnd returns the offset after the host of an absolute address, or 0 for any other.
func hostEnd(address string) int {
	scheme, rest, ok := strings.Cut(address, "//")
	if !ok {
		scheme, rest, ok = strings.Cut(address, `\/\/`)
	}
	if !ok || scheme != "" && scheme != "http:" && scheme != "https:" {
		return 0
	}
	if i := strings.IndexAny(rest, `/\?#`); i >= 0 {
		return len(address) - len(rest) + i
	}
	return len(address)
}

// addressAround returns the address that encloses an offset in a text, and the offset within it. It returns "" if there is none.
func addressAround(text string, at int) (string, int) {
	const delimiters = "\"'` \n\t()<>"
	from, to := max(0, at-reach), min(len(text), at+reach)
	start := from + strings.LastIndexAny(text[from:at], delimiters) + 1
	if i := strings.IndexAny(text[at:to], delimiters); i >= 0 {
		to = at + i
	}
	for _, name := range []string{"href=", "src="} { // of an unquoted attribute
		if strings.HasPrefix(text[start:at], name) {
			start += len(name)
		}
	}
	if !strings.Contains(text[start:to], "/") {
		return "", 0
	}
	return text[start:to], at - start
}

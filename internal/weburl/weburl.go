// Package weburl turns what people type for a web address into one normal form.
package weburl

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"
)

// MaxLength is the longest address accepted, in bytes.
const MaxLength = 8 << 10

// ErrInvalid is wrapped by every error of this package.
var ErrInvalid = errors.New("not a valid URL")

func invalid(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrInvalid, fmt.Sprintf(format, args...))
}

// Target is a normalized address: http or https, a lower-case ASCII host, no
// default port, user name or fragment, and a path of at least "/".
type Target struct {
	*url.URL
	// Bare is set when no scheme was given, so that https is only the first guess.
	Bare bool
}

// Key is equal for all spellings of one address.
func (t Target) Key() string {
	if t.Bare {
		return strings.TrimPrefix(t.String(), "https:")
	}
	return t.String()
}

// IsHome reports whether t is the root page of its host.
func (t Target) IsHome() bool { return t.Path == "/" && t.RawQuery == "" }

// Parse accepts a full URL or a bare host, in any case, with an international
// name, a trailing dot or a doubled scheme.
func Parse(raw string) (Target, error) {
	if len(raw) > MaxLength {
		return Target{}, invalid("it is longer than %d bytes", MaxLength)
	}
	scheme, rest := cutScheme(strings.TrimSpace(raw))
	rest, _, _ = strings.Cut(rest, "#")
	authority, path := rest, "/"
	if i := strings.IndexAny(rest, `/?\`); i >= 0 {
		authority, path = rest[:i], rest[i:]
	}
	if at := strings.LastIndexByte(authority, '@'); at >= 0 {
		if scheme == "" {
			return Target{}, invalid("it looks like an e-mail address")
		}
		authority = authority[at+1:]
	}
	if strings.HasSuffix(authority, ":") && strings.HasPrefix(path, "//") {
		return Target{}, invalid("only http and https are supported")
	}

	t := Target{URL: &url.URL{Scheme: scheme}, Bare: scheme == ""}
	if t.Bare {
		t.Scheme = "https"
	}
	var err error
	if t.Host, err = normalAuthority(authority, scheme); err != nil {
		return Target{}, err
	}
	if t.Bare && !strings.ContainsAny(t.Host, ".:") && t.Host != "localhost" {
		return Target{}, invalid("the host name has no dot")
	}
	path, query, _ := strings.Cut(path, "?")
	ref, err := url.Parse("//host/" + escapeStray(strings.TrimPrefix(strings.ReplaceAll(path, `\`, "/"), "/")))
	if err != nil {
		return Target{}, invalid("the path is malformed")
	}
	ref = ref.ResolveReference(ref) // removes "." and ".." segments
	t.Path, t.RawPath, t.RawQuery = ref.Path, ref.RawPath, escapeStray(query)
	return t, nil
}

// Resolve normalizes ref, a link or redirect found at base.
func Resolve(base *url.URL, ref string) (*url.URL, error) {
	ref = strings.TrimSpace(ref)
	if scheme, _ := cutScheme(ref); scheme == "" {
		u, err := base.Parse(escapeStray(ref))
		if err != nil || (u.Scheme != "http" && u.Scheme != "https") {
			return nil, invalid("it is not an http or https address")
		}
		ref = u.String()
	}
	t, err := Parse(ref)
	return t.URL, err
}

// cutScheme keeps the last of several schemes: some clients put "http://"
// before whatever they are given.
func cutScheme(s string) (scheme, rest string) {
	for {
		name, after, ok := strings.Cut(s, "://")
		if name = strings.ToLower(name); !ok || (name != "http" && name != "https") {
			return scheme, strings.TrimPrefix(s, "//")
		}
		scheme, s = name, after
	}
}

func normalAuthority(authority, scheme string) (string, error) {
	host, port := authority, ""
	if i := strings.LastIndexByte(authority, ':'); i > strings.LastIndexByte(authority, ']') {
		host, port = authority[:i], authority[i+1:]
	}
	host, err := Host(host)
	if err != nil {
		return "", err
	}
	if strings.Contains(host, ":") {
		host = "[" + host + "]"
	}
	if port == "" {
		return host, nil
	}
	n, err := strconv.ParseUint(port, 10, 16)
	if err != nil || n == 0 {
		return "", invalid("the port is not a number from 1 to 65535")
	}
	if (scheme == "http" && n == 80) || (scheme != "http" && n == 443) {
		return host, nil
	}
	return host + ":" + strconv.FormatUint(n, 10), nil
}

// Host normalizes a host name or IP address: lower case, punycode, and no
// trailing dot or brackets.
func Host(name string) (string, error) {
	if strings.HasPrefix(name, "[") && strings.HasSuffix(name, "]") {
		name = name[1 : len(name)-1]
	}
	name = strings.TrimSuffix(name, ".")
	if strings.ContainsFunc(name, func(r rune) bool { return r >= 0x80 }) {
		// Underscores are common in real host names, hence no strict rules.
		ascii, err := idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false)).ToASCII(name)
		if err != nil {
			return "", invalid("the host is not a valid international name")
		}
		name = strings.TrimSuffix(ascii, ".")
	}
	name = strings.ToLower(name)
	if name == "" {
		return "", invalid("there is no host name")
	}
	last := name[strings.LastIndexByte(name, '.')+1:]
	if strings.Contains(name, ":") || strings.Trim(last, "0123456789") == "" || strings.HasPrefix(last, "0x") {
		// Forms such as 0x7f.1 mean different addresses to different programs.
		addr, err := netip.ParseAddr(name)
		if err != nil || addr.Zone() != "" {
			return "", invalid("the host is neither a name nor an IP address")
		}
		return addr.Unmap().String(), nil
	}
	if len(name) > 253 {
		return "", invalid("the host name is longer than 253 bytes")
	}
	for label := range strings.SplitSeq(name, ".") {
		if label == "" || len(label) > 63 || strings.ContainsFunc(label, notInLabel) {
			return "", invalid("the host name is malformed")
		}
	}
	return name, nil
}

func notInLabel(r rune) bool {
	return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '-' && r != '_'
}

// Registrable returns the part of a normalized host that its owner registered,
// such as example.co.uk or name.github.io. Other hosts come back unchanged.
func Registrable(host string) string {
	if domain, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil {
		return domain
	}
	return host
}

// escapeStray percent-encodes, as a browser does, what cannot stand in a
// request line, and any "%" that does not start an escape.
func escapeStray(s string) string {
	var b strings.Builder
	for i := range len(s) {
		c := s[i]
		stray := c == '%' && (i+2 >= len(s) || !isHex(s[i+1]) || !isHex(s[i+2]))
		if stray || c <= ' ' || c >= 0x7f || c == '"' || c == '<' || c == '>' {
			fmt.Fprintf(&b, "%%%02X", c)
		} else {
			b.WriteByte(c)
		}
	}
	return b.String()
}

func isHex(c byte) bool { return strings.IndexByte("0123456789abcdefABCDEF", c) >= 0 }

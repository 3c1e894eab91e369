package threat

import (
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"sitelens/internal/sharedhost"
)

// suspiciousAt is the sum of weights from which an address is reported. A weight
// of 4 is a sign that honest addresses almost never show, and 1 a common one.
const suspiciousAt = 4

// signs gathers the evidence in one address.
type signs struct {
	score   int
	reasons []string
}

func (s *signs) add(weight int, present bool, reason string) {
	if present {
		s.score += weight
		s.reasons = append(s.reasons, reason)
	}
}

// InHost returns the certain evidence in a normalized host name, if there is any.
func InHost(host string) (Finding, bool) {
	finding, ok := lookalike(siteOf(host))
	return finding, ok && !sharedhost.Established(host)
}

// InAddress judges a normalized URL by its host and path alone.
func InAddress(u *url.URL) (Finding, bool) {
	host := u.Hostname()
	if sharedhost.Established(host) && !sharedhost.Is(host) {
		return Finding{}, false
	}
	var found signs
	s := site{host: host}
	if addr, err := netip.ParseAddr(host); err == nil {
		found.add(2, addr.IsGlobalUnicast() && !addr.IsPrivate(), "a bare IP address")
	} else if finding, ok := InHost(host); ok {
		return finding, true
	} else if s = siteOf(host); !sharedhost.Is(host) {
		found.inHost(s)
	}
	found.inPath(s, u.Path)
	if found.score < suspiciousAt {
		return Finding{}, false
	}
	return Finding{Kind: SuspiciousAddress, Detail: "the address has " + strings.Join(found.reasons, ", ")}, true
}

func (found *signs) inHost(s site) {
	if isInstitution(s.suffix) {
		return
	}
	words := vocabulary()
	owned := strings.TrimPrefix(strings.TrimSuffix(s.host, "."+s.suffix), "www.")
	parts := splitWords(owned)
	named, sure := borrowedBrand(s, owned, parts)
	switch {
	case named == nil:
		if slipped := misspelledBrand(s, parts); slipped != nil {
			found.add(3, true, "a misspelling of "+slipped.names[0]+" in its host")
		}
	case sure:
		found.add(3, true, named.names[0]+"'s name in another's host")
	default:
		found.add(2, true, named.names[0]+"'s name in another's host")
	}
	// login.example.com is how honest sites do it.
	joined := owned
	if !strings.ContainsAny(s.subdomains, "-.") {
		joined = s.label
	}
	found.add(2, countStems(joined, words.signIn) > 0, "sign-in words in its host")
	baits := countStems(joined, words.bait)
	found.add(min(baits, 2), baits > 0, "account words in its host")
	found.add(2, words.cheapSuffixes[s.topLevel()] && !s.tenant, "a much-abused suffix")
	found.add(1, words.mixedSuffixes[s.suffix], "an often abused suffix")
	found.add(1, s.tenant, "free hosting")
	found.add(1, words.dynamicDNS[s.suffix], "a dynamic DNS name")
	found.add(3, posesAsDomain(s.subdomains), "another domain spelled out in its subdomains")
	found.add(1, strings.Count(owned, ".") >= 3, "many subdomains")
	found.add(1, strings.Count(owned, "-") >= 3 && !strings.Contains(owned, "xn--"), "many hyphens in its host")
	if !strings.Contains(owned, "xn--") {
		found.add(2, slices.ContainsFunc(splitLabels(s.label), isRandom), "a random-looking name")
		found.add(1, slices.ContainsFunc(splitLabels(s.subdomains), isRandom), "a random-looking subdomain")
	}
}

// isInstitution spots suffixes that only governments and schools can register under.
func isInstitution(suffix string) bool {
	first, _, _ := strings.Cut(suffix, ".")
	return first == "gov" || first == "edu" || first == "mil" || first == "ac" || first == "go" || first == "gouv" || first == "gob"
}

func posesAsDomain(subdomains string) bool {
	text := strings.ReplaceAll(subdomains, "-", ".") + "."
	return countStems(text, []string{".com.", ".co.uk.", ".co.jp.", ".ne.jp.", ".or.jp.", ".gov."}) > 0
}

// borrowedBrand finds a brand that text names and that does not own s. sure is
// unset if the name is also an ordinary word.
func borrowedBrand(s site, text string, words []string) (named *brand, sure bool) {
	joined := strings.ReplaceAll(text, "-", "")
	for _, b := range brands() {
		marked := slices.ContainsFunc(b.marks, func(mark string) bool {
			return strings.Contains(joined, mark) && (len(mark) > 5 || slices.ContainsFunc(words, func(w string) bool { return strings.HasPrefix(w, mark) }))
		})
		switch {
		case !marked && !slices.ContainsFunc(b.everydayMarks, func(mark string) bool { return slices.Contains(words, mark) }):
		case b.owns(s):
			return nil, false
		case marked:
			return b, true
		default:
			named = b
		}
	}
	return named, false
}

func misspelledBrand(s site, words []string) *brand {
	for _, b := range brands() {
		for _, mark := range b.marks {
			if len(mark) > minImitated && slices.ContainsFunc(words, func(w string) bool { return w[0] == mark[0] && oneSlipApart(w, mark) }) && !b.owns(s) {
				return b
			}
		}
	}
	return nil
}

// splitWords returns the runs of ASCII letters in lower-case text.
func splitWords(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r < 'a' || r > 'z' })
}

func splitLabels(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '.' || r == '-' })
}

package threat

import (
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/idna"

	"sitelens/internal/knownsite"
)

// minImitated is the shortest name whose double is not likely to be chance.
const minImitated = 5

// imitableBrands and imitableSites map skeletons to the names that they would be taken for.
var imitableBrands = sync.OnceValue(func() map[string]string {
	names := map[string]string{}
	for _, b := range brands() {
		for _, mark := range slices.Concat(b.marks, b.everydayMarks) {
			if len(mark) >= minImitated {
				names[skeleton(mark)] = mark
			}
		}
	}
	return names
})

var imitableSites = sync.OnceValue(func() map[string]string {
	names := map[string]string{}
	for _, known := range knownsite.All() {
		if label := siteOf(known.Domain).label; len(label) >= minImitated {
			names[skeleton(label)] = known.Domain
		}
	}
	return names
})

// lookalike finds a host that is drawn like a brand's but spelled otherwise.
// An international name is no sign in itself.
func lookalike(s site) (Finding, bool) {
	for label := range strings.SplitSeq(strings.TrimSuffix(s.host, "."+s.suffix), ".") {
		kind, shown := Lookalike, label
		if strings.HasPrefix(label, "xn--") {
			kind = Homograph
			shown, _ = idna.Punycode.ToUnicode(label) // on failure it stays as it is, and matches nothing
		}
		for word := range strings.SplitSeq(shown, "-") {
			if name, ok := imitableBrands()[skeleton(word)]; ok && name != word && !isOwnSpelling(word) {
				return Finding{Kind: kind, Detail: "the host name " + s.host + " is made to look like “" + name + "”", Certain: true}, true
			}
		}
		// Accents alone are how many sites spell their own name, so only letters of another script count here.
		if kind == Homograph && hasForeignLetter(shown) {
			if domain, ok := imitableSites()[skeleton(shown)]; ok {
				return Finding{Kind: kind, Detail: "the host name " + s.host + " is made to look like " + domain, Certain: true}, true
			}
		}
	}
	return Finding{}, false
}

// isOwnSpelling spots a brand's name with the accents that belong to it, such as itaú.
func isOwnSpelling(word string) bool {
	for _, b := range brands() {
		if strings.EqualFold(strings.ReplaceAll(b.names[0], " ", ""), word) {
			return true
		}
	}
	return false
}

func hasForeignLetter(label string) bool {
	return strings.ContainsFunc(label, func(r rune) bool { return r >= 0x370 && r < 0x530 }) // Greek and Cyrillic
}

package adrisk

import (
	"slices"
	"strings"
	"sync"

	"sitelens/internal/phrase"
	"sitelens/internal/sortedlines"
)

// role is what a third party does on a page.
type role string

const (
	seller   role = "seller"   // fills the page's ad slots
	widget   role = "widget"   // paid "you may also like" links
	video    role = "video"    // a player that starts by itself to show ads
	popunder role = "popunder" // opens ads in new windows
	adult    role = "adult"    // an ad network for adult sites
	search   role = "search"   // paid search links
	// buyer measures visits bought from recommendation widgets.
	buyer role = "buyer"
	pixel role = "pixel" // reports visitors to an ad platform
	// otherAd is any other ad company. A shop's conversion tags are of this kind, so it shows no ad.
	otherAd     role = "ad"
	social      role = "social"
	replay      role = "replay"
	fingerprint role = "fingerprint"
	chat        role = "chat"
	analytics   role = "analytics"
)

func (r role) showsAds() bool {
	return slices.Contains([]role{seller, widget, video, popunder, adult, search}, r)
}

func (r role) isAdTech() bool { return r.showsAds() || r == buyer || r == pixel || r == otherAd }

type vendor struct {
	role role
	name string
}

type vendorRule struct {
	vendor
	path string // "" or the start of a path, without its first slash
}

var vendorRules = sync.OnceValue(func() map[string][]vendorRule {
	rules := map[string][]vendorRule{}
	for kind, row := range phrase.Rows(vendorTable) {
		name, addresses, _ := strings.Cut(row, "\t")
		for address := range strings.FieldsSeq(addresses) {
			host, path, _ := strings.Cut(address, "/")
			rules[host] = append(rules[host], vendorRule{vendor{role(kind), name}, path})
		}
	}
	return rules
})

// splitAddress returns the host and path of an absolute address, in lower case.
func splitAddress(address string) (host, path string) {
	scheme, rest, ok := strings.Cut(phrase.Clip(strings.TrimSpace(address), 200), "//")
	if !ok || len(scheme) > len("https:") {
		return "", ""
	}
	rest = strings.ToLower(rest)
	end := strings.IndexAny(rest+"/", "/?#:")
	return rest[:end], strings.TrimPrefix(rest[end:], "/")
}

// vendorAt names the company behind a host. The most specific rule wins.
func vendorAt(host, path string) (vendor, bool) {
	for domain := host; strings.Contains(domain, "."); _, domain, _ = strings.Cut(domain, ".") {
		for _, rule := range vendorRules()[domain] {
			if strings.HasPrefix(path, rule.path) {
				return rule.vendor, true
			}
		}
	}
	for domain := host; strings.Contains(domain, "."); _, domain, _ = strings.Cut(domain, ".") {
		if row, ok := sortedlines.Table(thirdPartyTable).Get(domain); ok {
			kind, name, _ := strings.Cut(row, "\t")
			return vendor{role(kind), name}, true
		}
	}
	return vendor{}, false
}

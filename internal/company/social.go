package company

import (
	"net/url"
	"slices"
	"strings"

	"sitelens/internal/page"
)

// Profile is an account on a social network.
type Profile struct {
	Network string `json:"network"` // linkedin, twitter, github, facebook...
	Handle  string `json:"handle"`
	URL     string `json:"url"`
}

// reserved are first path parts that name a feature of a network, and no account.
const reserved = " share sharer sharer.php share.php sharearticle intent home search hashtag i dialog plugins login login.php signup watch embed playlist results " +
	"pin p reel reels tv explore stories tr events help about legal privacy policy policies tos terms policy.php l.php photo photo.php story.php permalink.php " +
	"ads business settings sponsors features topics shorts feed t live redirect username yourpage "

// builders leave their own accounts in the templates that they sell.
const builders = " wix squarespace shopify wordpress wordpressdotcom wordpresscom weebly godaddy envato webflow elementor themeforest qodeinteractive elegantthemes wixcom "

// ParseProfile accepts the address of an account, and not that of a post or a share button.
func ParseProfile(address string) (Profile, bool) {
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil {
		return Profile{}, false
	}
	network, host := networkAt(strings.ToLower(u.Hostname()))
	parts := strings.FieldsFunc(u.Path, func(r rune) bool { return r == '/' })
	if network == "" || len(parts) == 0 {
		return Profile{}, false
	}
	first, length := strings.ToLower(parts[0]), 1
	switch {
	case network == "facebook" && first == "profile.php" && digits(u.Query().Get("id")) != "":
		id := digits(u.Query().Get("id"))
		return Profile{network, id, "https://" + host + "/profile.php?id=" + id}, true
	case network == "linkedin" && among(" company school showcase in ", first), network == "youtube" && among(" channel user c ", first),
		network == "facebook" && first == "groups", network == "bluesky" && first == "profile":
		length = 2
	case network == "facebook" && among(" pages people ", first):
		length = 3
	case network == "linkedin", network == "bluesky", among(reserved, first), among(" tiktok threads ", network) && first[0] != '@':
		return Profile{}, false
	}
	if len(parts) < length || (len(parts) > length && !among(" about videos featured timeline mycompany posts ", parts[len(parts)-1])) {
		return Profile{}, false
	}
	handle := strings.TrimPrefix(parts[min(length, 2)-1], "@")
	clean := url.URL{Scheme: "https", Host: host, Path: "/" + strings.Join(parts[:length], "/")}
	return Profile{network, handle, clean.String()}, squash(handle) != "" && len(handle) <= 100 && !strings.ContainsAny(handle, " {}<>:")
}

// leadsToNetwork spares most of a page's links the cost of parsing.
func leadsToNetwork(address string) bool {
	_, rest, _ := strings.Cut(address, "//")
	host, _, _ := strings.Cut(rest, "/")
	network, _ := networkAt(strings.ToLower(host))
	return network != ""
}

func networkAt(host string) (network, canonical string) {
	// Only "www", "m" or a language may stand before the name: other subdomains are help and developer sites.
	if prefix, rest, _ := strings.Cut(host, "."); strings.Contains(rest, ".") && (len(prefix) <= 3 || prefix == "mobile" || strings.Contains(prefix, "-")) {
		host = rest
	}
	switch host {
	case "linkedin.com", "facebook.com", "instagram.com", "youtube.com", "tiktok.com", "pinterest.com", "threads.net":
		return host[:strings.IndexByte(host, '.')], "www." + host
	case "twitter.com", "x.com":
		return "twitter", host
	case "github.com", "vk.com":
		return host[:strings.IndexByte(host, '.')], host
	case "t.me":
		return "telegram", host
	case "bsky.app":
		return "bluesky", host
	}
	return "", ""
}

// profiles returns the accounts that bear the site's name, then each that is alone
// of its network among the site's own links.
func (s sheet) profiles() []Profile {
	var named, framed, inText []Profile
	consider := func(address string, placed *[]Profile) {
		p, ok := ParseProfile(address)
		switch {
		case !ok || strings.Contains(p.URL, "linkedin.com/in/") && !s.site.Matches(p.Handle):
		case s.site.Matches(p.Handle):
			named = append(named, p)
		case placed != nil && !among(builders, squash(p.Handle)) && len(*placed) < 100:
			*placed = append(*placed, p)
		}
	}
	for _, link := range s.Links {
		switch {
		case !leadsToNetwork(link.Href) || len(named) > 100:
		case isCredit(link):
			consider(link.Href, nil)
		case link.Region == page.RegionFooter || link.Region == page.RegionNavigation:
			consider(link.Href, &framed)
		case s.speaksForSite(link):
			consider(link.Href, &inText)
		default:
			consider(link.Href, nil)
		}
	}
	if handle := s.MetaContent("twitter:site"); strings.HasPrefix(handle, "@") {
		consider("https://twitter.com/"+handle[1:], nil)
	}
	// The shortest is the main account, beside those for support or jobs.
	slices.SortStableFunc(named, func(a, b Profile) int { return len(a.Handle) - len(b.Handle) })
	// One account in the text is a mention; a row of them is the site's own.
	if inText = alone(inText); len(inText) < 2 {
		inText = nil
	}
	return slices.Concat(named, alone(framed), inText)
}

// isCredit holds for a link that shows its account's owner, as in "Site by Vale Design". A site's own show an icon, the network or a handle.
func isCredit(link page.Link) bool {
	if link.Text == "" || len(link.Text) > nameBytes || strings.Contains(link.Text, "@") {
		return false
	}
	p, ok := ParseProfile(link.Href)
	return ok && !strings.Contains(squash(link.Text), p.Network) && len(squash(link.Text)) > 3 && spells(nameWords(link.Text), squash(p.Handle))
}

func alone(profiles []Profile) []Profile {
	return slices.DeleteFunc(slices.Clone(profiles), func(p Profile) bool {
		return slices.ContainsFunc(profiles, func(q Profile) bool { return q.Network == p.Network && !strings.EqualFold(q.Handle, p.Handle) })
	})
}

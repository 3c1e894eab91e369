package page

import (
	"strings"

	"golang.org/x/net/html/atom"
)

// A hint is what an element's name and attributes claim about its content.
// Later values outrank earlier ones.
type hint uint8

const (
	hintNone hint = iota
	hintContent
	hintHidden
	hintAside
	hintComments
	hintNavigation
	hintFooter
	hintAd
	hintConsent       // believed only if its text agrees: recipes have cookies too
	hintConsentVendor // a consent manager's own container
)

func (h hint) region() Region {
	switch h {
	case hintHidden, hintAside, hintComments:
		return RegionAside
	case hintNavigation:
		return RegionNavigation
	case hintFooter:
		return RegionFooter
	case hintAd:
		return RegionAd
	case hintConsent, hintConsentVendor:
		return RegionConsent
	}
	return RegionBody
}

func hintOf(s *scanner, inContent bool) hint {
	h := hintNone
	switch s.atom {
	case atom.Html, atom.Body:
		return hintNone
	case atom.Main, atom.Article:
		return hintContent
	case atom.Nav, atom.Menu:
		h = hintNavigation
	case atom.Header:
		if !inContent {
			h = hintNavigation
		}
	case atom.Footer:
		h = hintFooter
	case atom.Aside, atom.Figcaption, atom.Dialog, atom.Button, atom.Label:
		h = hintAside
	}
	for _, a := range s.attrs {
		switch a.Name {
		case "class", "id":
			h = max(h, hintOfNames(a.raw))
		case "role":
			h = max(h, hintOfRole(a.raw))
		case "itemprop":
			if a.raw == "articleBody" {
				return hintContent
			}
		case "hidden":
			h = max(h, hintHidden)
		case "style":
			if strings.Contains(a.raw, "display:none") || strings.Contains(a.raw, "display: none") {
				h = max(h, hintHidden)
			}
		case "data-ad-slot", "data-ad-unit", "data-google-query-id":
			h = max(h, hintAd)
		}
	}
	if h == hintFooter && inContent {
		return hintAside
	}
	return h
}

func hintOfRole(role string) hint {
	switch role {
	case "main":
		return hintContent
	case "navigation", "menu", "menubar", "search":
		return hintNavigation
	case "contentinfo":
		return hintFooter
	case "complementary", "dialog", "alertdialog", "tooltip":
		return hintAside
	}
	return hintNone
}

// hintOfNames reads class names and ids word by word, splitting at punctuation and at capitals.
func hintOfNames(names string) hint {
	h := hintNone
	var word [16]byte
	for i := 0; i < len(names); {
		if !isLetter(names[i]) {
			i++
			continue
		}
		n := 0
		for from := i; i < len(names) && isLetter(names[i]) && (i == from || names[i] >= 'a' || names[i-1] < 'a'); i++ {
			if n < len(word) {
				word[n] = names[i] | 0x20
				n++
			}
		}
		switch string(word[:n]) {
		case "has", "no", "not", "with", "without", "tag", "category", "after", "before", "var":
			// "has-sidebar" and "tag-cookies" say nothing of the element itself.
			for i < len(names) && names[i] != ' ' {
				i++
			}
		case "nav", "navbar", "navigation", "navi", "menu", "menus", "submenu", "megamenu", "mainmenu", "topmenu", "topnav",
			"mainnav", "subnav", "sidenav", "gnav", "gnb", "breadcrumb", "breadcrumbs", "topbar", "masthead":
			h = max(h, hintNavigation)
		case "footer", "colophon", "copyright":
			h = max(h, hintFooter)
		case "sidebar", "aside", "related", "recommended", "share", "sharing", "sharedaddy", "social", "newsletter", "subscribe",
			"modal", "popup", "tooltip", "caption", "byline", "pagination", "pager", "signature", "skip", "toolbar", "disclaimer":
			h = max(h, hintAside)
		case "comments", "comment", "commentlist", "disqus", "respond":
			h = max(h, hintComments)
		case "ad", "ads", "advert", "adverts", "advertisement", "adsbygoogle", "adsense", "adslot", "adunit", "adthrive", "dfp",
			"sponsored", "taboola", "outbrain", "mgid", "revcontent":
			h = max(h, hintAd)
		case "cookie", "cookies", "consent", "gdpr", "cmp", "ccpa", "cookiebar", "cookiebanner", "cookienotice", "rgpd":
			h = max(h, hintConsent)
		case "onetrust", "optanon", "cookiebot", "didomi", "usercentrics", "truste", "cmplz", "cky", "osano", "borlabs",
			"cookieconsent", "klaro", "tarteaucitron", "cmpbox", "iubenda":
			h = max(h, hintConsentVendor)
		}
	}
	return h
}

func isScreenReaderOrIcon(class string) bool {
	return len(class) >= len("sr-only") && (strings.Contains(class, "sr-only") || strings.Contains(class, "screen-reader") ||
		strings.Contains(class, "visually-hidden") || strings.Contains(class, "material-icons") || strings.Contains(class, "material-symbols"))
}

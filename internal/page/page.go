// Package page reads a web page once, into a value that every analysis shares.
package page

import (
	"net/url"
	"strings"
	"sync"
)

// Page is what one pass over a document found. It is read-only once built and
// safe for concurrent use. Most of its strings point into HTML, so clone any
// that must outlive the page, or the whole document stays in memory.
type Page struct {
	URL  *url.URL // where the page was served, after redirects; nil if unknown
	HTML string   // empty for plain text

	Title       string
	Description string
	Keywords    []string // from the keywords, news_keywords and article:tag meta tags
	SiteName    string
	Headings    []Heading // outside menus, footers, consent notices and ads

	// Text, Navigation, Rest and Consent divide the page's text between them,
	// a block to a line.
	Text       string // the main text, without menus, consent notices and ads
	Navigation string // menu entries, each once
	Rest       string // footers, side bars, comments, captions and the like
	Consent    string // cookie and consent notices

	Language         string // ISO 639-1 code of the text; empty if there is none
	DeclaredLanguage string // as the markup states it, such as "en-GB"

	Meta        []Meta
	JSONLD      []string // raw blocks; Items decodes them
	Links       []Link
	Scripts     []Script
	Stylesheets []string // addresses as written; see Resolve
	Iframes     []string // addresses as written; see Resolve
	Forms       []Form
	Canonical   string   // address as written; see Resolve
	Refresh     *Refresh // nil without a refresh meta tag

	base     string // href of the base element
	framed   string // address of a frameset's main frame
	noscript string // text shown only without JavaScript

	elementsOnce sync.Once
	elements     []Element
	itemsOnce    sync.Once
	items        []Item
	nestedOnce   sync.Once
	nested       []typedItem
}

// Heading is an h1 to h6 element.
type Heading struct {
	Level int
	Text  string
}

// Meta is a meta tag. Name is its name, property, http-equiv or itemprop, in lower case.
type Meta struct {
	Name, Content string
}

// Region is the part of a page that something stands in.
type Region uint8

// The regions, from the most telling to the least.
const (
	RegionBody Region = iota
	RegionAside
	RegionNavigation
	RegionFooter
	RegionAd
	RegionConsent
)

// Link is an anchor with an address.
type Link struct {
	Href   string // as written; see Page.Resolve
	Text   string // the anchor text, else its label or its image's alt text
	Rel    string
	Region Region
}

// Script is a script element other than JSON-LD.
type Script struct {
	Src    string // as written; see Page.Resolve
	Type   string
	Inline string
}

// Form is a form element. Fields outside any form are gathered in one with no action or method.
type Form struct {
	Action string // as written; see Page.Resolve
	Method string // lower case
	Fields []Field
}

// Field is an input, select, textarea or button element.
type Field struct {
	Type         string // lower case: an input's type ("text" by default), "select", "textarea" or "submit"
	Name, ID     string
	Label        string // its label element, aria-label or, for a button, its text
	Placeholder  string
	Autocomplete string
	Required     bool
}

// Refresh is a refresh meta tag.
type Refresh struct {
	Seconds int
	URL     string // as written; empty when the page reloads itself
}

// MetaContent returns the first non-empty content among the meta tags with
// these lower-case names, trying the names in order.
func (p *Page) MetaContent(names ...string) string {
	for _, name := range names {
		for _, m := range p.Meta {
			if m.Name == name && m.Content != "" {
				return m.Content
			}
		}
	}
	return ""
}

// Resolve makes an address found on the page absolute, as a browser would.
// It returns nil for one that cannot be parsed.
func (p *Page) Resolve(ref string) *url.URL {
	base := p.URL
	if base == nil {
		base = &url.URL{}
	}
	if p.base != "" {
		if b, err := base.Parse(p.base); err == nil {
			base = b
		}
	}
	u, err := base.Parse(strings.TrimSpace(ref))
	if err != nil {
		return nil
	}
	return u
}

// Package techdetect names the technologies behind a site from its responses,
// markup and DNS records. It reads fingerprints in webappanalyzer's format.
package techdetect

import (
	"maps"
	"net/http"
	"net/url"
	"slices"

	"sitelens/internal/page"
)

// Technology is one detection.
type Technology struct {
	Slug        string     `json:"slug"`
	Name        string     `json:"name"`
	Description string     `json:"description"`
	Confidence  int        `json:"confidence"` // 1 to 100
	Version     *string    `json:"version"`
	Icon        string     `json:"icon"`
	Website     string     `json:"website"`
	CPE         *string    `json:"cpe"`
	Categories  []Category `json:"categories"`
	RootPath    bool       `json:"rootPath"` // found on the site's front page
	// Evidence is the strongest sign, such as "header server: nginx" or "implied by WordPress".
	Evidence string `json:"evidence"`
}

// Category is a kind of technology.
type Category struct {
	ID   int    `json:"id"`
	Slug string `json:"slug"`
	Name string `json:"name"`
}

// Input is what is known of a site. Every field may be empty.
type Input struct {
	Page      *page.Page
	Responses []Response // each redirect, then the page's own
	DNS       Records
	Rendered  Rendered
}

// Response is one HTTP response on the way to a page.
type Response struct {
	URL    *url.URL
	Header http.Header
}

// Records holds DNS records by type, such as "MX", "NS" and "TXT".
type Records map[string][]string

// Rendered is what a browser saw beyond the markup.
type Rendered struct {
	// Globals holds those of Detector.Globals that are defined, each with its
	// value if that is a string or a number, and else with "".
	Globals    map[string]string
	ScriptURLs []string
	Cookies    map[string]string
}

// Detector is a compiled fingerprint set. It is safe for concurrent use.
type Detector struct {
	version string
	techs   []tech

	// Rules that search a text.
	markup, scriptURL, script, style, text, pageURL ruleSet
	// Rules that test a named value.
	header, cookie, meta, global, dns map[string][]*rule

	// Rules that test elements. So that the markup is searched once, they share its index, where dom[i] has the id ^i.
	dom []domRule
}

// Version identifies the fingerprints and the matcher, for cache keys.
func (d *Detector) Version() string { return d.version }

// Count returns how many technologies the set describes, and how many of them
// have a working rule that needs no browser. Those that are only ever implied are not among the second.
func (d *Detector) Count() (all, withoutBrowser int) {
	for _, t := range d.techs {
		if t.static {
			withoutBrowser++
		}
	}
	return len(d.techs), withoutBrowser
}

// Globals returns the JavaScript property paths, such as "jQuery.fn.jquery",
// that a browser should read for Rendered.Globals. They are data: walk them, never evaluate them.
func (d *Detector) Globals() []string { return slices.Sorted(maps.Keys(d.global)) }

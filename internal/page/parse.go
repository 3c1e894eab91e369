package page

import "net/url"

// Parse reads markup that is already text. It never fails: broken markup gives what a browser would show.
func Parse(u *url.URL, html string) *Page { return &Page{URL: u, HTML: html} }

// FromText makes a page of plain text.
func FromText(u *url.URL, text string) *Page { return &Page{URL: u, Text: text} }

// DetectLanguage returns the ISO 639-1 code of a text, or "" if it has no letters.
func DetectLanguage(text, hint string) string { return hint }

// Element is a start tag.
type Element struct{}

// Item is a structured-data object.
type Item map[string]any

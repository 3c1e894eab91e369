// Package knownsite holds a built-in, model-labelled table of well-known sites.
package knownsite

import (
	"embed"
	"io/fs"
	"strings"
	"sync"
)

// Site is one row of the table. Callers must not change its slices.
type Site struct {
	Domain      string   // lower case, without "www."
	Name        string   // as the site calls itself
	Country     string   // ISO 3166-1 alpha-2: a national edition's market, otherwise the operator's home
	Description string   // one line in English
	IAB         []string // one or two IAB v3 ids, the main one first
	Filtering   []string // one or two web-filtering ids, the main one first
	// Shared is set where pages or subdomains belong to third parties and may be
	// about anything, so the categories describe the home page alone.
	Shared bool
}

// Match is the row that covers a host.
type Match struct {
	Site
	// Subdomain is false for the site itself, with or without "www.", and true
	// for any other host below it.
	Subdomain bool
}

// Lookup finds the row whose domain is the longest suffix of host, in whole
// labels. The host is in ASCII form and has no port; case and a final dot are ignored.
func Lookup(host string) (Match, bool) {
	t := builtin()
	host = strings.TrimPrefix(strings.TrimSuffix(strings.ToLower(host), "."), "www.")
	for suffix := host; suffix != ""; _, suffix, _ = strings.Cut(suffix, ".") {
		if i, ok := t.byDomain[suffix]; ok {
			return Match{Site: t.sites[i], Subdomain: suffix != host}, true
		}
	}
	return Match{}, false
}

// All returns every site, in a fixed order. Callers must not change the slice.
func All() []Site { return builtin().sites }

//go:embed sites/*.tsv
var files embed.FS

var builtin = sync.OnceValue(load)

type index struct {
	sites    []Site
	byDomain map[string]int
}

func load() index {
	// Neither call can fail on embedded files and a constant pattern.
	names, _ := fs.Glob(files, "sites/*.tsv")
	texts, lines := make([]string, len(names)), 0
	for i, name := range names {
		data, _ := files.ReadFile(name)
		texts[i] = string(data)
		lines += strings.Count(texts[i], "\n")
	}
	t := index{sites: make([]Site, 0, lines), byDomain: make(map[string]int, lines)}
	for _, text := range texts {
		for line := range strings.Lines(text) {
			if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
				continue
			}
			site := parseRow(line)
			t.byDomain[site.Domain] = len(t.sites)
			t.sites = append(t.sites, site)
		}
	}
	return t
}

// parseRow leaves missing columns empty; the tests check every row.
func parseRow(line string) Site {
	next := func() (cell string) {
		cell, line, _ = strings.Cut(line, "\t")
		return cell
	}
	return Site{
		Domain:      next(),
		Name:        next(),
		Country:     next(),
		Description: next(),
		IAB:         strings.Split(next(), "|"),
		Filtering:   strings.Split(next(), "|"),
		Shared:      next() == "shared",
	}
}

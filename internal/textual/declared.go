package textual

import (
	"slices"
	"strings"
	"unicode/utf8"

	"sitelens/internal/knownsite"
	"sitelens/internal/weburl"
)

const mostDeclared = 24

// declaration is a name whose type the page's markup or address gives.
type declaration struct {
	name string
	kind EntityType // Company stands for any organization
	own  bool       // the site's name
}

// declarations lists the names in the page's structured data, and those of the site itself.
func (d *document) declarations() []declaration {
	var found []declaration
	add := func(name string, kind EntityType, own bool) {
		name = strings.Trim(name, " .®™")
		if i := slices.IndexFunc(found, func(other declaration) bool { return own && strings.Contains(squash(name), squash(other.name)) }); i >= 0 {
			// "Acme Forums" is Acme again, but "Acme University" is the better name.
			if slices.ContainsFunc(strings.Fields(strings.ToLower(name)), func(text string) bool { return d.labels[text] == "institution" }) {
				found[i].name = name
			}
			if len(d.find(found[i].name)) > 0 {
				return
			}
		}
		isNew := !slices.ContainsFunc(found, func(other declaration) bool { return strings.EqualFold(other.name, name) })
		if isNew && len(name) > 1 && len(name) <= longestName && len(found) < mostDeclared && !strings.ContainsAny(name, "|,:–—") {
			found = append(found, declaration{name, kind, own})
		}
	}
	if d.page.URL != nil {
		if site, ok := knownsite.Lookup(d.page.URL.Hostname()); ok {
			add(site.Name, Company, true)
		}
	}
	for _, name := range d.siteNames() {
		add(name, Brand, true)
	}
	for _, schema := range []struct {
		kind  EntityType
		types []string
	}{
		{Company, []string{"Organization", "Corporation", "LocalBusiness", "NewsMediaOrganization", "OnlineStore", "Store", "Restaurant", "Hotel"}},
		{Organization, []string{"NGO", "GovernmentOrganization", "EducationalOrganization", "CollegeOrUniversity", "SportsTeam"}},
		{Brand, []string{"Brand"}},
		{Product, []string{"Product", "ProductGroup", "SoftwareApplication", "WebApplication", "MobileApplication", "VideoGame"}},
		{Event, []string{"Event", "MusicEvent", "SportsEvent", "BusinessEvent", "Festival"}},
		{Person, []string{"Person"}},
	} {
		for _, item := range d.page.FindItems(schema.types...) {
			name := item.String("name")
			if schema.kind == Person && (!strings.Contains(name, " ") || shapeOf(name) == lower && name[0] < utf8.RuneSelf) { // a user name
				continue
			}
			if i := slices.IndexFunc(found, func(other declaration) bool { return other.name == name }); i >= 0 && found[i].own && found[i].kind == Brand {
				found[i].kind = schema.kind
			}
			add(name, schema.kind, false)
		}
	}
	return found
}

func squash(name string) string { return strings.ReplaceAll(strings.ToLower(name), " ", "") }

// siteNames returns the words of the title that spell the host name, and the name that the site declares.
func (d *document) siteNames() []string {
	if d.page.URL == nil {
		return nil
	}
	host := strings.ToLower(d.page.URL.Hostname())
	var names []string
	label, _, _ := strings.Cut(strings.ReplaceAll(weburl.Registrable(host), "-", ""), ".")
	for _, s := range d.sentences {
		if !s.lead {
			break
		}
		if s.role == title && d.introduces(s) {
			names = append(names, s.text)
		}
		for from := range s.words {
			spelt := ""
			for to, w := range s.words[from:min(from+5, len(s.words))] {
				if w.shape == sign {
					continue
				}
				spelt += w.text
				m := mention{sentence: s, from: from, to: from + to + 1}
				whole := s.role == title && m.to-m.from == len(s.words)
				if spelt == label && s.words[from].shape != sign && (whole || w.hasCapital() && s.words[from].hasCapital() && (to > 0 || !m.isOrdinary())) {
					names = append(names, m.name())
				}
			}
		}
	}
	if name := d.page.SiteName; len(strings.Fields(name)) <= 4 && !strings.Contains(name, " - ") {
		names = append(names, name)
	}
	return names
}

// introduces reports whether a home page has a sentence that opens with a part of its title and "is".
func (d *document) introduces(part *sentence) bool {
	if len(d.page.URL.Path) > 1 || len(part.words) > 4 || part.count(lower) > 1 || (mention{sentence: part, to: len(part.words)}).isOrdinary() {
		return false
	}
	return slices.ContainsFunc(d.sentences, func(s *sentence) bool { return strings.HasPrefix(s.text, part.text+" is ") })
}

// find returns the uses of a name, as it is written there or in capitals.
func (d *document) find(name string) []mention {
	var found []mention
	shouted := strings.ToUpper(name)
	for _, s := range d.sentences {
		start, size := strings.Index(s.text, name), len(name)
		if start < 0 {
			start, size = strings.Index(s.text, shouted), len(shouted)
		}
		if start < 0 {
			continue
		}
		from := slices.IndexFunc(s.words, func(w word) bool { return w.start == start })
		last := slices.IndexFunc(s.words, func(w word) bool { return w.end == start+size })
		if from >= 0 && last >= from {
			found = append(found, mention{sentence: s, from: from, to: last + 1, confidence: 1})
		}
	}
	return found
}

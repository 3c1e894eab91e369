package techdetect

import (
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"strings"
	"unicode"
)

// Category ids that the matcher or providers.json relies on.
const (
	categoryCMS              = 1
	categoryForums           = 2
	categoryEcommerce        = 6
	categoryBlogs            = 11
	categoryLanguages        = 27
	categoryDatabases        = 34
	categoryWordPressThemes  = 80
	categoryWordPressPlugins = 87
	categoryDNS              = 1001 // ours: webappanalyzer has none
)

type tech struct {
	record           Technology
	implies          []implication
	requires         []int32 // any one of them
	requiresCategory []int
	excludes         []int32
	static           bool // some rule can find it without a browser
	platform         bool // it is, or implies, something that runs on the site's own server
}

type implication struct {
	tech       int32
	confidence int
	version    string
}

type rule struct {
	*pattern
	tech int32
}

// A ruleSet holds the rules for one kind of text, indexed by their literals.
type ruleSet struct {
	rules []*rule
	index literalIndex
}

// A domRule tests the elements that match a selector.
type domRule struct {
	*rule
	selector  selector
	source    string
	attribute string // what the pattern is tried on: an attribute's name, textContent or nothing
}

const textContent = "#text"

func compile(prints map[string]*fingerprint, categories map[int]string, checksum uint32) *Detector {
	categories[categoryDNS] = "DNS"
	names := slices.Sorted(maps.Keys(prints))
	d := &Detector{
		version: fmt.Sprintf("%d-%08x", matcherVersion, crc32.Update(checksum, crc32.IEEETable, slices.Concat(providers, corrections))),
		techs:   make([]tech, len(names)),
		header:  map[string][]*rule{}, cookie: map[string][]*rule{}, meta: map[string][]*rule{}, global: map[string][]*rule{}, dns: map[string][]*rule{},
	}
	for i, name := range names {
		f := prints[name]
		d.techs[i] = newTech(name, f, names, categories)
		d.addRules(int32(i), f)
	}
	d.markPlatforms()
	return d
}

func newTech(name string, f *fingerprint, names []string, categories map[int]string) tech {
	t := tech{
		record:           Technology{Slug: slug(name), Name: name, Description: f.Description, Icon: f.Icon, Website: f.Website, Categories: []Category{}},
		requiresCategory: f.RequiresCategory,
	}
	if t.record.Icon == "" {
		t.record.Icon = "default.svg"
	}
	if cpe := f.CPE; cpe != "" {
		t.record.CPE = &cpe
	}
	for _, id := range f.Cats {
		if name, ok := categories[id]; ok {
			t.record.Categories = append(t.record.Categories, Category{id, slug(name), name})
		}
	}
	links := func(sources []string) (all []implication) {
		for _, source := range sources {
			name, confidence, version := splitTags(source)
			if id, ok := slices.BinarySearch(names, name); ok {
				all = append(all, implication{int32(id), confidence, version})
			}
		}
		return all
	}
	t.implies = links(f.Implies)
	for _, l := range links(f.Requires) {
		t.requires = append(t.requires, l.tech)
	}
	for _, l := range links(f.Excludes) {
		t.excludes = append(t.excludes, l.tech)
	}
	return t
}

func slug(name string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), "-")
}

func (t *tech) isIn(categories ...int) bool {
	return slices.ContainsFunc(t.record.Categories, func(c Category) bool { return slices.Contains(categories, c.ID) })
}

func (d *Detector) markPlatforms() {
	for changed := true; changed; {
		changed = false
		for i := range d.techs {
			t := &d.techs[i]
			if !t.platform && (t.isIn(categoryCMS, categoryForums, categoryEcommerce, categoryBlogs, categoryLanguages, categoryDatabases,
				categoryWordPressThemes, categoryWordPressPlugins) ||
				slices.ContainsFunc(t.implies, func(l implication) bool { return d.techs[l.tech].platform })) {
				t.platform, changed = true, true
			}
		}
	}
}

// newRule returns nil for a pattern that cannot be run.
func (d *Detector) newRule(id int32, source string, static bool) *rule {
	p, ok := parsePattern(source)
	if !ok {
		return nil
	}
	d.techs[id].static = d.techs[id].static || static && p.confidence > 0
	return &rule{p, id}
}

func (d *Detector) addRules(id int32, f *fingerprint) {
	search := func(set *ruleSet, sources []string) {
		for _, source := range sources {
			if source == "" {
				continue
			}
			if r := d.newRule(id, source, true); r != nil {
				set.index.add(int32(len(set.rules)), r.literals())
				set.rules = append(set.rules, r)
			}
		}
	}
	search(&d.markup, f.HTML)
	search(&d.scriptURL, f.ScriptSrc)
	search(&d.script, f.Scripts)
	search(&d.style, f.CSS)
	search(&d.text, f.Text)
	search(&d.pageURL, f.URL)

	named := func(rules map[string][]*rule, sources map[string]list[string], key func(string) string, static bool) {
		for name, patterns := range sources {
			if len(patterns) == 0 {
				patterns = list[string]{""} // its presence is enough
			}
			for _, source := range patterns {
				if r := d.newRule(id, source, static); r != nil {
					rules[key(name)] = append(rules[key(name)], r)
				}
			}
		}
	}
	named(d.header, f.Headers, strings.ToLower, true)
	named(d.cookie, f.Cookies, strings.ToLower, true)
	named(d.meta, f.Meta, strings.ToLower, true)
	named(d.global, f.JS, strings.TrimSpace, false)
	for kind, patterns := range f.DNS {
		named(d.dns, map[string]list[string]{kind: patterns}, strings.ToUpper, slices.Contains(recordTypes(), strings.ToUpper(kind)))
	}
	for _, source := range slices.Sorted(maps.Keys(f.DOM)) {
		d.addDOMRules(id, source, f.DOM[source])
	}
}

// recordTypes returns the kinds of DNS record that are looked up, and so count as detectable.
func recordTypes() []string { return []string{"MX", "NS", "TXT"} }

func (d *Detector) addDOMRules(id int32, source string, c domCondition) {
	css, tags, _ := strings.Cut(source, `\;`)
	selectors, ok := parseSelectors(css)
	if !ok {
		return
	}
	tests := map[string]string{}
	maps.Copy(tests, c.Attributes)
	if c.Text != nil {
		tests[textContent] = *c.Text
	}
	if c.Exists != nil {
		tests[""] = *c.Exists + `\;` + tags
	} else if len(tests) == 0 && c.Properties == nil {
		tests[""] = `\;` + tags
	}
	for _, attribute := range slices.Sorted(maps.Keys(tests)) {
		r := d.newRule(id, tests[attribute], true)
		if r == nil {
			continue
		}
		for _, s := range selectors {
			needs := slices.Concat(s.needs(), s.attributeNames(), r.needs)
			if len(r.needs) == 0 && attribute != "" && attribute != textContent {
				needs = append(needs, need{lower(attribute)})
			}
			d.markup.index.add(^int32(len(d.dom)), rank(append(needs, nil))[0])
			d.dom = append(d.dom, domRule{r, s, css, lower(attribute)})
		}
	}
}

package techdetect

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"

	"sitelens/internal/page"
)

// Bounds that keep the time on a hostile page near that of reading it.
const (
	maxScriptURLs   = 500
	maxNamedValues  = 1000
	maxElementTests = 200  // elements whose text or attribute one rule examines
	maxLabelMarkup  = 2000 // bytes inside an element whose text is examined
)

// A detection gathers the evidence of one Detect call.
type detection struct {
	*Detector
	site  site
	signs map[*rule]sign // the best of each rule
}

// Detect returns the technologies found, the surest first and then by name.
func (d *Detector) Detect(in Input) []Technology {
	r := detection{Detector: d, site: siteOf(in), signs: map[*rule]sign{}}
	for _, response := range in.Responses {
		r.readResponse(response)
	}
	for _, kind := range slices.Sorted(maps.Keys(in.DNS)) {
		for _, record := range in.DNS[kind] {
			r.testNamed(d.dns[kind], kind+" record", strings.TrimSuffix(record, "."), false)
		}
	}
	if in.Page != nil && in.Page.HTML != "" {
		r.readPage(in.Page)
	}
	for name, value := range in.Rendered.Globals {
		r.testNamed(d.global[name], "JavaScript "+name, value, false)
	}
	for name, value := range in.Rendered.Cookies {
		r.readCookie(name, value)
	}
	r.readScriptURLs(in.Rendered.ScriptURLs, "script")
	return r.conclude(in.Page != nil && in.Page.URL != nil && strings.Trim(in.Page.URL.Path, "/") == "")
}

func (r *detection) readResponse(response Response) {
	if response.URL != nil {
		r.search(&r.pageURL, "address", lower(response.URL.Scheme+"://"+response.URL.Host+response.URL.Path), nil)
	}
	for _, name := range slices.Sorted(maps.Keys(response.Header)) {
		key := lower(name)
		// A policy lists what the page may load, not what it does.
		weak := strings.HasPrefix(key, "content-security-policy")
		for _, value := range response.Header[name] {
			r.testNamed(r.header[key], "header "+key, value, weak)
			if key != "set-cookie" {
				continue
			}
			if cookie, err := http.ParseSetCookie(value); err == nil {
				r.readCookie(cookie.Name, cookie.Value)
			}
		}
	}
}

// readCookie keeps the value out of the evidence: it may be a session's secret.
func (r *detection) readCookie(name, value string) {
	name = lower(name)
	for _, key := range []string{name, name[:strings.LastIndexByte(name, '_')+1] + "*"} {
		for _, rule := range r.cookie[key] {
			if m, ok := rule.first(lower(value)); ok {
				r.note(rule, sign{version: m.version, source: "cookie", excerpt: name})
			}
		}
	}
}

func (r *detection) testNamed(rules []*rule, source, value string, weak bool) {
	if len(rules) == 0 {
		return
	}
	value = lower(value)
	for _, rule := range rules {
		if m, ok := rule.first(value); ok {
			r.note(rule, sign{version: m.version, source: source, excerpt: value[m.start:m.end], weak: weak})
		}
	}
}

// search tries a set on a lower-case text. If accept is not nil, it has the last word on each match.
func (r *detection) search(set *ruleSet, source, text string, accept func(text string, m match) bool) {
	for _, h := range set.index.hits(text) {
		r.try(set.rules[h.id], h, source, text, accept)
	}
}

func (r *detection) try(rule *rule, h hit, source, text string, accept func(text string, m match) bool) {
	for m := range rule.matches(text, h) {
		if accept != nil && !accept(text, m) {
			continue
		}
		s := sign{version: m.version, source: source, excerpt: text[m.start:m.end]}
		if address, at := addressAround(text, m.anchor); address != "" {
			s.excerpt, s.weak = address, r.techs[rule.tech].platform && r.site.isBorrowed(address, at)
		}
		if r.note(rule, s); !s.weak {
			return
		}
	}
}

func (r *detection) readPage(p *page.Page) {
	for _, m := range p.Meta[:min(len(p.Meta), maxNamedValues)] {
		r.testNamed(r.meta[m.Name], "meta "+m.Name, m.Content, false)
	}
	if len(r.text.rules) > 0 {
		r.search(&r.text, "text", lower(p.Text+"\n"+p.Rest), nil)
	}
	r.readScripts(p.Scripts)

	markup, byName := lower(p.HTML), elementsByName(p)
	tested := map[int32]bool{}
	for _, h := range r.markup.index.hits(markup) {
		if h.id >= 0 {
			r.try(r.markup.rules[h.id], h, "markup", markup, nil)
		} else if rule := &r.dom[^h.id]; !tested[h.id] {
			tested[h.id] = true
			r.testElements(rule, byName[cmp.Or(rule.selector[len(rule.selector)-1].name, "*")])
		}
	}
	if len(r.style.rules) > 0 {
		var styles []string
		for _, e := range byName["style"] {
			styles = append(styles, e.Inner)
		}
		r.search(&r.style, "style", lower(styles...), nil)
	}
}

// elementsByName also files each element that has an attribute under "*".
func elementsByName(p *page.Page) map[string][]*page.Element {
	elements := p.Elements()
	byName, attributed := map[string][]*page.Element{}, make([]*page.Element, 0, len(elements))
	for i := range elements {
		e := &elements[i]
		byName[e.Name] = append(byName[e.Name], e)
		if len(e.Attributes) > 0 {
			attributed = append(attributed, e)
		}
	}
	byName["*"] = attributed
	return byName
}

func (r *detection) testElements(rule *domRule, elements []*page.Element) {
	tests := 0
	for _, e := range elements {
		if !rule.selector.matches(e) {
			continue
		}
		subject, ok := rule.subject(e)
		if !ok {
			continue
		}
		if s, ok := r.examine(rule, e, lower(subject)); ok {
			if r.note(rule.rule, s); !s.weak {
				return
			}
		}
		if tests++; tests == maxElementTests {
			return
		}
	}
}

func (r *detection) examine(rule *domRule, e *page.Element, subject string) (sign, bool) {
	m, ok := rule.first(subject)
	if !ok || !startsWord(subject, m) {
		return sign{}, false
	}
	s := sign{version: m.version, source: "element " + e.Name, excerpt: cmp.Or(subject[m.start:m.end], rule.source)}
	if address, at := rule.addressIn(e); at >= 0 {
		borrowed := r.site.isBorrowed(address, at)
		if borrowed && e.Name == "a" {
			return sign{}, false // a link to another site loads nothing from it
		}
		s.excerpt, s.weak = address, borrowed && r.techs[rule.tech].platform
	}
	// A hint to connect early often outlives the service that it was for.
	if rel, _ := e.Attr("rel"); strings.Contains(rel, "dns-prefetch") || strings.Contains(rel, "preconnect") {
		s.weak = true
	}
	return s, true
}

// subject returns the part of e that the rule's pattern is tried on.
func (rule *domRule) subject(e *page.Element) (string, bool) {
	switch {
	case rule.attribute == "":
		return "", true
	case rule.attribute != textContent:
		value, ok := e.Attr(rule.attribute)
		return value, ok && (len(rule.needs) == 0 || len(value) >= shortest(rule.needs[0]))
	case e.Name == "script" || e.Name == "style":
		return e.Inner, true
	case len(e.Inner) > maxLabelMarkup:
		return "", false
	}
	return e.Text(), true
}

// addressIn returns e's address and where in it the rule's literal stands, or -1 if the rule rests on something else.
func (rule *domRule) addressIn(e *page.Element) (string, int) {
	href, _ := e.Attr("href")
	src, _ := e.Attr("src")
	address, at := lower(cmp.Or(href, src)), -1
	for _, n := range slices.Concat(rule.selector.needs(), rule.needs) {
		for _, literal := range n {
			if i := strings.Index(address, literal); i >= 0 && len(literal) >= gramLength && (at < 0 || i < at) {
				at = i
			}
		}
	}
	return address, at
}

package techdetect

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"sitelens/internal/page"
)

// maxAncestors bounds how far a descendant combinator looks up.
const maxAncestors = 32

// A selector is a chain of compounds, the subject last. It covers the CSS that
// fingerprints use: names, ids, classes, attribute tests and the " ", ">" and "+" combinators.
type selector []compound

type compound struct {
	combinator byte // how it stands to the compound before it
	name       string
	tests      []attributeTest
}

type attributeTest struct {
	name     string
	operator string // "" for presence, else "=", "*=", "^=", "$=", "~=" or "|="
	value    string
	anyCase  bool
}

var selectorToken = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:([.#]?)((?:[\w-]|\\.)+|\*)` +
		`|\[\s*((?:[\w:.-]|\\.)+)\s*(?:([*^$~|]?=)\s*(?:'([^']*)'|"([^"]*)"|([^\]\s]+))\s*(i?))?\s*\]` +
		`|\s*([>+,])\s*|\s+)`)
})

// parseSelectors reads a comma-separated list. It reports false for CSS beyond that of selector.
func parseSelectors(source string) ([]selector, bool) {
	list := []selector{{{}}}
	for source = strings.TrimSpace(source); source != ""; {
		m := selectorToken().FindStringSubmatch(source)
		if m == nil {
			return nil, false
		}
		source = source[len(m[0]):]
		s := &list[len(list)-1]
		c := &(*s)[len(*s)-1]
		switch word := strings.ReplaceAll(m[2], `\`, ""); {
		case m[1] == ".":
			c.tests = append(c.tests, attributeTest{name: "class", operator: "~=", value: word})
		case m[1] == "#":
			c.tests = append(c.tests, attributeTest{name: "id", operator: "=", value: word})
		case word != "":
			c.name = lower(word)
		case m[3] != "":
			c.tests = append(c.tests, attributeTest{lower(strings.ReplaceAll(m[3], `\`, "")), m[4], m[5] + m[6] + m[7], m[8] != ""})
		case m[9] == ",":
			list = append(list, selector{{}})
		default:
			*s = append(*s, compound{combinator: (m[9] + " ")[0]})
		}
	}
	for _, s := range list {
		if slices.ContainsFunc(s, func(c compound) bool { return c.name == "" && c.tests == nil }) {
			return nil, false
		}
	}
	return list, true
}

// needs returns strings that the markup holds wherever the selector matches.
func (s selector) needs() []need {
	var needs []need
	for _, c := range s {
		if c.name != "" && c.name != "*" {
			needs = append(needs, need{"<" + c.name})
		}
		for _, t := range c.tests {
			// Markup may spell "&" as an entity.
			value, _, _ := strings.Cut(lower(t.value), "&")
			if len(value) < gramLength {
				value = t.name
			}
			needs = append(needs, need{value})
		}
	}
	return needs
}

// attributeNames are needs too, and the telling ones in [data-paypal='true'].
func (s selector) attributeNames() (needs []need) {
	for _, c := range s {
		for _, t := range c.tests {
			needs = append(needs, need{t.name})
		}
	}
	return needs
}

func (s selector) matches(e *page.Element) bool {
	c := &s[len(s)-1]
	if e == nil || c.name != "" && c.name != e.Name && c.name != "*" {
		return false
	}
	for i := range c.tests {
		if !c.tests[i].passes(e) {
			return false
		}
	}
	switch before := s[:len(s)-1]; c.combinator {
	case '>':
		return before.matches(e.Parent)
	case '+':
		return before.matches(e.Previous)
	case ' ':
		for up, n := e.Parent, 0; up != nil && n < maxAncestors; up, n = up.Parent, n+1 {
			if before.matches(up) {
				return true
			}
		}
		return false
	}
	return true
}

func (t *attributeTest) passes(e *page.Element) bool {
	have, ok := e.Attr(t.name)
	want := t.value
	if t.anyCase {
		have, want = lower(have), lower(want)
	}
	if !ok || !strings.Contains(have, want) {
		return false
	}
	switch t.operator {
	case "=":
		return have == want
	case "^=":
		return strings.HasPrefix(have, want)
	case "$=":
		return strings.HasSuffix(have, want)
	case "~=":
		return slices.Contains(strings.Fields(have), want)
	case "|=":
		return have == want || strings.HasPrefix(have, want+"-")
	}
	return true
}

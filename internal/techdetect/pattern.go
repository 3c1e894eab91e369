package techdetect

import (
	"iter"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"sync"
)

const (
	fullConfidence = 100
	reach          = 400 // bytes either side of a literal in which its pattern is tried
	maxTries       = 24  // runs of one expression on one text, which bounds the time on any page
	maxVersion     = 20  // bytes; anything longer is a hash or a time stamp
)

// A pattern is a regular expression with the tags that may follow it, as in `nginx/([\d.]+)\;version:\1`.
// It is tried on lower-case text.
type pattern struct {
	needs      []need // the most selective first
	confidence int
	version    string

	// Few patterns are ever tried, so each is compiled when first needed.
	regexp func() *regexp.Regexp
	unless *regexp.Regexp // what a negative look-ahead ruled out
}

// splitTags parts a rule from its confidence and version tags.
func splitTags(source string) (body string, confidence int, version string) {
	body, tags, _ := strings.Cut(source, `\;`)
	confidence = fullConfidence
	for tag := range strings.SplitSeq(tags, `\;`) {
		switch key, value, _ := strings.Cut(tag, ":"); key {
		case "confidence":
			if n, err := strconv.Atoi(value); err == nil {
				confidence = max(n, 0)
			}
		case "version":
			version = value
		}
	}
	return body, confidence, version
}

// parsePattern reports false for an expression that Go cannot run.
func parsePattern(source string) (*pattern, bool) {
	p := new(pattern)
	var expression string
	expression, p.confidence, p.version = splitTags(source)
	expression, unless := cutLookaround(expression)
	if unless != "" {
		var err error
		if p.unless, err = regexp.Compile("(?i)" + unless); err != nil {
			return nil, false
		}
	}
	tree, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return nil, false
	}
	needs, _ := needsOf(tree)
	p.needs = rank(slices.DeleteFunc(needs, func(n need) bool { return shortest(n) == 0 }))
	p.regexp = sync.OnceValue(func() *regexp.Regexp {
		re, _ := regexp.Compile("(?i)" + expression) // nil if folding case makes it too large
		return re
	})
	return p, true
}

// cutLookaround takes out a negative look-ahead or look-behind, which Go lacks.
// The caller refuses texts that match it anywhere, which errs towards silence.
func cutLookaround(expression string) (rest, unless string) {
	for _, opener := range []string{"(?!", "(?<!"} {
		before, after, found := strings.Cut(expression, opener)
		for i, depth := 0, 1; found && i < len(after); i++ {
			switch after[i] {
			case '\\':
				i++
			case '(':
				depth++
			case ')':
				if depth--; depth == 0 {
					return before + after[i+1:], after[:i]
				}
			}
		}
	}
	return expression, ""
}

// literals returns the strings under which the pattern is indexed.
func (p *pattern) literals() need {
	if len(p.needs) == 0 {
		return nil
	}
	return p.needs[0]
}

// A match is one place where a pattern holds.
type match struct {
	start, end int // offsets in the text
	anchor     int // offset of the pattern's telling literal
	version    string
}

// matches tries the pattern around each occurrence of a hit's literal.
// Without a literal it tries the start of the text.
func (p *pattern) matches(text string, h hit) iter.Seq[match] {
	literal := h.literal
	return func(yield func(match) bool) {
		if literal == "" {
			head := text[:min(len(text), 8*reach)]
			if !meets(head, p.needs) {
				return
			}
			if m, ok := p.matchIn(head, 0, len(head)); ok {
				m.anchor = m.start
				yield(m)
			}
			return
		}
		for tries, next := 0, h.first; tries < maxTries && next <= h.last; {
			n := strings.Index(text[next:h.last+len(literal)], literal)
			if n < 0 {
				return
			}
			at := next + n
			start, end := max(0, at-reach), min(len(text), at+len(literal)+reach)
			if next = at + reach/2; !meets(text[start:end], p.needs[1:]) {
				continue
			}
			tries++
			for ; start < end && tries <= maxTries; tries++ {
				m, ok := p.matchIn(text, start, end)
				if !ok {
					break
				}
				m.anchor = m.start + max(0, strings.Index(text[m.start:m.end], literal))
				if !yield(m) {
					return
				}
				if start = max(m.end, start+1); !strings.Contains(text[min(start, end):end], literal) {
					break
				}
			}
		}
	}
}

// first returns a match in a text that no index has searched.
func (p *pattern) first(text string) (match, bool) {
	literals := p.literals()
	if literals == nil {
		literals = need{""}
	}
	for _, literal := range literals {
		for m := range p.matches(text, hit{literal: literal, last: len(text) - len(literal)}) {
			return m, true
		}
	}
	return match{}, false
}

func meets(text string, needs []need) bool {
	for _, n := range needs {
		if !slices.ContainsFunc(n, func(literal string) bool { return strings.Contains(text, literal) }) {
			return false
		}
	}
	return true
}

func (p *pattern) matchIn(text string, start, end int) (match, bool) {
	re, window := p.regexp(), text[start:end]
	if re == nil {
		return match{}, false
	}
	groups := re.FindStringSubmatchIndex(window)
	if groups == nil || p.unless != nil && p.unless.MatchString(window) {
		return match{}, false
	}
	return match{start: start + groups[0], end: start + groups[1], version: expandVersion(p.version, window, groups)}, true
}

// expandVersion fills a template such as `\1` or `\1?pro:free` from a match.
func expandVersion(template, text string, groups []int) string {
	group := func(digit byte) string {
		if i := 2 * int(digit-'0'); i < len(groups) && groups[i] >= 0 {
			return text[groups[i]:groups[i+1]]
		}
		return ""
	}
	if len(template) > 2 && template[0] == '\\' && template[2] == '?' {
		yes, no, _ := strings.Cut(template[3:], ":")
		if group(template[1]) == "" {
			yes = no
		}
		template = yes
	}
	var version strings.Builder
	for i := 0; i < len(template); i++ {
		if template[i] == '\\' && i+1 < len(template) {
			i++
			version.WriteString(group(template[i]))
		} else {
			version.WriteByte(template[i])
		}
	}
	v := strings.Trim(version.String(), " .-_")
	if major, _, _ := strings.Cut(v, "."); v == "0" || len(v) > maxVersion || len(major) > len("20240131") && strings.Trim(major, "0123456789abcdef") == "" {
		return ""
	}
	return v
}

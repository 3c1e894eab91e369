package page

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

type tokenKind uint8

const (
	textToken tokenKind = iota
	startToken
	endToken
)

// A scanner splits markup into tokens as the HTML standard does, and tests hold
// it to x/net/html. That tokenizer copies the input and visits every byte; this
// one returns substrings and jumps over scripts, styles and attribute values,
// which are most of a page.
type scanner struct {
	src string
	pos int

	// The current token, valid until the next call to next.
	kind        tokenKind
	start       int    // its offset in src
	text        string // of a text token, or the content of a raw-text element; entities not decoded
	name        string // lower case
	atom        atom.Atom
	traits      traits
	attrs       attributes
	selfClosing bool
}

// Attribute is an attribute of a start tag.
type Attribute struct {
	Name string // lower case
	raw  string
}

// Value returns the attribute's value with entities decoded.
func (a Attribute) Value() string {
	if !strings.Contains(a.raw, "&") {
		return a.raw
	}
	// Only terminated entities count here, so that "?a=1&copy=2" survives.
	var b strings.Builder
	b.Grow(len(a.raw))
	for rest := a.raw; ; {
		before, after, found := strings.Cut(rest, "&")
		b.WriteString(before)
		if !found {
			return b.String()
		}
		n := 0
		for n < len(after) && (isLetter(after[n]) || isDigit(after[n]) || after[n] == '#') {
			n++
		}
		switch {
		case strings.HasPrefix(after, "amp;"):
			b.WriteByte('&')
			rest = after[len("amp;"):]
		case n < len(after) && after[n] == ';':
			b.WriteString(html.UnescapeString(rest[len(before) : len(before)+n+2]))
			rest = after[n+1:]
		default:
			b.WriteByte('&')
			rest = after
		}
	}
}

type attributes []Attribute

func (as attributes) lookup(name string) (string, bool) {
	for _, a := range as {
		if a.Name == name {
			return a.Value(), true
		}
	}
	return "", false
}

// first returns the first non-blank value among the named attributes, trimmed.
func (as attributes) first(names ...string) string {
	for _, name := range names {
		v, _ := as.lookup(name)
		if v = strings.TrimSpace(v); v != "" {
			return v
		}
	}
	return ""
}

func isSpace(c byte) bool {
	return c <= ' ' && (c == ' ' || c == '\n' || c == '\t' || c == '\r' || c == '\f')
}
func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }
func isDigit(c byte) bool  { return c >= '0' && c <= '9' }
func endsName(c byte) bool { return c <= '>' && (c == '>' || c == '/' || isSpace(c)) }

// next moves to the next token, passing over comments and declarations.
func (s *scanner) next() bool {
	for s.pos < len(s.src) {
		s.start = s.pos
		rest := s.src[s.pos:]
		if n := textLength(rest); n > 0 {
			s.kind, s.text = textToken, rest[:n]
			s.pos += n
			return true
		}
		switch {
		case isLetter(rest[1]):
			s.kind = startToken
			return s.tag(s.pos + 1)
		case rest[1] == '/' && len(rest) > 2 && isLetter(rest[2]):
			s.kind = endToken
			return s.tag(s.pos + 2)
		case strings.HasPrefix(rest, "<!--"):
			s.pos += commentLength(rest)
		default:
			_, after, _ := strings.Cut(rest, ">")
			s.pos = len(s.src) - len(after)
		}
	}
	return false
}

// textLength returns the number of bytes before the first "<" that opens markup.
func textLength(s string) int {
	for i := 0; ; i++ {
		n := strings.IndexByte(s[i:], '<')
		if i += n; n < 0 || i+1 == len(s) {
			return len(s)
		}
		if c := s[i+1]; isLetter(c) || c == '/' || c == '!' || c == '?' {
			return i
		}
	}
}

func commentLength(s string) int {
	for i := len("<!--"); ; i++ {
		n := strings.IndexByte(s[i:], '>')
		if n < 0 {
			return len(s)
		}
		i += n
		if strings.HasSuffix(s[:i], "--") || strings.HasSuffix(s[len("<!--"):i], "--!") {
			return i + 1
		}
	}
}

// tag reads the tag whose name begins at offset i. It reports false if the input ends inside it.
func (s *scanner) tag(i int) bool {
	src, from := s.src, i
	for i < len(src) && !endsName(src[i]) {
		i++
	}
	s.name = lowerASCII(src[from:i])
	s.atom = atom.Lookup([]byte(s.name))
	s.traits = traitsOf(s.atom)
	s.attrs, s.text, s.selfClosing = s.attrs[:0], "", false
	for i < len(src) {
		switch c := src[i]; {
		case c == '>':
			s.pos = i + 1
			if s.kind == startToken && s.traits&rawText != 0 {
				s.text = src[s.pos : s.pos+s.rawLength()]
				s.pos += len(s.text)
			}
			return true
		case endsName(c):
			i++
			s.selfClosing = c == '/' && i < len(src) && src[i] == '>'
		default:
			i = s.attribute(i)
		}
	}
	s.pos = len(src)
	return false
}

// attribute reads the attribute at offset i and returns the offset after it.
func (s *scanner) attribute(i int) int {
	src, from := s.src, i
	for i++; i < len(src) && src[i] != '=' && !endsName(src[i]); {
		i++
	}
	a := Attribute{Name: lowerASCII(src[from:i])}
	if i = skipSpace(src, i); i < len(src) && src[i] == '=' {
		i = skipSpace(src, i+1)
		if i < len(src) && (src[i] == '"' || src[i] == '\'') {
			n := strings.IndexByte(src[i+1:], src[i])
			if n < 0 {
				return len(src)
			}
			a.raw = src[i+1 : i+1+n]
			i += n + 2
		} else {
			for from = i; i < len(src) && src[i] != '>' && !isSpace(src[i]); {
				i++
			}
			a.raw = src[from:i]
		}
	}
	s.attrs = append(s.attrs, a)
	return i
}

func skipSpace(s string, i int) int {
	for i < len(s) && isSpace(s[i]) {
		i++
	}
	return i
}

// rawLength returns the length of the content of the raw-text element just opened.
func (s *scanner) rawLength() int {
	// XHTML and inline SVG write <script/>, <style/> and <title/>. A browser
	// reading them as HTML would lose the rest of the page; we keep it.
	if s.selfClosing {
		return 0
	}
	rest := s.src[s.pos:]
	// Inside "<!--" a script may write out another, whose end tag is not its own.
	commented, nested, checked := false, false, 0
	for i := 0; ; i++ {
		n := strings.IndexByte(rest[i:], '<')
		if n < 0 {
			return len(rest)
		}
		i += n
		if commented && strings.Contains(rest[checked:i], "-->") {
			commented, nested = false, false
		}
		checked = i
		switch after := rest[i+1:]; {
		case strings.HasPrefix(after, "/") && hasTagName(after[1:], s.name):
			if !nested {
				return i
			}
			nested = false
		case s.atom == atom.Script && strings.HasPrefix(after, "!--"):
			commented = true
		case commented && hasTagName(after, s.name):
			nested = true
		}
	}
}

func hasTagName(s, name string) bool {
	return len(s) > len(name) && endsName(s[len(name)]) && strings.EqualFold(s[:len(name)], name)
}

// lowerASCII lowers A to Z only, so offsets into the result hold for s too.
func lowerASCII(s string) string {
	for i := range len(s) {
		if s[i]-'A' <= 'Z'-'A' {
			b := []byte(s)
			for ; i < len(b); i++ {
				if b[i]-'A' <= 'Z'-'A' {
					b[i] |= 0x20
				}
			}
			return string(b)
		}
	}
	return s
}

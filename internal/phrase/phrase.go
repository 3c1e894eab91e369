// Package phrase finds listed words and phrases in text, in one pass however long the list.
package phrase

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// keyBytes is the length of the shortest phrase, and of one Chinese or Japanese character.
const keyBytes = 3

// Match is a phrase that was found, with the label it is listed under.
type Match struct{ Label, Phrase string }

type entry struct {
	Match
	stem bool // the word may go on
}

// List is safe for concurrent use.
type List struct {
	byStart map[[keyBytes]byte][]entry
	// starts is a filter for byStart, which spares most words its look-up.
	starts [1 << startBits]bool
}

const startBits = 12

func hashStart(s string) uint32 {
	return (uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16) * 0x9E3779B1 >> (32 - startBits)
}

// Parse reads lines of a label, a tab and comma-separated phrases in lower case.
// A phrase matches whole words, unless it ends in "*". Lines that start with "#"
// are comments. Lists are part of the program, so a phrase under three bytes panics.
func Parse(table string) *List {
	l := &List{byStart: map[[keyBytes]byte][]entry{}}
	for label, phrases := range Rows(table) {
		for text := range strings.SplitSeq(phrases, ", ") {
			text, stem := strings.CutSuffix(text, "*")
			key := [keyBytes]byte([]byte(text))
			l.byStart[key] = append(l.byStart[key], entry{Match{label, text}, stem})
			l.starts[hashStart(text)] = true
		}
	}
	return l
}

// Rows yields what stands before and after the first tab of each line that is no comment.
func Rows(table string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for line := range strings.Lines(table) {
			first, rest, ok := strings.Cut(strings.TrimSpace(line), "\t")
			if ok && first[0] != '#' && !yield(first, rest) {
				return
			}
		}
	}
}

// Matches are distinct, and in the order of the text.
type Matches []Match

// Find returns the listed phrases that occur in any of the texts, in any case.
func (l *List) Find(texts ...string) Matches {
	var found Matches
	for _, text := range texts {
		text = strings.ReplaceAll(strings.ToLower(text), "’", "'")
		inWord := false
		for i, r := range text[:max(0, len(text)-keyBytes+1)] {
			joins := joinsWord(r)
			if (!inWord || !joins) && l.starts[hashStart(text[i:])] {
				found = l.appendAt(found, text[i:])
			}
			inWord = joins
		}
	}
	return found
}

func (l *List) appendAt(found Matches, rest string) Matches {
	for _, e := range l.byStart[[keyBytes]byte{rest[0], rest[1], rest[2]}] {
		after, ok := strings.CutPrefix(rest, e.Phrase)
		if !ok {
			continue
		}
		last, _ := utf8.DecodeLastRuneInString(e.Phrase)
		next, _ := utf8.DecodeRuneInString(after)
		if (e.stem || !joinsWord(last) || !joinsWord(next)) && !slices.Contains(found, e.Match) {
			found = append(found, e.Match)
		}
	}
	return found
}

// Phrases returns those of one label.
func (m Matches) Phrases(label string) []string {
	var phrases []string
	for _, match := range m {
		if match.Label == label {
			phrases = append(phrases, match.Phrase)
		}
	}
	return phrases
}

// Has reports whether a phrase with this label was found.
func (m Matches) Has(label string) bool {
	return slices.ContainsFunc(m, func(match Match) bool { return match.Label == label })
}

// Quote writes the first few phrases for a reader.
func Quote(phrases []string) string {
	return "“" + strings.Join(phrases[:min(len(phrases), 4)], "”, “") + "”"
}

// Words counts the words of a text. In scripts without spaces, two characters count as one.
func Words(text string) int {
	words, characters, inWord := 0, 0, false
	for _, r := range text {
		switch {
		case unspaced(r):
			characters++
			inWord = false
		case unicode.IsSpace(r):
			inWord = false
		case !inWord && joinsWord(r):
			words++
			inWord = true
		}
	}
	return words + characters/2
}

// Clip returns at most the first limit bytes of text, ending on a whole character.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit]
}

func unspaced(r rune) bool { return r >= 0x3040 && r <= 0x9FFF || r >= 0x0E00 && r <= 0x0EFF }

func joinsWord(r rune) bool {
	if r < utf8.RuneSelf {
		return r|0x20 >= 'a' && r|0x20 <= 'z' || r >= '0' && r <= '9'
	}
	return !unspaced(r) && (unicode.IsLetter(r) || unicode.IsMark(r))
}

package encoder

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

type class uint8

const (
	separator class = iota
	spacedLetter
	unspacedLetter // of a script that puts no spaces between words
)

func classify(r rune) class {
	switch {
	case r < utf8.RuneSelf:
		if isASCIILetter(byte(r)) {
			return spacedLetter
		}
		return separator
	case r >= 0x3400 && r <= 0x9FFF && (r < 0x4DC0 || r > 0x4DFF):
		return unspacedLetter
	case r >= 0x0410 && r <= 0x044F: // spares Russian text the search below
		return spacedLetter
	case !unicode.IsLetter(r) && !unicode.IsMark(r) && !unicode.IsDigit(r):
		return separator
	case r >= 0x0E00 && r <= 0x0EFF, r >= 0x1000 && r <= 0x109F, r >= 0x1780 && r <= 0x17FF, r >= 0x3040 && r <= 0x30FF:
		return unspacedLetter
	}
	return spacedLetter
}

func isASCIILetter(b byte) bool { return (b|0x20)-'a' < 26 || b-'0' < 10 }

// word is a run of letters, marks and digits of one class.
type word struct {
	start, end int
	class      class
	ascii      bool
	joined     bool   // only spaces, hyphens, apostrophes or ampersands lie before it
	key        uint64 // set if ascii
}

// nextWord finds the first word at or after from. Its class is separator if there is none.
func nextWord(text string, from int) word {
	w := word{start: from, joined: true, ascii: true, key: fnvOffset}
	for w.start < len(text) {
		r, size := utf8.DecodeRuneInString(text[w.start:])
		if w.class = classify(r); w.class != separator {
			break
		}
		w.joined = w.joined && (r == ' ' || r == '-' || r == '\'' || r == '’' || r == '&' || r == '\u00a0')
		w.start += size
	}
	for w.end = w.start; w.end < len(text) && isASCIILetter(text[w.end]); w.end++ {
		w.key = extendKey(w.key, rune(text[w.end]|0x20)) // digits have that bit already
	}
	for w.end < len(text) {
		r, size := utf8.DecodeRuneInString(text[w.end:])
		if classify(r) != w.class {
			break
		}
		w.ascii = false
		w.end += size
	}
	return w
}

// fold appends the letters under which a word is listed: compatibility-composed, in lower case,
// and without the marks that Hebrew, Arabic and Turkish writers may leave out.
func fold(letters []rune, word string) []rune {
	for _, r := range norm.NFKC.String(word) {
		switch r = unicode.ToLower(r); {
		case r == 'ß':
			letters = append(letters, 's', 's')
		case r == 'ς':
			letters = append(letters, 'σ')
		case r == 0x0307, r == 0x0640, r >= 0x0591 && r <= 0x05C7, r >= 0x064B && r <= 0x065F:
		default:
			letters = append(letters, r)
		}
	}
	return letters
}

// HasWord reports whether text holds a letter of any script.
func HasWord(text string) bool {
	for _, r := range text {
		if unicode.IsLetter(r) {
			return true
		}
	}
	return false
}

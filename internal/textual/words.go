package textual

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"sitelens/internal/encoder"
)

// shape is how a word is written. train/textual/words.py has the same values.
type shape uint8

const (
	sign shape = iota
	number
	lower // scripts without case too
	capitalised
	upper
	mixed // a capital after the start, as in "iPhone"
)

// word is a run of letters and digits, or one sign.
type word struct {
	*term
	start, end int // bytes in its sentence
	shape      shape

	inName        EntityType // of the entity that it is part of, once those are found
	continuesName bool
}

func (w word) hasCapital() bool { return w.shape >= capitalised }

// term is what all uses of a word in a document share, whatever their case.
type term struct {
	text       string  // lower case
	label      string  // in terms.txt
	weight     float32 // 0 for the commonest words to 1 for rare ones
	id         int     // counts a document's terms from 0
	hash, stem uint32  // of the text, and of the text without a plural "s"
	traits     traits
	lowerUses  int
	// vector is of unit length, or zero if the encoder does not know the word. The collector scans no further than the last pointer.
	vector encoder.Vector
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

// isUnspaced reports whether r is of a script that puts no spaces between words.
func isUnspaced(r rune) bool {
	return r >= 0x0E00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar) || r == 'ー'
}

// wordEnd returns the end of the word at start. A dot or ampersand between letters stays inside, as in "AT&T".
func wordEnd(text string, start int) int {
	end := start
	for i, r := range text[start:] {
		switch at := start + i; {
		case isWordRune(r) && !isUnspaced(r):
			end = at + utf8.RuneLen(r)
		case at == start:
			_, size := utf8.DecodeRuneInString(text[at:])
			return at + size
		case at > end || (r != '.' && r != '&'):
			return end
		}
	}
	return end
}

func shapeOf(text string) shape {
	var capitals, small, digits int
	opens := false
	for i, r := range text {
		switch {
		case unicode.IsUpper(r):
			capitals++
			opens = opens || i == 0
		case unicode.IsLetter(r):
			small++
		case unicode.IsDigit(r):
			digits++
		}
	}
	switch {
	case capitals == 0 && small > 0:
		return lower
	case capitals == 0 && digits > 0:
		return number
	case capitals == 0:
		return sign
	case small == 0:
		return upper
	case capitals == 1 && opens:
		return capitalised
	}
	return mixed
}

// splitter cuts sentences into words, and keeps one term for each distinct word.
type splitter struct {
	encoder *encoder.Encoder
	terms   map[string]*term
	labels  map[string]string
	buffer  []encoder.Token
}

func (s *splitter) split(text string) []word {
	s.buffer = s.encoder.Tokens(s.buffer[:0], text)
	tokens := s.buffer
	words := make([]word, 0, len(text)/5+1)
	for start := 0; start < len(text); {
		first, size := utf8.DecodeRuneInString(text[start:])
		if unicode.IsSpace(first) {
			start += size
			continue
		}
		for len(tokens) > 0 && int(tokens[0].Start) < start {
			tokens = tokens[1:]
		}
		end := wordEnd(text, start)
		if isUnspaced(first) && len(tokens) > 0 && int(tokens[0].Start) == start {
			end = max(end, int(tokens[0].End))
		}
		w := word{term: s.term(text, start, end, tokens), start: start, end: end, shape: shapeOf(text[start:end])}
		if w.shape == lower {
			w.lowerUses++
		}
		words, start = append(words, w), end
	}
	return words
}

// term returns the term of text[start:end], whose tokens come first in tokens.
func (s *splitter) term(text string, start, end int, tokens []encoder.Token) *term {
	key := strings.ToLower(text[start:end])
	switch key {
	case "’":
		key = "'"
	case "。", "।":
		key = "."
	case "、", "，", "،":
		key = ","
	}
	if t, ok := s.terms[key]; ok {
		return t
	}
	t := &term{text: key, id: len(s.terms), hash: hashText(key), stem: hashText(strings.TrimSuffix(key, "s")), label: s.labels[key]}
	t.traits = lookUp(t.hash)
	for _, token := range tokens {
		if int(token.End) > end {
			break
		}
		if int(token.Start) >= start { // else a phrase that ends here
			s.encoder.Add(&t.vector, token.Row, token.Weight)
			t.weight = min(t.weight+token.Weight, 1)
		}
	}
	t.vector.Normalize()
	s.terms[key] = t
	return t
}

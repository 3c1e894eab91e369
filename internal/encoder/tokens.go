package encoder

import "unicode/utf8"

const (
	longestPiece = 16 // letters
	longestWord  = 48 // letters; longer runs are identifiers or noise
)

// Token is a known word, a piece of an unknown word, or a two-word phrase. A phrase follows
// its second word and spans both.
type Token struct {
	Row        int32   // words of the same meaning may share one
	Weight     float32 // 0 to 1; low for common words and for small pieces of a word
	Start, End int32   // byte offsets in the text

	foreignRow    int32 // these replace Row and Weight if the text proves not to be English
	foreignWeight float32
}

// tokenizer holds the state of one call of Tokens.
type tokenizer struct {
	*Encoder
	tokens      []Token
	english     int    // words that mark English, less words that mark another language
	phraseKey   uint64 // of the last content word, if a phrase may start with it
	phraseStart int
}

// Tokens appends the tokens of text to dst. It takes time linear in the text.
func (e *Encoder) Tokens(dst []Token, text string) []Token {
	t := tokenizer{Encoder: e, tokens: dst}
	var buffer [longestWord]rune
	letters := buffer[:0]
	for w := nextWord(text, 0); w.class != separator; w = nextWord(text, w.end) {
		if !w.ascii {
			letters, w.key = fold(letters[:0], text[w.start:w.end]), fnvOffset
			for _, letter := range letters {
				w.key = extendKey(w.key, letter)
			}
		}
		if found, ok := e.find(w.key); ok {
			t.addWord(w, found)
			continue
		}
		if w.ascii {
			letters = fold(letters[:0], text[w.start:min(w.end, w.start+longestWord+1)])
		}
		t.phraseKey = 0
		t.addPieces(text, w, letters)
	}
	if t.english < 0 {
		for i := range t.tokens[len(dst):] {
			token := &t.tokens[len(dst)+i]
			token.Row, token.Weight = token.foreignRow, token.foreignWeight
		}
	}
	return t.tokens
}

func (t *tokenizer) add(key uint64, found entry, share float32, start, end int) {
	foreign := found
	if found&hasTwoSenses != 0 {
		foreign, _ = t.find(pairKey(key, 0))
	}
	t.tokens = append(t.tokens, Token{
		Row: found.row(), Weight: found.weight() * share, Start: int32(start), End: int32(end),
		foreignRow: foreign.row(), foreignWeight: foreign.weight() * share,
	})
}

func (t *tokenizer) addWord(w word, found entry) {
	t.add(w.key, found, 1, w.start, w.end)
	if found&marksEnglish != 0 {
		t.english++
	} else if found&marksForeign != 0 {
		t.english--
	}
	if !w.joined {
		t.phraseKey = 0
	}
	if found&isFunctionWord != 0 {
		return
	}
	if t.phraseKey != 0 {
		if phrase, ok := t.find(pairKey(t.phraseKey, w.key)); ok {
			t.add(0, phrase, 1, t.phraseStart, w.end)
		}
	}
	t.phraseKey, t.phraseStart = 0, w.start
	if found&startsPhrase != 0 {
		t.phraseKey = w.key
	}
}

// addPieces reads an unknown word as its longest known pieces, from left to right. That finds the
// stem of an inflected word, the parts of a compound or host name, and the words of unspaced scripts.
func (t *tokenizer) addPieces(text string, w word, letters []rune) {
	if len(letters) == 0 || (w.class == spacedLetter && len(letters) > longestWord) {
		return
	}
	shortest := shortestPiece(letters[0], w.class)
	offset := w.start // of letters[start], for unspaced scripts, in which folding keeps the letters
	for start := 0; start < len(letters); {
		key, found, length := t.longestKnown(letters[start:], shortest)
		from := offset
		for range max(length, 1) {
			_, size := utf8.DecodeRuneInString(text[offset:w.end])
			offset += size
			start++
		}
		switch {
		case length == 0:
		case w.class == unspacedLetter:
			t.add(key, found, 1, from, offset)
		default:
			t.add(key, found, float32(length)/float32(len(letters)), w.start, w.end)
		}
	}
}

// longestKnown looks up the longest known start of letters. The length is 0 if there is none.
func (e *Encoder) longestKnown(letters []rune, shortest int) (key uint64, found entry, length int) {
	longest := longestPiece
	if letters[0] >= 0x3400 { // Each length costs a probe, and Chinese and Korean words are short.
		longest = 6
	}
	letters = letters[:min(len(letters), longest)]
	keys := [longestPiece + 1]uint64{fnvOffset}
	for i, letter := range letters {
		keys[i+1] = extendKey(keys[i], letter)
	}
	for length = len(letters); length >= shortest; length-- {
		if found, ok := e.find(keys[length]); ok {
			return keys[length], found, length
		}
	}
	return 0, 0, 0
}

// shortestPiece is the fewest letters that carry a meaning in the script of first.
func shortestPiece(first rune, c class) int {
	switch {
	case first >= 0x3040 && c == unspacedLetter: // Chinese, Japanese
		return 1
	case first >= 0x3040 || c == unspacedLetter: // Korean, Thai
		return 2
	case first >= 0x0590: // Hebrew, Arabic, Indic
		return 3
	}
	return 4
}

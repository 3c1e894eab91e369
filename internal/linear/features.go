package linear

import (
	"slices"
	"unicode"
)

const (
	fnvOffset = 2166136261
	fnvPrime  = 16777619
	// Pieces are runs of letters inside a word, its two edges counted as letters.
	shortestPiece, longestPiece = 3, 5
	longestWord                 = 32 // letters; the rest of a longer word is ignored
)

// shape says which n-grams a model was trained on.
type shape struct {
	Bits   uint8 // there are 1<<Bits buckets
	Pieces bool  // letter n-grams, besides words and word pairs
}

// buckets returns the distinct buckets of the text's n-grams, in order.
// train/linear/features.py does the same, and a golden file holds the two together.
func (s shape) buckets(text string) []uint32 {
	found := make([]uint32, 0, 16+len(text)*3)
	add := func(hash uint32) { found = append(found, hash*0x9E3779B1>>(32-s.Bits)) }
	previous := uint32(0) // the start of the text
	word := append(make([]rune, 0, longestWord+2), ' ')
	endWord := func() {
		if len(word) == 1 {
			return
		}
		hash := hashLetters(word[1:])
		add(hash)
		add(pair(previous, hash))
		previous = hash
		if s.Pieces && len(word) > shortestPiece {
			word = append(word, ' ')
			for from := range word {
				for to := from + shortestPiece; to <= min(from+longestPiece, len(word)); to++ {
					add(^hashLetters(word[from:to]))
				}
			}
		}
		word = word[:1]
	}
	for _, r := range text {
		switch {
		case unicode.IsSpace(r):
			endWord()
		case !joinsWord(r):
			endWord()
			word = append(word, fold(r))
			endWord()
		case len(word) <= longestWord:
			word = append(word, fold(r))
		}
	}
	endWord()
	add(pair(previous, 0))
	slices.Sort(found)
	return slices.Compact(found)
}

// joinsWord is false for signs and for scripts without spaces, where each character is a word.
func joinsWord(r rune) bool {
	unspaced := r >= 0x0E00 && r <= 0x0EFF || r >= 0x3040 && r <= 0x9FFF
	return !unspaced && (unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r))
}

// fold keeps only the length of a number, which is what carries over to other texts.
func fold(r rune) rune {
	switch {
	case r >= '0' && r <= '9':
		return '0'
	case r == '’':
		return '\''
	}
	return unicode.ToLower(r)
}

func hashLetters(letters []rune) uint32 {
	hash := uint32(fnvOffset)
	for _, r := range letters {
		hash = (hash ^ uint32(r)) * fnvPrime //nolint:gosec // a code point is not negative
	}
	return hash
}

func pair(first, second uint32) uint32 { return ((first*31+1)*fnvPrime ^ second) * fnvPrime }

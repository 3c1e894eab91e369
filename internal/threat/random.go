package threat

import (
	"strings"
	"sync"
)

// followers lists, for each letter from a to z, the letters that follow it in
// ordinary words and compounds of European languages, romaji and pinyin.
const followers = "abcdefghijklmnoprstuvwxyz abcdeilmorstuy acehiklmnoprstuyz abcdefghijlmnoprstuvwy abcdefghijklmnopqrstuvwxyz " +
	"acefilorstuy abcdeghilmnoprstuwy abcdeilmnoprstuwy abcdefghijklmnopqrstuvxz aeiou abcefhilmnoprstuwy abcdefghiklmnoprstuvwy " +
	"abcdefilmnopstuy abcdefghijklmnopqrstuvwyz abcdefghijklmnoprstuvwxyz acdefhilmoprstuy iu abcdefghijklmnoprstuvwyz " +
	"abcdefghiklmnopqrstuvwyz abcdefghiklmnoprstuvwyz abcdefgiklmnoprstvxyz aeiorsuy adehilnorsu aceiptu abcdefghilmnoprstuw aehiotuwyz"

// isRandom spots a lower-case word that nobody could say, or that keeps switching between letters and digits.
func isRandom(word string) bool {
	if len(word) < 5 || strings.HasPrefix(word, "www") {
		return false
	}
	switches, odd := 0, 0
	for i := 1; i < len(word); i++ {
		a, b := word[i-1], word[i]
		switch {
		case isLetter(a) != isLetter(b):
			switches++
		case isLetter(a) && usualPairs()[a-'a']&(1<<(b-'a')) == 0:
			odd++
		}
	}
	return switches >= 3 || (odd >= 2 && 5*odd >= len(word))
}

// usualPairs has a bit for each follower of each letter.
var usualPairs = sync.OnceValue(func() (pairs [26]uint32) {
	for i, letters := range strings.Fields(followers) {
		for _, letter := range letters {
			pairs[i] |= 1 << (letter - 'a')
		}
	}
	return pairs
})

func isLetter(c byte) bool { return c >= 'a' && c <= 'z' }

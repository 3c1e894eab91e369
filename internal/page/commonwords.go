package page

import (
	_ "embed"
	"strings"
	"sync"
	"unicode"
)

// latinLanguages are those that a declaration may name for text in the Latin script.
const latinLanguages = "en es de fr pt it nl pl tr id vi sv da no fi cs sk hu ro hr sr bs sl lt lv et ca gl eu sq ms tl sw af az uz is ga cy mt " +
	"so ha yo ig zu xh sn rw mg la eo lb"

//go:embed commonwords.txt
var commonWordsFile string

// wordIndex maps a common word, or a telling letter, to the languages that use it.
type wordIndex struct {
	codes   []string
	words   map[string][]uint8
	letters map[rune][]uint8
}

var commonWords = sync.OnceValue(func() *wordIndex {
	index := &wordIndex{words: make(map[string][]uint8, 2048), letters: map[rune][]uint8{}}
	for line := range strings.Lines(commonWordsFile) {
		fields := strings.Fields(line)
		if len(fields) < 3 || fields[0] == "#" {
			continue
		}
		id := uint8(len(index.codes))
		index.codes = append(index.codes, fields[0])
		for _, r := range strings.Trim(fields[1], "[]") {
			index.letters[r] = append(index.letters[r], id)
		}
		for _, word := range fields[2:] {
			index.words[word] = append(index.words[word], id)
		}
	}
	return index
})

// voteByCommonWords returns the candidate whose common words and letters the
// text uses most, or "" if it uses none, and whether the lead settles the matter.
func voteByCommonWords(text, candidates, hint string) (language string, sure bool) {
	index := commonWords()
	votes := make([]float64, len(index.codes))
	// Each word and letter votes once, so that a repeated name cannot carry a language.
	seen := make(map[*uint8]bool, 64)
	vote := func(users []uint8, weight float64) {
		if len(users) == 0 || seen[&users[0]] {
			return
		}
		seen[&users[0]] = true
		for _, id := range users {
			votes[id] += weight * (0.5 + 0.5/float64(len(users)))
		}
	}
	words := 0
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool {
		if r < 0x80 {
			return !isLetter(byte(r))
		}
		return !unicode.IsLetter(r) && !unicode.IsMark(r)
	}) {
		words++
		if len(word) == 1 {
			vote(index.words[word], 0.5)
			continue
		}
		vote(index.words[word], 1)
		for _, r := range word {
			if r >= 0x80 {
				vote(index.letters[r], 0.8)
			}
		}
	}
	var best, second float64
	for id, code := range index.codes {
		v := votes[id]
		if v == 0 || !strings.Contains(candidates, code) {
			continue
		}
		if code == hint {
			v = v*1.25 + 1
		}
		if v > best {
			language, best, second = code, v, best
		} else {
			second = max(second, v)
		}
	}
	if best < 1 && language != "en" {
		return "", false
	}
	// A few chance matches in a long text point to a language that has no list here.
	enough := best >= 2.5 && (best >= float64(min(words, 100))/16 || language == hint)
	return language, enough && (best > second || language == hint)
}

package page

import (
	_ "embed"
	"strings"
	"unicode"
)

// spellings has a row for each hash bucket of runs of three to five letters, and in it a byte for each of
// spelledLanguages: how surprising the run is there, in eighths of a nat. train/spelling writes it.
//
//go:embed spelling.bin
var spellings string

const (
	spelledLanguages = "en de es fr pt it nl pl tr id vi sv da no fi cs sk hu ro ca hr sl lt lv "
	spelledCount     = len(spelledLanguages) / len("en ")
	spellingBits     = 16

	// Head starts, in the units of spellings.
	englishLead, commonLead, favouriteLead = 90, 40, 120
	commonCount                            = 6 // the first languages, in which most of the web is written
)

// bySpelling names the language of a few words in the Latin script, too few to hold its common ones.
// The favourite, which may be "", wins a close call.
func bySpelling(text, favourite string) string {
	var surprise [spelledCount]int
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) }) {
		letters := []rune(" " + strings.ReplaceAll(word, "ß", "ss") + " ")
		for start := range letters {
			key := uint64(0xCBF29CE484222325) // FNV-1a
			for i, letter := range letters[start:min(start+5, len(letters))] {
				if key = (key ^ uint64(letter)) * 0x100000001B3; i >= 2 {
					row := spellings[int(key*0x9E3779B97F4A7C15>>(64-spellingBits))*spelledCount:]
					for language := range surprise {
						surprise[language] += int(row[language])
					}
				}
			}
		}
	}
	code := func(language int) string { return spelledLanguages[3*language:][:2] }
	best := 0
	surprise[0] -= englishLead
	for language := range surprise {
		if language < commonCount {
			surprise[language] -= commonLead
		}
		if code(language) == favourite {
			surprise[language] -= favouriteLead
		}
		if surprise[language] < surprise[best] {
			best = language
		}
	}
	return code(best)
}

package textual

import (
	_ "embed"
	"encoding/binary"
	"sort"
	"unicode/utf8"
)

// lexicon is a sorted list of 32-bit entries: 24 bits of an English word's hash above its traits.
//
//go:embed models/lexicon.bin
var lexicon string

// traits are what train/textual/lexicon.py knows of a word out of context.
type traits uint8

const (
	caseMask       traits = 3 // 0 for an unknown word
	usuallyLower   traits = 1
	usuallyCapital traits = 3
	companyName    traits = 4
	notNoun        traits = 8
	valenceShift          = 4
	valenceMask    traits = 7 << valenceShift
	verb           traits = 128
)

func lookUp(hash uint32) traits {
	entry := func(i int) uint32 { return binary.LittleEndian.Uint32([]byte(lexicon[4*i:][:4])) }
	count := len(lexicon) / 4
	if i := sort.Search(count, func(i int) bool { return entry(i) >= hash&^0xFF }); i < count && entry(i)>>8 == hash>>8 {
		return traits(entry(i) & 0xFF)
	}
	return 0
}

// valence returns 0 for a word that is not rated, else 1 to 7 for -3 to 3. Other languages than English are listed by stem.
func (t *term) valence(language string) uint32 {
	found := t.traits
	if language != "en" {
		stem := language + ":" + t.text
		found = lookUp(hashText(stem))
		for letters, cut := utf8.RuneCountInString(t.text), 1; found == 0 && cut <= 2 && letters-cut >= 4; cut++ {
			_, size := utf8.DecodeLastRuneInString(stem)
			stem = stem[:len(stem)-size]
			found = lookUp(hashText(stem))
		}
	}
	return uint32(found & valenceMask >> valenceShift)
}

// isOrdinary reports whether the word is no name when it stands alone, by English usage or by the page's own.
func (t *term) isOrdinary() bool { return t.traits&caseMask == usuallyLower || t.lowerUses > 0 }

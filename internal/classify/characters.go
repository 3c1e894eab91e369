package classify

import (
	"cmp"
	"encoding/binary"
	"sort"
)

// characters lists Chinese characters and pairs of them, which catch the names and slang that no word list has.
// An entry is a 32-bit key, with the character in the low half and the one before it in the high, and then
// the tier-1 branches that it is evidence for. The keys rise.
type characters string

const (
	characterSize  = 10
	mostCharacters = 160 // Beyond these, a text has enough whole words to go by.
)

func (c characters) key(i int) uint32 {
	return binary.LittleEndian.Uint32([]byte(c[i*characterSize:][:4]))
}

func (c characters) find(key uint32) evidence {
	i, found := sort.Find(len(c)/characterSize, func(i int) int { return cmp.Compare(key, c.key(i)) })
	if !found {
		return ""
	}
	return evidence(c[i*characterSize:][4:characterSize])
}

// addCharacters adds the evidence of the first Chinese characters, scaled like that of the terms and then by weight.
func (r *reading) addCharacters(fields []field, weight float32) {
	found := make([]evidence, 0, 2*mostCharacters)
	for _, f := range fields {
		var before uint32
		for _, letter := range f.text {
			if len(found)+2 > cap(found) {
				break
			}
			if letter < 0x3400 || letter > 0x9fff {
				before = 0
				continue
			}
			if found = append(found, r.characters.find(uint32(letter))); before != 0 {
				found = append(found, r.characters.find(before<<16|uint32(letter)))
			}
			before = uint32(letter)
		}
	}
	weight *= r.norm / sqrt(float32(len(found)+1))
	for _, e := range found {
		e.addTo(r.evidence, weight)
	}
}

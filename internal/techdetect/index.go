package techdetect

import (
	"slices"
	"strings"
)

const (
	gramLength = 4
	hashBits   = 18 // a 32 kB filter, which stays in the processor's first-level cache
)

// A literalIndex finds which of thousands of strings occur in a text, in one
// pass. Each string is filed under its least usual four bytes, and a bit filter
// turns away nearly every position. Unlike an Aho-Corasick automaton it takes a
// millisecond to build and little memory, which matters to one-shot commands.
type literalIndex struct {
	filter        []uint64
	entries       map[uint32][]literalEntry
	always        []hit // ids with no literal long enough to file
	ids, literals int32 // how many were added
}

type literalEntry struct {
	literal string
	offset  int // of the gram in the literal
	id      int32
	number  int32
}

func hashGram(gram uint32) uint32 { return gram * 0x9E3779B1 >> (32 - hashBits) }

func gramAt(s string, i int) uint32 {
	return uint32(s[i])<<24 | uint32(s[i+1])<<16 | uint32(s[i+2])<<8 | uint32(s[i+3])
}

// add files the next id, counting from 0, as a candidate for texts that hold any of the literals.
func (x *literalIndex) add(literals []string) {
	id := x.ids
	x.ids++
	if shortest(literals) < gramLength {
		x.always = append(x.always, hit{id: id})
		return
	}
	if x.entries == nil {
		x.filter, x.entries = make([]uint64, 1<<hashBits/64), map[uint32][]literalEntry{}
	}
	for _, literal := range literals {
		masked := maskCommon(literal)
		best, lowest := 0, 1<<30
		for i := 0; i+gramLength <= len(literal); i++ {
			cost := len(x.entries[gramAt(literal, i)])
			for _, c := range []byte(masked[i : i+gramLength]) {
				// Masked bytes cost most, then letters by their frequency.
				cost += strings.IndexByte("wbfgmuhpdclsrnoiate\x00", c) / 4
				if c == 0 {
					cost += 4
				}
			}
			if cost < lowest {
				best, lowest = i, cost
			}
		}
		gram := gramAt(literal, best)
		x.filter[hashGram(gram)/64] |= 1 << (hashGram(gram) % 64)
		x.entries[gram] = append(x.entries[gram], literalEntry{literal, best, id, x.literals})
		x.literals++
	}
}

// A hit is the first occurrence of one of an id's literals.
type hit struct {
	id      int32
	literal string // "" for an id that is always a candidate
	at      int
}

// hits returns the first occurrence in text of each literal.
func (x *literalIndex) hits(text string) []hit {
	hits := slices.Clip(x.always)
	if x.entries == nil {
		return hits
	}
	filter := (*[1 << hashBits / 64]uint64)(x.filter)
	var seen []uint64
	var gram uint32
	for i := range len(text) {
		gram = gram<<8 | uint32(text[i])
		if h := hashGram(gram); filter[h/64]&(1<<(h%64)) == 0 {
			continue
		}
		for _, e := range x.entries[gram] {
			start := i + 1 - gramLength - e.offset
			if start < 0 || !strings.HasPrefix(text[start:], e.literal) {
				continue
			}
			if seen == nil {
				seen = make([]uint64, x.literals/64+1)
			}
			if bit := uint64(1) << (e.number % 64); seen[e.number/64]&bit == 0 {
				seen[e.number/64] |= bit
				hits = append(hits, hit{e.id, e.literal, start})
			}
		}
	}
	return hits
}

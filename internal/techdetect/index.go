package techdetect

import (
	"slices"
	"strings"
)

const (
	gramLength = 4
	hashBits   = 18 // a 32 kB filter, which stays in the processor's first-level cache
	chainBits  = 14 // more chains than the largest set has literals
)

// A literalIndex finds which of thousands of strings occur in a text, in one
// pass. Each string is filed under its least usual four bytes, and a bit filter
// turns away nearly every position. Unlike an Aho-Corasick automaton it takes a
// millisecond to build and little memory, which matters to one-shot commands.
type literalIndex struct {
	filter  *[1 << hashBits / 64]uint64
	chains  *[1 << chainBits]int32 // 1 + the place in entries of each chain's first, or 0
	entries []literalEntry
	always  []hit // ids with no literal long enough to file
}

type literalEntry struct {
	literal string
	gram    uint32
	offset  int32 // of the gram in the literal
	id      int32
	next    int32 // as in chains
}

func hashGram(gram uint32) uint32 { return gram * 0x9E3779B1 >> (32 - hashBits) }

// gramOf compiles to one load.
func gramOf(s string) uint32 {
	_ = s[3]
	return uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24
}

func (x *literalIndex) chain(gram uint32) *int32 {
	return &x.chains[hashGram(gram)>>(hashBits-chainBits)]
}

// add files id as a candidate for texts that hold any of the literals.
func (x *literalIndex) add(id int32, literals []string) {
	if shortest(literals) < gramLength {
		x.always = append(x.always, hit{id: id})
		return
	}
	if x.filter == nil {
		x.filter, x.chains = new([1 << hashBits / 64]uint64), new([1 << chainBits]int32)
	}
	for _, literal := range literals {
		offset := x.rarestGram(literal)
		gram := gramOf(literal[offset:])
		x.filter[hashGram(gram)/64] |= 1 << (hashGram(gram) % 64)
		x.entries = append(x.entries, literalEntry{literal, gram, int32(offset), id, *x.chain(gram)})
		*x.chain(gram) = int32(len(x.entries))
	}
}

// rarestGram returns the offset of the gram that should cost a search least.
func (x *literalIndex) rarestGram(literal string) (best int) {
	masked, lowest := maskCommon(literal), 1<<30
	for i := 0; i+gramLength <= len(literal); i++ {
		cost := 0
		for n := *x.chain(gramOf(literal[i:])); n != 0; n = x.entries[n-1].next {
			cost++
		}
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
	return best
}

// candidate returns the first offset from i on at which the filter lets a gram pass, or -1.
func (x *literalIndex) candidate(text string, i int) int {
	filter := x.filter
	for ; i <= len(text)-gramLength; i++ {
		if h := hashGram(gramOf(text[i : i+gramLength])); filter[h/64]&(1<<(h%64)) != 0 {
			return i
		}
	}
	return -1
}

// A hit is where one of an id's literals occurs.
type hit struct {
	id          int32
	literal     string // "" for an id that is always a candidate
	first, last int    // offsets
}

// hits returns the literals that text holds, in the order in which they first occur.
func (x *literalIndex) hits(text string) []hit {
	hits := slices.Clip(x.always)
	if x.filter == nil {
		return hits
	}
	places := map[int32]int{} // of each entry's hit
	for i := x.candidate(text, 0); i >= 0; i = x.candidate(text, i+1) {
		gram := gramOf(text[i:])
		for n := *x.chain(gram); n != 0; n = x.entries[n-1].next {
			e := &x.entries[n-1]
			start := i - int(e.offset)
			if e.gram != gram || start < 0 || !strings.HasPrefix(text[start:], e.literal) {
				continue
			}
			if place, seen := places[n]; seen {
				hits[place].last = start
			} else {
				places[n] = len(hits)
				hits = append(hits, hit{e.id, e.literal, start, start})
			}
		}
	}
	return hits
}

package techdetect

import (
	"cmp"
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
)

const maxAlternatives = 48

// commonMasker blanks the words that nearly every page holds.
var commonMasker = sync.OnceValue(func() *strings.Replacer {
	var pairs []string
	for word := range strings.FieldsSeq(`stylesheet class=" class href=" href= href <link <div <span <script script <input <iframe <body <html <meta
		<img name=" https:// http:// http www. .com .net .min .js .css /js/ /css/ content plugins themes assets static data- style title image
		widget button header footer wrapper container rel= src= id=" type= wp- function window
		width height max- min- original table desktop common <!-- true form block link view aria-labelledby aria-label aria-controls canonical`) {
		pairs = append(pairs, word, strings.Repeat("\x00", len(word)))
	}
	return strings.NewReplacer(pairs...)
})

func maskCommon(literal string) string { return commonMasker().Replace(literal) }

// A need is a set of strings, one of which occurs in every match of a pattern.
type need []string

func shortest(literals []string) int {
	if len(literals) == 0 {
		return 0
	}
	return len(slices.MinFunc(literals, func(a, b string) int { return len(a) - len(b) }))
}

// selectivity is higher for a need that fewer pages meet.
func (n need) selectivity() int {
	if shortest(n) < gramLength {
		return shortest(n) - gramLength
	}
	lowest := 1 << 30
	for _, literal := range n {
		lowest = min(lowest, len(literal)*8-strings.Count(maskCommon(literal), "\x00")*7)
	}
	return max(0, lowest-2*(len(n)-1)) // each alternative is one more search
}

// rank puts the most selective need first.
func rank(needs []need) []need {
	slices.SortStableFunc(needs, func(a, b need) int { return cmp.Compare(b.selectivity(), a.selectivity()) })
	return needs
}

// needsOf returns what any match of re must hold, in lower case. If exact, the
// single need lists all that re can match, so it may be joined to its neighbours.
func needsOf(re *syntax.Regexp) (needs []need, exact bool) {
	switch re.Op {
	case syntax.OpLiteral:
		return []need{{lower(string(re.Rune))}}, true
	case syntax.OpEmptyMatch, syntax.OpWordBoundary, syntax.OpBeginText, syntax.OpEndText:
		return []need{{""}}, true
	case syntax.OpCapture:
		return needsOf(re.Sub[0])
	case syntax.OpPlus, syntax.OpRepeat:
		if re.Op == syntax.OpPlus || re.Min > 0 {
			needs, _ = needsOf(re.Sub[0])
		}
		return needs, false
	case syntax.OpAlternate:
		return needsOfAlternatives(re.Sub)
	case syntax.OpConcat:
		return needsOfSequence(re.Sub)
	}
	return nil, false
}

func needsOfAlternatives(branches []*syntax.Regexp) ([]need, bool) {
	var union need
	allExact := true
	for _, branch := range branches {
		needs, exact := needsOf(branch)
		if len(needs) == 0 {
			return nil, false
		}
		union, allExact = append(union, rank(needs)[0]...), allExact && exact
	}
	return []need{union}, allExact
}

func needsOfSequence(parts []*syntax.Regexp) (all []need, allExact bool) {
	run := need{""}
	for _, part := range parts {
		needs, exact := needsOf(part)
		switch {
		case !exact:
			all, run = append(append(all, run), needs...), need{""}
		case len(run)*len(needs[0]) > maxAlternatives:
			all, run = append(all, run), needs[0]
		default:
			var joined need
			for _, head := range run {
				for _, tail := range needs[0] {
					joined = append(joined, head+tail)
				}
			}
			run = joined
		}
	}
	return append(all, run), all == nil
}

// lower joins texts and lowers A to Z only, which keeps every offset. It works on eight
// bytes at a time, since byte by byte it took a fifth of all detection time.
func lower(texts ...string) string {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	size := 0
	for _, s := range texts {
		size += len(s)
	}
	var out strings.Builder
	out.Grow(size)
	var chunk [256]byte
	for _, s := range texts {
		for s != "" {
			n := copy(chunk[:], s)
			for i := 0; i < n; i += 8 {
				w := binary.LittleEndian.Uint64(chunk[i:])
				ascii := w &^ highs
				capitals := (ascii + (0x80-'A')*ones) &^ (ascii + (0x80-'Z'-1)*ones) &^ w & highs
				binary.LittleEndian.PutUint64(chunk[i:], w|capitals>>2)
			}
			out.Write(chunk[:n])
			s = s[n:]
		}
	}
	return out.String()
}

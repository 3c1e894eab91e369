package treematch

import (
	"iter"
	"strings"
	"unicode"
)

// words yields the lower-case singular forms of a text's words, each with the text that parts it from the one before.
func words(text string) iter.Seq2[string, string] {
	return func(yield func(word, gap string) bool) {
		for rest := text; ; {
			start := strings.IndexFunc(rest, inWord)
			if start < 0 {
				return
			}
			gap, word := rest[:start], rest[start:]
			if end := strings.IndexFunc(word, func(r rune) bool { return !inWord(r) }); end >= 0 {
				word = word[:end]
			}
			rest = rest[start+len(word):]
			possessive := (word == "s" || word == "S") && (gap == "'" || gap == "’")
			if !possessive && !yield(singular(strings.ToLower(word)), gap) {
				return
			}
		}
	}
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

// singular need only give an English plural and its singular the same form.
func singular(word string) string {
	ends := func(suffix string) bool { return strings.HasSuffix(word, suffix) }
	switch n := len(word); {
	case n < 4 || ends("ss") || ends("us") || word == "shorts" || word == "tights" || word == "glasses" || word == "news":
		return word
	case ends("ies") && n > 4:
		return word[:n-3] + "y"
	case ends("ie") && n > 3:
		return word[:n-2] + "y"
	case ends("sses") || ends("ches") || ends("shes") || ends("xes"):
		return word[:n-2]
	case ends("arves") || ends("elves"):
		return word[:n-3] + "f"
	case ends("nives"):
		return word[:n-3] + "fe"
	}
	return strings.TrimSuffix(word, "s")
}

// joins reports whether a word ends the noun phrase before it.
func joins(word string) bool {
	switch word {
	case "for", "with", "in", "by", "of", "from", "on", "to", "w", "the", "a":
		return true
	}
	return false
}

// phrasesOf splits a name such as "Coats & Jackets" into the things that it lists.
// A lone first word shares the last one's noun in "Bath & Beach Towels".
func phrasesOf(name string) [][]string {
	phrases := [][]string{nil}
	for word, gap := range words(name) {
		conjunction := word == "and" || word == "or"
		if (conjunction || strings.ContainsAny(gap, "&,/|")) && len(phrases[len(phrases)-1]) > 0 {
			phrases = append(phrases, nil)
		}
		if last := &phrases[len(phrases)-1]; !conjunction && !joins(word) {
			*last = append(*last, word)
		}
	}
	if last := phrases[len(phrases)-1]; len(last) > 1 {
		for i, phrase := range phrases {
			if len(phrase) == 1 && !strings.Contains(strings.ToLower(name), phrase[0]+"s") {
				phrases[i] = append(phrase, last[len(last)-1])
			}
		}
	}
	return phrases
}

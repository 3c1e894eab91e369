package textual

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"sitelens/internal/phrase"
)

const (
	longestSentence = 600 // bytes; a longer run is cut between words
	longestQuote    = 300 // bytes
	sentenceEnds    = ".!?…。！？।؟"
	closers         = `"')]”’»」`
	abbreviations   = "mr mrs ms dr prof st mt jr sr sen rep gov gen col lt sgt capt rev vs no nr inc corp co ltd bros ca bzw sra mme" +
		" jan feb aug sept oct nov dec approx fig ave"
)

// sentences yields the sentences of one line.
func sentences(line string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line = strings.TrimSpace(line); line != ""; {
			end := sentenceEnd(line)
			if !yield(strings.TrimSpace(line[:end])) {
				return
			}
			line = strings.TrimSpace(line[end:])
		}
	}
}

func sentenceEnd(line string) int {
	head := clipWords(line, longestSentence)
	for i, r := range head {
		if r != '.' && r != '!' && r != '?' && (r < utf8.RuneSelf || !strings.ContainsRune(sentenceEnds, r)) {
			continue
		}
		rest := strings.TrimLeft(line[i:], sentenceEnds+closers)
		next, _ := utf8.DecodeRuneInString(strings.TrimLeft(rest, " "))
		opensSentence := strings.HasPrefix(rest, " ") && !unicode.IsLower(next) && !strings.ContainsRune(sentenceEnds+",", next)
		if r > '…' || opensSentence && (r != '.' || !endsInAbbreviation(line[:i])) {
			return min(len(line)-len(rest), len(head))
		}
	}
	return len(head)
}

// endsInAbbreviation also holds for an initial, and for a short number, which is an ordinal in many languages.
func endsInAbbreviation(text string) bool {
	last := text[strings.LastIndexAny(text, " .(")+1:]
	return utf8.RuneCountInString(last) == 1 || len(last) == 2 && shapeOf(last) == number ||
		among(strings.ToLower(last), abbreviations)
}

// clipWords returns at most limit bytes of text, ending between words if there is a space near the end.
func clipWords(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	clipped := phrase.Clip(text, limit)
	if space := strings.LastIndexByte(clipped, ' '); space > limit/2 {
		return clipped[:space]
	}
	if clipped == "" { // not UTF-8
		return text[:limit]
	}
	return clipped
}

// quote returns a copy of the sentence or, of a long one, the part around a byte offset.
func (s *sentence) quote(around int) string {
	text, opening := s.text, ""
	if len(text) > longestQuote && around > longestQuote*2/3 {
		first := slices.IndexFunc(s.words, func(w word) bool { return w.start >= around-longestQuote/2 })
		text, opening = text[s.words[first].start:], "…"
	}
	if clipped := clipWords(text, longestQuote); len(clipped) < len(text) {
		return opening + clipped + "…"
	}
	return strings.Clone(opening + text)
}

func lastRune(text string) rune {
	last, _ := utf8.DecodeLastRuneInString(text)
	return last
}

// isFinished reports whether the text ends as a sentence does, and not as a teaser that was cut short.
func isFinished(text string) bool {
	text = strings.TrimRight(text, closers+" ")
	last := lastRune(text)
	return strings.ContainsRune(sentenceEnds, last) && last != '…' && !strings.HasSuffix(text, "..")
}

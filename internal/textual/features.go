package textual

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// train/textual/features.py makes the same inputs, and a golden file holds the two together.

func hashText(text string) uint32 {
	state := uint64(0xCBF29CE484222325)
	for _, r := range text {
		state = (state ^ uint64(r)) * 0x100000001B3 //nolint:gosec // a code point is not negative
	}
	return uint32(state >> 16 & 0xFFFFFFFF)
}

// feature hashes a feature's kind and values.
func feature(values ...uint32) (state uint32) {
	for _, value := range values {
		state = (state^state>>15^value)*0x9E3779B1 + 1
	}
	return state
}

func flag(set bool) uint32 {
	if set {
		return 1
	}
	return 0
}

// style is how a sentence uses capitals.
type style uint32

const (
	runningText style = iota
	noCapitals
	titleCase
	allCapitals
)

func styleOf(words []word) style {
	var spelt, small, long, shouted int
	for _, w := range words {
		if w.shape > number {
			spelt++
		}
		shouted += int(flag(w.shape == upper))
		if w.shape == lower {
			small++
			long += int(flag(utf8.RuneCountInString(w.text) > 3))
		}
	}
	switch {
	case small == spelt:
		return noCapitals
	case shouted == spelt:
		return allCapitals
	case long*6 > spelt:
		return runningText
	}
	return titleCase
}

// ends returns the first and last three letters of a word.
func ends(text string) (prefix, suffix string) {
	from, to := len(text), 0
	for range 3 {
		_, size := utf8.DecodeRuneInString(text[to:])
		to += size
		_, size = utf8.DecodeLastRuneInString(text[:from])
		from -= size
	}
	return text[:to], text[from:]
}

func nameInputs(words []word, language string) []input {
	style, group := uint32(styleOf(words)), flag(language != "en")+flag(language != "en" && language != "de")
	inputs := make([]input, len(words))
	for i, w := range slices.Backward(words) {
		opens, shape := flag(i == 0 || strings.Contains(`.:"“!?`, words[i-1].text)), uint32(w.shape)
		prefix, suffix := ends(w.text)
		inputs[i] = input{anchor: i, features: [7]uint32{
			feature(1, w.hash),
			feature(2, hashText(suffix)),
			feature(3, hashText(prefix)),
			feature(4, shape, uint32(w.traits&15), min(group, 1)),
			feature(5, shape, uint32(w.traits&caseMask), style, opens),
			feature(6, shape, group, opens),
			feature(7, shape, uint32(min(utf8.RuneCountInString(w.text), 6))), //nolint:gosec // 1 to 6
		}}
		if i+1 < len(words) && w.hasCapital() && words[i+1].hasCapital() {
			inputs[i].anchor = inputs[i+1].anchor
		}
	}
	return inputs
}

func (t *term) negates() bool {
	switch t.text {
	case "not", "no", "never", "t", "nothing", "without", "hardly", "cannot", "nor", "neither", "dont", "lacks",
		"nicht", "kein", "keine", "nie", "pas", "jamais", "non", "não", "nunca", "niet", "geen", "не", "لا", "ليس":
		return true
	}
	return false
}

func (t *term) contrasts() bool {
	switch t.text {
	case "but", "however", "yet", "aber", "mais", "pero", "mas", "ma", "maar", "но", "لكن":
		return true
	}
	return false
}

func sentimentInputs(words []word, language string) []input {
	contrast, english := -1, language == "en"
	for i, w := range words {
		if w.contrasts() {
			contrast = i
		}
	}
	inputs, negated := make([]input, len(words)), false
	for i, w := range words {
		valence := w.valence(language)
		side := flag(contrast >= 0) * (1 + flag(i >= contrast))
		negated = negated && i != contrast && !strings.Contains(",.;:!?", w.text)
		inputs[i] = input{anchor: max(i-3, 0), features: [7]uint32{
			feature(1, w.hash) * flag(english || w.shape == sign),
			feature(2, valence, flag(negated), flag(english)) * flag(english || valence != 0),
			feature(3, flag(negated), side, flag(w.negates())),
			feature(4, uint32(i*3/len(words)), flag(english)), //nolint:gosec // 0 to 2
		}}
		negated = negated || w.negates()
	}
	return inputs
}

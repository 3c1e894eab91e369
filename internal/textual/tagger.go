package textual

import (
	"slices"
)

// class is the tagger's coarse type of a name.
type class int

const (
	personName class = iota
	groupName        // a company or other organization
	placeName
	otherName
	classes

	// Tag 0 is outside any name; then each class has a tag for a name's first word and one for the others.
	tags = 1 + 2*int(classes)

	adjoining = 0.05 // the odds of a name directly after another, against those after any other word

	// People who type a short text often skip capitals; a page's publisher does not.
	casualText = 2000 // bytes
)

// mentions tags the document's names.
func (d *document) mentions(n *network) []mention {
	r, casual := n.reader(d), d.plain && len(d.page.Text) <= casualText
	var (
		found   []mention
		chances [][tags]float32
	)
	for _, s := range d.sentences {
		if !casual && !slices.ContainsFunc(s.words[1:], word.hasCapital) && s.words[0].isOrdinary() {
			continue
		}
		r.start(s.words, nameInputs(s.words, d.language))
		chances = chances[:0]
		for i := range s.words {
			chances = append(chances, [tags]float32{1})
			if casual || mayBeInName(s.words, i) {
				r.score(i, chances[i][:])
				softmax(chances[i][:])
			}
		}
		found = appendMentions(found, s, chances)
	}
	return found
}

// mayBeInName holds for a word with a capital, a number or sign after one, and short words between two.
func mayBeInName(words []word, i int) bool {
	w := words[i]
	if w.hasCapital() {
		return true
	}
	before, after := words[max(i-2, 0):i], words[i+1:min(i+3, len(words))]
	if i > 0 && words[i-1].hasCapital() && (w.shape == number || w.text == "+" || w.text == "#") {
		return true
	}
	return len(w.text) <= 5 && slices.ContainsFunc(before, word.hasCapital) && slices.ContainsFunc(after, word.hasCapital)
}

// appendMentions finds the likeliest tags in which every name starts with a first word and keeps its class.
func appendMentions(found []mention, s *sentence, chances [][tags]float32) []mention {
	previous := make([][tags]int, len(chances))
	best := [tags]float64{1}
	for i, chance := range chances {
		top := argmax(best[:])
		var next [tags]float64
		for tag := range tags {
			from, odds := top, float64(chance[tag])+1e-9
			switch {
			case tag == 0:
			case tag%2 == 0:
				from = tag - 1 + argmax(best[tag-1:tag+1])
			case best[0] >= best[top]*adjoining:
				from = 0
			default:
				odds *= adjoining
			}
			previous[i][tag], next[tag] = from, best[from]/best[top]*odds
		}
		best = next
	}
	first, to := len(found), len(chances)
	for i, tag := len(chances)-1, argmax(best[:]); i >= 0; i, tag = i-1, previous[i][tag] {
		if tag == 0 {
			to = i
		} else if tag%2 == 1 {
			m := mention{sentence: s, from: i, to: to}
			for _, chance := range chances[i:to] {
				for c := range m.classes {
					share := (chance[1+2*c] + chance[2+2*c]) / float32(to-i)
					m.classes[c], m.confidence = m.classes[c]+share, m.confidence+share
				}
			}
			found, to = append(found, m), i
		}
	}
	slices.Reverse(found[first:])
	return found
}

func argmax[T float32 | float64](values []T) int {
	return max(slices.Index(values, slices.Max(values)), 0)
}

package textual

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// mention is one use of a name: words from to to-1 of a sentence.
type mention struct {
	*sentence
	from, to   int
	classes    [classes]float32 // the chance of each
	confidence float32          // that it is a name
}

func (m mention) name() string { return m.text[m.words[m.from].start:m.words[m.to-1].end] }

func (m mention) class() class { return class(argmax(m.classes[:])) }

func (w word) isLegalForm() bool {
	return len(w.text) <= 4 && among(w.text, "inc llc llp ltd plc corp gmbh ag s.a srl b.v pty")
}

// key is the same for the spellings of one name.
func (m mention) key() string {
	var key strings.Builder
	for i, w := range m.words[m.from:m.to] {
		initial := i > 0 && m.from+i+2 < m.to && len(w.text) == 1 && m.words[m.from+i+1].text == "."
		if (w.shape != sign || w.text == "+" || w.text == "#") && !initial && !w.isLegalForm() && w.text != "the" && (i == 0 || w.text != "limited") {
			key.WriteString(strings.ReplaceAll(strings.TrimSuffix(w.text, ".com"), ".", ""))
		}
	}
	return key.String()
}

// initials spells the name's abbreviation, in lower case.
func (m mention) initials() string {
	var letters []rune
	for _, w := range m.words[m.from:m.to] {
		if w.hasCapital() && w.text != "the" {
			first, _ := utf8.DecodeRuneInString(w.text)
			letters = append(letters, first)
		}
	}
	return string(letters)
}

func (m mention) has(label string) bool {
	return slices.ContainsFunc(m.words[m.from:m.to], func(w word) bool { return w.label == label })
}

// isOrdinary reports whether all the words are everyday ones, as those of a button or heading are.
func (m mention) isOrdinary() bool {
	return !slices.ContainsFunc(m.words[m.from:m.to], func(w word) bool { return w.shape > number && !w.isOrdinary() })
}

// tidied drops the signs that the tagger took in, and takes in the rest of a compound such as "COVID-19".
func (m mention) tidied() mention {
	if m.class() != placeName && m.isJoin(m.to) && m.words[m.to+1].shape != lower && m.words[m.to+1].shape != sign {
		m.to += 2
	}
	if next := m.words[min(m.to, len(m.words)-1)]; m.class() == personName && m.to < len(m.words) && next.hasCapital() && (next.isLegalForm() || next.text == "company") {
		m.to, m.classes = m.to+1, [classes]float32{groupName: m.confidence} // a firm named after its founder
	}
	for m.from < m.to && m.words[m.from].shape == sign {
		m.from++
	}
	for m.from < m.to && m.words[m.to-1].shape == sign && !strings.Contains("+#", m.words[m.to-1].text) {
		m.to--
	}
	if m.from < m.to && m.to < len(m.words) && m.words[m.to].text == "." {
		last := m.words[m.to-1]
		if len(last.text) <= 5 && strings.Index(last.text, ".") == 1 || among(last.text, "inc ltd corp co jr") {
			m.to++ // the dot of an abbreviation
		}
	}
	return m
}

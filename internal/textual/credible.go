package textual

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// A page is full of capitalised menus, buttons and headings, so its names must pass more tests than those of a plain text.

const (
	// The tagger's confidence that a page's name needs in a sentence, and in a heading or label alone.
	sureInProse    = 0.75
	sureInFragment = 0.93
	sureOfType     = 0.55 // for a name that a page uses once or twice
)

// isCredible reports whether a page's mention is enough to list its name.
func (d *document) isCredible(m mention) bool {
	words := m.words[m.from:m.to]
	first, last := words[0], words[len(words)-1]
	name := m.name()
	switch {
	case !first.hasCapital(), last.shape == lower && last.text != "s", strings.ContainsAny(name, `|:,;()[]"“”/•·?!–—`):
		return false
	case m.has("office"), m.class() == personName && slices.ContainsFunc(words, func(w word) bool { return w.shape == lower && len(w.text) > 3 }):
		return false
	case utf8.RuneCountInString(name) < 3 && (first.shape != upper || m.class() != placeName && m.class() != groupName): // "US", not "Us"
		return false
	case m.from > 1 && m.words[m.from-1].text == "-" && m.words[m.from-2].end+1 == first.start: // half of a compound
		return false
	case len(name) > 8 && name[0] >= 'a' && name[0] <= 'z' && first.traits == 0 && len(words) == 1: // an identifier
		return false
	case styleOf(m.words) != runningText && slices.ContainsFunc(words[1:], func(w word) bool { return w.traits&verb != 0 }): // a headline
		return false
	case m.role == title && len(words) == len(m.words) && len(words) > 1 && m.class() == groupName:
		return m.confidence >= sureInFragment && (m.has("institution") || m.has("firm")) && !m.isOrdinary()
	case m.role != prose || styleOf(m.words) != runningText:
		// Capitals say nothing here. An unknown word alone is as likely a label as a name.
		known := len(words) > 1 || first.traits&caseMask == usuallyCapital || first.traits&companyName != 0
		return m.confidence >= sureInFragment && known && !m.isOrdinary() && m.class() != otherName && !d.menu[strings.ToLower(name)] &&
			(m.class() == placeName || !first.isOrdinary() && !last.isOrdinary())
	case m.isOrdinary(), len(words) > 1 && m.class() != personName && !slices.ContainsFunc(words, word.isDistinctive):
		headed := m.class() == placeName || m.has("institution") || m.has("firm")
		return len(words) > 1 && m.confidence >= sureInFragment && headed && !d.menu[strings.ToLower(name)] ||
			len(words) == 1 && first.traits&companyName != 0 && first.lowerUses == 0 && m.class() == groupName && m.from > 0 && m.confidence >= sureInFragment
	}
	return m.confidence >= sureInProse && (m.from > 0 || len(words) > 1 || m.confidence >= sureInFragment)
}

// isDistinctive reports whether a word is seldom written in lower case.
func (w word) isDistinctive() bool {
	usual := w.traits & caseMask
	return w.shape == number || w.hasCapital() && (usual == 0 || usual == usuallyCapital)
}

// isDoubtful holds for a page's name whose type is a guess: an unknown word alone is as often a make as
// a person, and an abbreviation as often jargon as a company.
func (c *candidate) isDoubtful(kind EntityType, chance float32) bool {
	m, rare := c.mentions[0], len(c.mentions) < 3
	w, alone := m.words[m.from], m.to-m.from == 1 && c.declared.kind == ""
	// A long word that the page also writes in lower case is a trade, and no surname.
	if last := m.words[m.to-1]; kind == Person && c.declared.kind == "" && last.lowerUses > 0 && last.traits&caseMask == usuallyLower && len(last.text) >= 8 {
		return true
	}
	return rare && chance < sureOfType || alone && kind == Person && w.traits&caseMask == 0 ||
		alone && rare && kind == Company && w.shape == upper && w.traits&companyName == 0
}

// isScrap holds for a lone word, little used, that is a first name, an unknown abbreviation or part of another name.
func (c *candidate) isScrap(all []*candidate, language string) bool {
	m := c.mentions[0]
	w := m.words[m.from]
	if c.declared.kind != "" || m.to-m.from > 1 {
		return false
	}
	if w.label == "filler" && len(c.mentions) == 1 { // such as a day or a month
		return true
	}
	// Other languages capitalise many common nouns, and German all of them.
	maybeNoun := language == "de" || language == "pl" || language != "en" && c.class() != placeName
	if (w.shape == upper || maybeNoun) && w.traits&(companyName|caseMask) == 0 && len(c.mentions) < 3 {
		return true
	}
	placed := m.from > 0 && among(m.words[m.from-1].text, "in at near to from of") || m.to < len(m.words) && m.words[m.to].text == ","
	if language == "en" && c.class() == placeName && w.traits&caseMask == 0 && len(c.mentions) == 1 && !placed {
		return true
	}
	if c.class() == personName && w.traits&caseMask != usuallyCapital && w.traits&companyName == 0 && len(c.mentions) < 3 {
		return true
	}
	return len(c.mentions) == 1 && (c.class() == personName && w.traits&companyName == 0 || c.class() != placeName && slices.ContainsFunc(all, func(other *candidate) bool {
		o := other.mentions[0]
		return other != c && slices.ContainsFunc(o.words[o.from:o.to], func(part word) bool { return part.term == w.term })
	}))
}

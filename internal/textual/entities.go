package textual

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	mostEntities = 30
	longestName  = 70 // bytes
	// The tagger's confidence that a page's name needs in a sentence, and in a heading or label alone.
	sureInProse    = 0.75
	sureInFragment = 0.93
	sureOfType     = 0.55 // for a name that a page uses once or twice
)

// candidate gathers the mentions of one name.
type candidate struct {
	mentions []mention
	declared declaration // zero unless the markup names it
	votes    [classes]float32
	salience float32
}

func (c *candidate) class() class { return class(argmax(c.votes[:])) }

func (w word) isLegalForm() bool {
	return len(w.text) <= 4 && among(w.text, "inc llc llp ltd plc corp gmbh ag s.a srl b.v pty")
}

// key is the same for the spellings of one name.
func (m mention) key() string {
	var key strings.Builder
	for i, w := range m.words[m.from:m.to] {
		if (w.shape != sign || w.text == "+" || w.text == "#") && (i == 0 || !w.isLegalForm()) {
			key.WriteString(w.text)
			key.WriteByte(' ')
		}
	}
	return strings.TrimPrefix(key.String(), "the ")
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

// isCredible reports whether a page's mention is enough to list its name.
func (d *document) isCredible(m mention) bool {
	words := m.words[m.from:m.to]
	first, last := words[0], words[len(words)-1]
	name := m.name()
	switch {
	case !first.hasCapital(), last.shape == lower && last.text != "s", strings.ContainsAny(name, `|:,;()[]"“”/•·?!–—`):
		return false
	case utf8.RuneCountInString(name) < 3 && m.class() != placeName && m.class() != groupName:
		return false
	case m.from > 1 && m.words[m.from-1].text == "-" && m.words[m.from-2].end+1 == first.start: // half of a compound
		return false
	case m.role == title && len(words) == len(m.words) && len(words) > 1 && m.class() == groupName:
		return m.confidence >= sureInFragment && first.traits&caseMask != usuallyLower && !m.isOrdinary()
	case m.role != prose || styleOf(m.words) != runningText:
		// Capitals say nothing here. An unknown word alone is as likely a label as a name.
		known := len(words) > 1 || first.traits&caseMask == usuallyCapital || first.traits&companyName != 0
		return m.confidence >= sureInFragment && known && !m.isOrdinary() && m.class() != otherName && !d.menu[strings.ToLower(name)] &&
			(m.class() == placeName || !first.isOrdinary() && !last.isOrdinary())
	case m.isOrdinary():
		return len(words) > 1 && m.confidence >= sureInFragment && m.class() != personName && m.class() != otherName && !d.menu[strings.ToLower(name)] ||
			first.traits&companyName != 0 && first.lowerUses == 0 && m.from > 0 && m.confidence >= sureInFragment
	}
	return m.confidence >= sureInProse && (m.from > 0 || len(words) > 1 || m.confidence >= sureInFragment)
}

// candidates groups the declared and tagged mentions by name, most salient first.
func (d *document) candidates(tagged []mention) []*candidate {
	var all []*candidate
	byKey := map[string]*candidate{}
	add := func(m mention) *candidate {
		key := m.key()
		if byKey[key] == nil {
			byKey[key] = &candidate{}
			all = append(all, byKey[key])
		}
		c := byKey[key]
		if !slices.ContainsFunc(c.mentions, func(other mention) bool { return other.sentence == m.sentence }) {
			c.mentions = append(c.mentions, m)
			c.salience += m.importance() * m.confidence
		}
		return c
	}
	var declared []mention
	for _, declaration := range d.declarations() {
		for _, m := range d.find(declaration.name) {
			add(m).declared, declared = declaration, append(declared, m)
		}
	}
	for _, m := range tagged {
		if m = m.tidied(); m.from == m.to || len(m.name()) > longestName || len(m.name()) < 2 {
			continue
		}
		overlaps := func(other mention) bool {
			return other.sentence == m.sentence && other.from < m.to && m.from < other.to && (m.from > other.from || m.to < other.to)
		}
		if !slices.ContainsFunc(declared, overlaps) && (d.plain || byKey[m.key()] != nil || d.isCredible(m)) {
			c := add(m)
			for class, chance := range m.classes {
				c.votes[class] += chance
			}
		}
	}
	if all = joinShortForms(all); !d.plain {
		all = slices.DeleteFunc(slices.Clone(all), func(c *candidate) bool { return c.isScrap(all) })
	}
	slices.SortStableFunc(all, func(a, b *candidate) int { return cmp.Compare(b.salience, a.salience) })
	return all
}

// isScrap holds for a lone word, little used, that is a first name, an unknown abbreviation or part of another name.
func (c *candidate) isScrap(all []*candidate) bool {
	m := c.mentions[0]
	w := m.words[m.from]
	if c.declared.kind != "" || m.to-m.from > 1 {
		return false
	}
	if w.shape == upper && w.traits&(companyName|caseMask) == 0 && len(c.mentions) < 3 {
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

// joinShortForms gives the mentions of a lone surname or first name to the person's full name.
func joinShortForms(all []*candidate) []*candidate {
	people := map[*term]*candidate{}
	for _, c := range all {
		if m := c.mentions[0]; m.to-m.from > 1 && (c.declared.kind == Person || c.declared.kind == "" && c.class() == personName) {
			for _, w := range []word{m.words[m.to-1], m.words[m.from]} {
				people[w.term] = cmp.Or(people[w.term], c)
			}
		}
	}
	return slices.DeleteFunc(all, func(c *candidate) bool {
		m := c.mentions[0]
		full := people[m.words[m.from].term]
		if full == nil || m.to-m.from > 1 || c.declared.kind != "" || c.class() != personName && m.words[m.from].traits&caseMask == usuallyCapital {
			return false
		}
		full.mentions, full.salience = append(full.mentions, c.mentions...), full.salience+c.salience
		return true
	})
}

// name returns the candidate's spelling, not in capitals alone if the page has another.
func (c *candidate) name() string {
	first := c.mentions[0]
	for _, m := range c.mentions {
		if m.words[m.from].shape != upper && m.key() == first.key() {
			return m.name()
		}
	}
	return first.name()
}

// entities returns the document's names. With a nil judge they have no sentiment.
func (a *Analyser) entities(d *document, judge *judge) []Entity {
	var tagged []mention
	if tagsNames(d.language) {
		tagged = d.mentions(a.names)
	}
	var entities []Entity
	for _, c := range d.candidates(tagged) {
		name := c.name()
		kind, chance := a.typeOf(c, name)
		if !d.plain && kind == Person && !strings.Contains(name, " ") && c.mentions[0].words[c.mentions[0].from].traits&caseMask == 0 {
			continue // an unknown word alone is as often a make as a person
		}
		if kind == "" || !d.plain && chance < sureOfType && len(c.mentions) < 3 {
			continue
		}
		shown := c.mentions[0]
		if i := slices.IndexFunc(c.mentions, func(m mention) bool { return m.role == prose }); i >= 0 {
			shown = c.mentions[i]
		}
		entity := Entity{Name: strings.Clone(name), Type: kind}
		if judge != nil {
			var chances chances
			chances, shown = judge.toward(c.mentions, shown)
			entity.Sentiment, entity.Score = chances.label(), chances.score()
		}
		entity.Context = shown.quote(shown.words[shown.from].start)
		for _, m := range c.mentions {
			m.markName(kind)
		}
		if entities = append(entities, entity); len(entities) == mostEntities {
			break
		}
	}
	return entities
}

// markName tells the search for keywords which words belong together.
func (m mention) markName(kind EntityType) {
	for i := m.from; i < m.to; i++ {
		m.words[i].inName, m.words[i].continuesName = kind, i > m.from
	}
}

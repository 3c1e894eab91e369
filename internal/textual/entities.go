package textual

import (
	"cmp"
	"slices"
	"strings"
)

const (
	mostEntities = 30
	mostBylines  = 5
	longestName  = 70 // bytes
)

// candidate gathers the mentions of one name.
type candidate struct {
	mentions []mention
	declared declaration // zero unless the markup names it
	votes    [classes]float32
	salience float32
}

func (c *candidate) class() class { return class(argmax(c.votes[:])) }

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
		if m = m.tidied(); m.from == m.to || len(m.name()) > longestName || len(m.name()) < 2 || m.key() == "" {
			continue
		}
		if w := m.words[m.from]; m.to-m.from == 1 && w.shape == lower && w.traits&caseMask != usuallyCapital && len(m.words) < 3 { // no context to go by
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
		all = demoteBylines(joinOwnName(joinAbbreviations(all)))
		all = slices.DeleteFunc(slices.Clone(all), func(c *candidate) bool { return c.isScrap(all, d.language) })
	}
	slices.SortStableFunc(all, func(a, b *candidate) int { return cmp.Compare(b.salience, a.salience) })
	return all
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
		full.absorb(c)
		return true
	})
}

// joinAbbreviations gives the mentions of "UCL" to "University College London".
func joinAbbreviations(all []*candidate) []*candidate {
	spelt := map[string]*candidate{}
	for _, c := range slices.Backward(all) {
		if m := c.mentions[0]; m.to-m.from > 1 && c.declared.kind != Person && (c.declared.kind != "" || c.class() != personName) {
			spelt[m.initials()] = c
		}
	}
	return slices.DeleteFunc(all, func(c *candidate) bool {
		m := c.mentions[0]
		full := spelt[m.key()]
		if full == nil || full == c || m.words[m.from].shape != upper || c.declared.kind != "" && !full.declared.own {
			return false
		}
		full.absorb(c)
		return true
	})
}

func (c *candidate) absorb(other *candidate) {
	c.mentions, c.salience = append(c.mentions, other.mentions...), c.salience+other.salience
}

// joinOwnName gives the site's name the mentions of its opening words, unless they are a place, as in "Baltimore Sun".
func joinOwnName(all []*candidate) []*candidate {
	i := slices.IndexFunc(all, func(c *candidate) bool { return c.declared.own })
	if i < 0 {
		return all
	}
	own, key := all[i], all[i].mentions[0].key()
	return slices.DeleteFunc(all, func(c *candidate) bool {
		m := c.mentions[0]
		place := c.class() == placeName && m.words[m.to-1].traits&caseMask == usuallyCapital
		if c == own || c.declared.kind != "" && !c.declared.own || place || m.words[m.from].term != own.mentions[0].words[own.mentions[0].from].term || !strings.HasPrefix(key, m.key()) {
			return false
		}
		own.absorb(c)
		return true
	})
}

// demoteBylines puts the people who are in no sentence last, and keeps only the first few.
func demoteBylines(all []*candidate) []*candidate {
	count := 0
	return slices.DeleteFunc(all, func(c *candidate) bool {
		person := c.declared.kind == Person || c.declared.kind == "" && c.class() == personName
		if !person || slices.ContainsFunc(c.mentions, func(m mention) bool { return m.role != fragment }) {
			return false
		}
		c.salience = 0
		count++
		return count > mostBylines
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
		if kind == "" || !d.plain && c.isDoubtful(kind, chance) {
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
			if kind == Location { // mostly the setting of a judgement, and not its object
				chances.addToMean([3]float32{0, 1, 0}, 1, 3)
			}
			entity.Sentiment, entity.Score = chances.label(), chances.score()
		}
		entity.Context = shown.quote(shown.words[shown.from].start)
		if c.declared.own && kind == Company { // the site's owner speaks, and is no topic
			kind = Brand
		}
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

package textual

import (
	"math"
	"slices"
	"strings"
)

// A kind is an output of the model that judges a name alone, in the order of train/textual/kinds.py.
const (
	companyKind = iota
	organizationKind
	productKind
	eventKind
	technologyKind
	topicKind
	noKind // a nationality, job title or other capitalised word that names no one thing
	personKind
	placeKind
	kinds
)

// typeOf joins what the markup, the tagger and the name itself say. It returns the type, which is
// empty for a name that is no entity, and the chance that it is right.
func (a *Analyser) typeOf(c *candidate, name string) (EntityType, float32) {
	declared := c.declared.kind
	if m := c.mentions[0]; m.to-m.from > 1 && m.has("institution") && !m.has("firm") && (c.declared.own || declared == Company || declared == "" && c.class() == groupName) {
		return Organization, 1
	}
	if declared != "" && declared != Company && (declared != Brand || !c.declared.own) {
		return declared, 1
	}
	var chances [kinds]float32
	for kind, score := range a.kinds.Scores(name) {
		chances[kind] = float32(score)
	}
	softmax(chances[:])
	if declared != "" {
		return c.declaredType(chances), 1
	}
	classOf := [kinds]class{groupName, groupName, otherName, otherName, otherName, otherName, otherName, personName, placeName}
	var byName, joint [classes]float32
	for kind, chance := range chances {
		byName[classOf[kind]] += chance
	}
	// The tagger saw the context, so it counts for more.
	votes, total := c.votes[0]+c.votes[1]+c.votes[2]+c.votes[3], float32(0)
	for class := range joint {
		joint[class] = (c.votes[class]/votes + 0.01) * float32(math.Pow(float64(byName[class]), 0.6))
		total += joint[class]
	}
	best := class(argmax(joint[:]))
	looksLikeCompany := argmax(chances[:]) == companyKind
	for kind := range chances {
		chances[kind] *= float32(flag(classOf[kind] == best))
	}
	kind := [kinds]EntityType{Company, Organization, Product, Event, Technology, Subject, "", Person, Location}[argmax(chances[:])]
	sure := joint[best] / total
	switch {
	case (kind == Company || best == otherName && looksLikeCompany) && c.mentions[0].isModel(chances[companyKind]):
		return Product, 1
	case best != otherName || kind == "":
	case looksLikeCompany && kind != Product:
		kind, sure = Brand, sure*min(0.3+c.votes[otherName]/votes, 1)
	case kind != Product && slices.Max(chances[:]) < 0.25: // no more than the least bad guess
		sure /= 2
	}
	return kind, sure
}

// isModel reports whether a name that looks like a company's is that of its product: it has an ending such
// as "Pro", or is a known maker's name with more words, and is not itself clearly a company's.
func (m mention) isModel(company float32) bool {
	first, last := m.words[m.from], m.words[m.to-1]
	if m.to-m.from < 2 || m.has("firm") || slices.ContainsFunc(m.words[m.from:m.to], word.isLegalForm) || last.shape == sign {
		return false
	}
	maker := first.traits&companyName != 0 && first.traits&caseMask != usuallyLower && m.words[m.from+1].hasCapital()
	return among(last.text, "pro plus max mini ultra lite") || maker && company < 0.95 && last.traits&caseMask != usuallyCapital
}

// declaredType is for the site's own name and for an organization of unstated kind.
func (c *candidate) declaredType(chances [kinds]float32) EntityType {
	switch {
	case chances[organizationKind] > 2*chances[companyKind] && chances[organizationKind] > 0.4:
		return Organization
	case c.declared.kind == Brand && strings.Contains(c.declared.name, " ") && chances[personKind] > 0.8 && c.votes[personName] > c.votes[groupName]:
		return Person
	}
	for _, m := range c.mentions {
		if slices.ContainsFunc(m.words[m.from:min(m.to+2, len(m.words))], word.isLegalForm) || m.to-m.from > 1 && m.has("firm") {
			return Company
		}
	}
	return c.declared.kind
}

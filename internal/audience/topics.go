package audience

import (
	"slices"
	"strings"
	"sync"

	"sitelens/internal/classify"
	"sitelens/internal/persona"
	"sitelens/internal/phrase"
	"sitelens/internal/taxonomy"
)

const (
	// stereotypeWeight keeps what is merely usual for a topic below high confidence.
	stereotypeWeight  = 0.75
	maxPersonas       = 6
	personasPerTopic  = 3
	minorTopicAtLeast = 0.2
)

var topicRules = sync.OnceValue(func() map[string][]string {
	rules := map[string][]string{}
	for name, codes := range phrase.Rows(table("topics")) {
		rules[name] = strings.Fields(codes)
	}
	return rules
})

var sensitiveWords = sync.OnceValue(func() *phrase.List { return phrase.Parse(table("sensitive-words")) })

func isWithheld(c classify.Category) bool {
	return slices.ContainsFunc(c.Tiers(), func(name string) bool { return slices.Contains(vocabulary().withheldTopics, name) })
}

// codesOf returns the codes of a category by field. Both tiers of interests count as one field.
func codesOf(node taxonomy.Node) map[string][]string {
	codes, parent := map[string][]string{}, ""
	for _, name := range node.Tiers() {
		own := map[string][]string{}
		listed := slices.Concat(topicRules()[name], topicRules()[parent+taxonomy.Separator+name])
		for _, term := range vocabulary().byLabel[name] {
			// A name such as Comedy or Design means something else under another parent.
			if term.Field == industry || slices.ContainsFunc(codes[interests], func(code string) bool { return rootInterest(code) == parentCode(term.Code) }) {
				listed = append(listed, term.Code)
			}
		}
		for _, code := range listed {
			field := strings.Replace(vocabulary().byCode[code].Field, subInterests, interests, 1)
			own[field] = append(own[field], code)
		}
		for field, list := range own {
			codes[field] = list
		}
		parent = name
	}
	return codes
}

func rootInterest(code string) string {
	if strings.Count(code, ".") == 2 {
		return parentCode(code)
	}
	return code
}

func (b *ballot) voteTopic(c classify.Category) {
	codes := codesOf(c.Node)
	if codes[audienceType] == nil {
		codes[audienceType] = []string{"b2c"}
	}
	for field, list := range codes {
		weight, reason := c.Confidence, "the page is about "+c.Name()
		if !slices.Contains([]string{interests, intent, industry, audienceType}, field) {
			weight, reason = weight*stereotypeWeight, "estimated from the topic "+c.Name()
		}
		for _, code := range list {
			b.vote(code, weight, reason)
			if field == interests {
				b.vote(rootInterest(code), weight, reason)
			}
		}
	}
}

func personasOf(categories []classify.Category) []Persona {
	found := []Persona{}
	for _, c := range categories {
		node, taken := c.Node, 0
		for ok := c.Confidence >= minorTopicAtLeast; ok && taken == 0; node, ok = taxonomy.IABv3().ByID(node.ParentID) {
			for _, p := range persona.For(node.ID) {
				next := Persona{Persona: p.Name, MappedFrom: node.Path, Source: "static_mapping"}
				if taken < personasPerTopic && !slices.Contains(found, next) && sensitiveWords().Find(p.Name) == nil {
					found, taken = append(found, next), taken+1
				}
			}
		}
	}
	return found[:min(len(found), maxPersonas)]
}

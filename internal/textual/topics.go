package textual

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"sitelens/internal/encoder"
)

const (
	mostTopics = 5
	mostTags   = 8
	longestTag = 32 // bytes
)

// topics takes key phrases that are far apart in meaning, each with a sentence of its own.
func (d *document) topics(ranked []*keyphrase) []Topic {
	subjects := slices.DeleteFunc(slices.Clone(ranked), func(k *keyphrase) bool {
		return len(k.uses) == 1 && (len(d.sentences) >= 12 || d.language != "en") || k.score < ranked[0].score/4 || k.words[k.from].inName == Brand
	})
	if topics := d.describe(subjects); topics != nil {
		return topics
	}
	topics := d.describe(ranked) // a short page repeats nothing
	return topics[:min(len(topics), 2)]
}

func (d *document) describe(subjects []*keyphrase) (topics []Topic) {
	used := map[*sentence]bool{}
	for _, k := range distinct(subjects, 2*mostTopics, 0.6) {
		var best *sentence
		for _, s := range k.uses {
			if !used[s] && s.role == prose && (best == nil || d.standalone(s) > d.standalone(best)) {
				best = s
			}
		}
		if best == nil || len(topics) == mostTopics {
			continue
		}
		used[best] = true
		name := k.spelling(d.language)
		if first, size := utf8.DecodeRuneInString(name); k.words[k.from].shape != mixed {
			name = string(unicode.ToTitle(first)) + name[size:]
		}
		use := slices.IndexFunc(best.words, func(w word) bool { return w.stem == k.words[k.from].stem })
		topics = append(topics, Topic{Title: name, Description: best.quote(best.words[max(use, 0)].start)})
	}
	return topics
}

// tags takes the publisher's keywords that fit the text, and fills up with the shortest key phrases.
func (d *document) tags(ranked []*keyphrase) []string {
	var (
		tags    []string
		vectors []*encoder.Vector
	)
	add := func(tag string, vector *encoder.Vector) {
		tag = strings.ToLower(tag)
		repeats := slices.Contains(tags, tag) || slices.ContainsFunc(vectors, func(other *encoder.Vector) bool { return other.Dot(vector) > 0.8 })
		if !repeats && len(tags) < mostTags {
			tags, vectors = append(tags, strings.Clone(tag)), append(vectors, vector)
		}
	}
	for _, tag := range d.page.Keywords[:min(len(d.page.Keywords), 2*mostTags)] {
		if len(tag) <= longestTag && strings.Count(tag, " ") < longestPhrase && len(tags) < mostTags-3 {
			if vector := d.encoder.Embed(tag); vector.Dot(&d.vector) > 0.25 {
				add(tag, &vector)
			}
		}
	}
	short := slices.DeleteFunc(slices.Clone(ranked), func(k *keyphrase) bool { return k.to-k.from > 2 || len(k.name()) > longestTag })
	for _, k := range distinct(short, mostTags, 0.65) {
		add(k.spelling(d.language), k.vector)
	}
	return tags
}

package enrichment

import (
	"strings"
	"unicode"

	"sitelens/internal/encoder"
)

const (
	// leastKinship is the cosine below which a sentence is not about the page.
	leastKinship = 0.25
	// stemBytes is how much of a word must recur, so that another ending does not matter. Shorter words say little.
	stemBytes    = 5
	writtenBytes = 600
)

// grounds is what a language model was shown, to hold its sentences against.
type grounds struct {
	enc     *encoder.Encoder
	meaning encoder.Vector
	known   string // in lower case
	english bool   // as the answer is, so that their words can be compared
}

func newGrounds(enc *encoder.Encoder, text, language string, ours []string) *grounds {
	return &grounds{enc, enc.Embed(text), strings.ToLower(text + "\n" + strings.Join(ours, "\n")), language == "en"}
}

// supported returns those sentences of a text about subject that the page bears out.
func (g *grounds) supported(text, subject string) string {
	known, kept := g.known+"\n"+strings.ToLower(subject), ""
	for sentence := range strings.SplitAfterSeq(strings.Join(strings.Fields(text), " "), ". ") {
		if len(kept)+len(sentence) <= writtenBytes && g.supports(sentence, known) {
			kept += sentence
		}
	}
	return strings.TrimSpace(kept)
}

// supports refuses a sentence with markup, with a name or number that is not known, or with too little in common with the page.
func (g *grounds) supports(sentence, known string) bool {
	words := strings.Fields(sentence)
	if len(words) < 4 || strings.ContainsAny(sentence, "<>{}") || strings.Contains(sentence, "://") {
		return false
	}
	long, recurring := 0, 0
	for i, word := range words {
		word = strings.TrimFunc(strings.TrimSuffix(strings.TrimSuffix(word, "'s"), "’s"), unicode.IsPunct)
		for j, part := range strings.Split(word, "-") {
			particular := strings.ContainsAny(part, "0123456789@.") || (i+j > 0 && strings.ContainsFunc(part, unicode.IsUpper))
			if part = strings.ToLower(part); particular && !strings.Contains(known, part) {
				return false
			}
			if len(part) >= stemBytes {
				long++
				recurring += min(strings.Count(known, part[:stemBytes]), 1)
			}
		}
	}
	said := g.enc.Embed(sentence)
	return said.Dot(&g.meaning) >= leastKinship && (!g.english || 3*recurring >= long)
}

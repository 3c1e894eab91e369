package textual

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"sitelens/internal/encoder"
)

const (
	mostKeywords  = 12
	longestPhrase = 3 // words, unless it is a name
	// The encoder's weights for words that carry a subject: within a phrase, and alone.
	leastInPhrase, leastAlone = 0.3, 0.5
)

// keyphrase is a run of content words, with its uses.
type keyphrase struct {
	mention   // the use that it is quoted from
	uses      []*sentence
	weight    float32 // of its uses
	whole     int     // uses with no other content word beside them
	next      *term   // the content word after its first use, if any
	continued int     // uses that next follows
	last      int     // uses that no content word follows
	score     float32
	vector    *encoder.Vector
}

func (w word) isContent() bool {
	if w.inName != "" {
		return true
	}
	first, size := utf8.DecodeRuneInString(w.text)
	if isUnspaced(first) {
		return w.weight >= leastInPhrase && !unicode.Is(unicode.Hiragana, first)
	}
	return w.shape > number && unicode.IsLetter(first) && size < len(w.text) && len(w.text) <= 40 && (len(w.text) > 2 || w.shape == upper && len(w.text) == 2) &&
		(w.weight >= leastInPhrase || w.weight == 0) && w.label != "filler" && !w.isLegalForm() && !strings.Contains(w.text, ".")
}

// isJoin reports whether word i is a hyphen inside a compound.
func (s *sentence) isJoin(i int) bool {
	return i > 0 && i+1 < len(s.words) && s.words[i].text == "-" && s.words[i-1].end+1 == s.words[i+1].start
}

// phrases calls visit for each run of content words that splits no name and no compound.
func (s *sentence) phrases(visit func(m mention, whole bool)) {
	content := func(i int) bool { return i >= 0 && i < len(s.words) && s.words[i].isContent() }
	bound := func(i int) bool { // between words i-1 and i
		return i == len(s.words) || !s.words[i].continuesName && !s.isJoin(i) && !s.isJoin(i-1) && s.words[i].text != "'" || s.words[i].text == "'" && s.words[i-1].inName != ""
	}
	for from := range s.words {
		if !content(from) || from > 0 && !bound(from) {
			continue
		}
		for to, size := from+1, 0; to <= len(s.words) && (content(to-1) || s.isJoin(to-1)); to++ {
			if w := s.words[to-1]; !w.continuesName && w.shape != sign {
				if size++; size > longestPhrase || size > 1 && (w.inName != "" || s.words[from].inName == Person) {
					break
				}
			}
			if bound(to) && content(to-1) {
				visit(mention{sentence: s, from: from, to: to}, !content(from-1) && !content(to))
			}
		}
	}
}

// follower returns the noun that goes on from a phrase, or nil.
func (m mention) follower() *term {
	if m.to < len(m.words) && m.words[m.to].isContent() && m.words[m.to].traits&(notNoun|verb) == 0 {
		return m.words[m.to].term
	}
	return nil
}

func (m mention) capitals() (n int) {
	for _, w := range m.words[m.from:m.to] {
		n += int(flag(w.hasCapital()) + flag(w.shape == upper))
	}
	return n
}

// isVerbal reports whether English words read as an action or a quality, and not as a thing.
func isVerbal(words []word) bool {
	last := words[len(words)-1]
	adjective := slices.ContainsFunc([]string{"ous", "ical", "ful", "less", "ally", "ively", "ously"}, func(end string) bool { return strings.HasSuffix(last.text, end) })
	return adjective || last.traits&notNoun != 0 || strings.HasSuffix(last.text, "ly") && last.traits == 0 ||
		strings.HasSuffix(last.text, "ed") && !strings.HasSuffix(last.text, "eed") ||
		slices.ContainsFunc(words, func(w word) bool { return w.inName == "" && w.traits&verb != 0 && !strings.HasSuffix(w.text, "ed") }) ||
		len(words) == 3 && strings.HasSuffix(words[1].text, "ed") && words[0].traits&notNoun == 0 && words[1].traits&verb != 0
}

func (d *document) keyphrases() []*keyphrase {
	var all []*keyphrase
	byKey := make(map[uint32]*keyphrase, len(d.terms))
	for _, s := range d.sentences {
		s.phrases(func(m mention, whole bool) {
			key := uint32(0)
			for _, w := range m.words[m.from:m.to] {
				key = feature(key, w.stem)
			}
			k := byKey[key]
			if k == nil {
				k = &keyphrase{mention: m, next: m.follower()}
				byKey[key], all = k, append(all, k)
			}
			if len(k.uses) == 0 || k.uses[len(k.uses)-1] != s {
				k.uses, k.weight, k.whole = append(k.uses, s), k.weight+s.importance(), k.whole+int(flag(whole))
				k.continued += int(flag(k.next != nil && m.follower() == k.next))
			}
			k.last += int(flag(m.to == len(s.words) || !s.words[m.to].isContent()))
			if m.capitals() < k.capitals() {
				k.mention = m
			}
		})
	}
	for _, k := range all {
		d.scorePhrase(k)
	}
	all = slices.DeleteFunc(all, func(k *keyphrase) bool { return k.score <= 0 })
	slices.SortStableFunc(all, func(a, b *keyphrase) int { return cmp.Compare(b.score, a.score) })
	return all
}

// scorePhrase favours phrases that recur, are rare elsewhere and lie near the document's meaning.
func (d *document) scorePhrase(k *keyphrase) {
	words := k.words[k.from:k.to]
	first, last := words[0], words[len(words)-1]
	named, short := last.inName != "", len(d.sentences) < 12
	if !named {
		unfinished := k.continued*4 >= len(k.uses)*3 || d.language == "en" && k.describesOthers()
		vague := len(words) == 1 && (last.weight < leastAlone || last.label == "vague" || utf8.RuneCountInString(last.text) == 1)
		// Content words often meet by chance, so a phrase must recur, or stand alone in a prominent place.
		chance := len(k.uses) == 1 && (!short && !k.lead || len(words) > 1 && (k.whole == 0 || first.traits&notNoun != 0))
		// Other languages have no list of verbs, though in German a noun has a capital.
		chance = chance || d.language != "en" && len(k.uses) == 1 && len(words) > 1 && !k.lead || d.language == "de" && !last.hasCapital()
		if unfinished || vague || chance || d.language == "en" && isVerbal(words) {
			return
		}
	}
	if (last.inName == Person || !named && last.isDistinctive() && d.language == "en") && !slices.ContainsFunc(k.uses, func(s *sentence) bool { return s.role != fragment }) {
		return // a byline
	}
	k.vector = &first.vector
	rarity := first.weight
	if len(words) > 1 {
		k.vector = new(encoder.Vector)
		for _, w := range words {
			k.vector.AddScaled(&w.vector, w.weight)
			rarity = max(rarity, w.weight)
		}
		k.vector.Normalize()
		rarity *= 1 + 0.6*float32(k.whole+1)/float32(len(k.uses)+1)
	}
	if named && last.inName == Person {
		rarity *= 0.7
	}
	k.score = float32(math.Log1p(float64(k.weight))) * rarity * (k.vector.Dot(&d.vector) - 0.08)
}

// describesOthers holds for what looks like an English adjective and never ends a phrase.
func (k *keyphrase) describesOthers() bool {
	text := k.words[k.to-1].text
	return k.last == 0 && (strings.HasSuffix(text, "al") || strings.HasSuffix(text, "ive") || strings.HasSuffix(text, "ary"))
}

// spelling is the phrase as the page writes it, less the capitals that only a heading or a sentence's start gave it.
func (k *keyphrase) spelling(language string) string {
	var text strings.Builder
	ordinary := language != "de" && k.isOrdinary() && (k.role != prose || k.capitals() == 1 && k.from == 0 || styleOf(k.words) != runningText)
	for i, w := range k.words[k.from:k.to] {
		if i > 0 && k.words[k.from+i-1].end < w.start {
			text.WriteByte(' ')
		}
		written := k.text[w.start:w.end]
		if w.inName == "" && ordinary && (w.shape == capitalised || w.shape == upper && len(w.text) > 3) {
			written = w.text
		}
		text.WriteString(written)
	}
	return text.String()
}

// covers reports whether all the words of other are in k.
func (k *keyphrase) covers(other *keyphrase) bool {
	for _, w := range other.words[other.from:other.to] {
		if !slices.ContainsFunc(k.words[k.from:k.to], func(own word) bool { return own.stem == w.stem }) {
			return false
		}
	}
	return true
}

// distinct returns the best of the ranked phrases, leaving out those that repeat a better one.
func distinct(ranked []*keyphrase, limit int, likeness float32) []*keyphrase {
	var chosen []*keyphrase
	for _, k := range ranked {
		if len(chosen) == limit || k.score < ranked[0].score/6 {
			break
		}
		narrower := 0
		repeats := slices.ContainsFunc(chosen, func(better *keyphrase) bool {
			narrower += int(flag(k.covers(better)))
			return better.covers(k) || narrower > 1 || k.vector.Dot(better.vector) > likeness
		})
		if !repeats {
			chosen = append(chosen, k)
		}
	}
	return chosen
}

func (d *document) keywords(ranked []*keyphrase) []string {
	var keywords []string
	for _, k := range distinct(ranked, mostKeywords, 0.88) {
		keywords = append(keywords, k.spelling(d.language))
	}
	return keywords
}

package textual

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"sitelens/internal/encoder"
	"sitelens/internal/page"
	"sitelens/internal/phrase"
)

// A long text is read in its opening and in a few windows spread over the rest. Sizes are in bytes.
const (
	openingSize = 6000
	windowSize  = 1000
	windows     = 3
	thinText    = 400 // below this, side bars and footers are read too
)

//go:embed cues.txt
var cuesFile string

var cues = sync.OnceValue(func() *phrase.List { return phrase.Parse(cuesFile) })

// role is the part that a sentence plays on its page.
type role uint8

const (
	fragment role = iota // a heading, label or list item
	prose
	title // one part of the page's title
)

type sentence struct {
	text   string
	words  []word
	role   role
	lead   bool // of the title or the description
	cues   phrase.Matches
	vector encoder.Vector // of unit length
}

// document is the part of a page that is analysed.
type document struct {
	splitter
	page      *page.Page
	language  string
	plain     bool // a caller's text, which has no furniture to leave out
	sentences []*sentence
	vector    encoder.Vector // of unit length
	menu      map[string]bool
	seen      map[string]bool
}

func (a *Analyser) read(p *page.Page) *document {
	d := &document{
		splitter: splitter{encoder: a.encoder, labels: a.labels, terms: make(map[string]*term, 512)},
		page:     p, language: p.Language, plain: p.HTML == "", menu: map[string]bool{}, seen: map[string]bool{},
	}
	for entry := range strings.SplitSeq(strings.ToLower(phrase.Clip(p.Navigation, openingSize)), "\n") {
		d.menu[entry] = true
	}
	for _, part := range titleParts(clipWords(p.Title, longestQuote)) {
		if s := d.add(part); s != nil {
			s.role = title
		}
	}
	d.addText(clipWords(p.Description, longestSentence))
	for _, s := range d.sentences {
		s.lead = true
	}
	for _, part := range sample(p.Text) {
		d.addText(part)
	}
	if len(p.Text) < thinText {
		d.addText(clipWords(p.Rest, 2*windowSize))
	}
	for _, s := range d.sentences {
		d.vector.AddScaled(&s.vector, s.importance()*float32(min(len(s.words), 20)))
	}
	d.vector.Normalize()
	return d
}

func titleParts(text string) []string {
	for _, separator := range []string{" - ", " – ", " — ", " · ", " • ", " :: ", " » ", " / ", "｜", "_"} {
		text = strings.ReplaceAll(text, separator, "|")
	}
	return strings.Split(text, "|")
}

// sample returns the parts of a text that are read. Each starts and ends at a sentence's edge where one is near.
func sample(text string) []string {
	if len(text) <= openingSize+windows*windowSize {
		return []string{text}
	}
	edge := func(at int) int {
		near := text[at:min(len(text), at+longestQuote)]
		for _, end := range []string{"\n", ". ", "。", " "} {
			if i := strings.Index(near, end); i >= 0 {
				return at + i + len(end)
			}
		}
		return len(phrase.Clip(text, at))
	}
	parts, stride := []string{text[:edge(openingSize)]}, (len(text)-openingSize)/windows
	for i := range windows {
		from := openingSize + i*stride + (stride-windowSize)/2
		parts = append(parts, text[edge(from):edge(from+windowSize)])
	}
	return parts
}

func (d *document) addText(text string) {
	for line := range strings.Lines(text) {
		if !d.menu[strings.ToLower(strings.TrimSpace(line))] {
			for text := range sentences(line) {
				d.add(text)
			}
		}
	}
}

// add appends a sentence, unless it is a repeat or the site's furniture.
func (d *document) add(text string) *sentence {
	text = strings.TrimSpace(text)
	if d.seen[text] || !encoder.HasWord(text) {
		return nil
	}
	d.seen[text] = true
	s := &sentence{text: text, cues: cues().Find(text)}
	if !d.plain && (s.cues.Has("furniture") || strings.Contains(text, "{{")) {
		return nil
	}
	s.words = d.split(text)
	if d.plain || s.readsAsProse() {
		s.role = prose
	}
	for _, w := range s.words {
		if w.shape > number {
			s.vector.AddScaled(&w.vector, w.weight)
		}
	}
	s.vector.Normalize()
	d.sentences = append(d.sentences, s)
	return s
}

func (s *sentence) count(shapes ...shape) (n int) {
	for _, w := range s.words {
		if slices.Contains(shapes, w.shape) {
			n++
		}
	}
	return n
}

func (s *sentence) readsAsProse() bool {
	small := s.count(lower)
	if isFinished(s.text) {
		return small >= 3 && small*4 >= len(s.words)
	}
	return small >= 7 && small*2 >= len(s.words)
}

// importance weighs what a sentence says about its page.
func (s *sentence) importance() float32 {
	switch {
	case s.role == title:
		return 3
	case s.lead:
		return 2
	case s.role == prose:
		return 1
	}
	return 0.6
}

// Package textual finds the topics, keywords, named entities, sentiment and summary of a page.
// All of them are taken from the page's own words, by small models that train/textual builds.
package textual

import (
	_ "embed"
	"errors"
	"fmt"
	"strings"

	"sitelens/internal/encoder"
	"sitelens/internal/linear"
	"sitelens/internal/page"
	"sitelens/internal/phrase"
)

var (
	//go:embed models/names.bin
	namesFile string
	//go:embed models/kinds.bin
	kindsFile []byte
	//go:embed models/sentiment.bin
	sentimentFile string
	//go:embed models/sentiment-grams.bin
	gramsFile []byte
	//go:embed terms.txt
	termsFile string
)

// Analyser is safe for concurrent use.
type Analyser struct {
	encoder          *encoder.Encoder
	names, sentiment *network
	kinds, grams     *linear.Model
	labels           map[string]string // a word's label in terms.txt
}

// Load returns an analyser with the built-in models, which it reads in place.
func Load(e *encoder.Encoder) (*Analyser, error) {
	a := &Analyser{encoder: e, labels: map[string]string{}}
	var errs [4]error
	a.names, errs[0] = readNetwork(namesFile)
	a.sentiment, errs[1] = readNetwork(sentimentFile)
	a.kinds, errs[2] = linear.Read(kindsFile)
	a.grams, errs[3] = linear.Read(gramsFile)
	if err := errors.Join(errs[:]...); err != nil {
		return nil, fmt.Errorf("reading the built-in text models: %w", err)
	}
	for label, line := range phrase.Rows(termsFile) {
		for text := range strings.FieldsSeq(line) {
			a.labels[text] = label
		}
	}
	return a, nil
}

// Analyse reads a page, or plain text from page.FromText. Its work is bounded, whatever the size.
func (a *Analyser) Analyse(p *page.Page) Analysis {
	d := a.read(p)
	result := Analysis{Summary: d.summary()}
	judge := a.judge(d)
	if judge != nil {
		result.Sentiment = judge.overall(d)
	}
	if result.Sentiment == nil {
		judge = nil
	}
	result.Entities = a.entities(d, judge) // first, since key phrases keep names whole
	ranked := d.keyphrases()
	result.Keywords, result.Topics, result.Tags = d.keywords(ranked), d.topics(ranked), d.tags(ranked)
	return result
}

// judge returns nil for a language in which sentiment is not supported.
func (a *Analyser) judge(d *document) *judge {
	if !judgesSentiment(d.language) {
		return nil
	}
	return &judge{reader: a.sentiment.reader(d), grams: a.grams, language: d.language, scored: map[*sentence][][6]float32{}}
}

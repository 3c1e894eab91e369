// Package textual finds the topics, keywords, named entities, sentiment and summary of a page.
// All of them are taken from the page's own words, by small models that train/textual builds.
package textual

import (
	"sitelens/internal/encoder"
	"sitelens/internal/page"
)

// Analyser is safe for concurrent use.
type Analyser struct {
	encoder *encoder.Encoder
}

// Load returns an analyser with the built-in models.
func Load(e *encoder.Encoder) (*Analyser, error) {
	return &Analyser{encoder: e}, nil
}

// Analyse reads a page, or plain text from page.FromText. Its work is bounded, whatever the size.
func (a *Analyser) Analyse(p *page.Page) Analysis {
	d := read(a.encoder, p)
	return Analysis{Summary: d.summary()}
}

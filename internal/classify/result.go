// Package classify gives a text or a page its IAB and web-filtering categories.
package classify

import (
	"errors"

	"sitelens/internal/taxonomy"
)

// ErrNoWords is returned for input without a single letter.
var ErrNoWords = errors.New("there are no words to classify")

// Options adjusts one call.
type Options struct {
	Explain bool // fill Category.Phrases
}

// Result holds one to five categories of each taxonomy, the most confident first.
// No category stands beside its own ancestor.
type Result struct {
	V3        []Category `json:"iab_v3"`
	V2        []Category `json:"iab_v2"`
	Filtering []Category `json:"filtering"`
}

// Category is a taxonomy node with the estimated chance, from 0 to 1, that it is right.
type Category struct {
	taxonomy.Node
	Confidence float64  `json:"confidence"`
	Phrases    []string `json:"phrases,omitempty"` // from the input, the most telling first
}

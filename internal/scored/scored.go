// Package scored is the shape of a category in replies, command output and batch results.
package scored

import (
	"math"
	"strconv"

	"sitelens/internal/classify"
)

// Category is given to a page or text with a confidence. Batches store it as JSON, so
// fields may be added but never renamed.
type Category struct {
	ID         string   `json:"id"`
	ParentID   *string  `json:"parent_id"` // null at tier 1
	Name       string   `json:"name"`      // the whole path
	Tier       int      `json:"tier"`
	Confidence float64  `json:"confidence"`
	Phrases    []string `json:"phrases,omitempty"`
}

// Categories never returns nil, so that an empty list encodes as [].
func Categories(categories []classify.Category) []Category {
	out := make([]Category, len(categories))
	for i, c := range categories {
		out[i] = Category{ID: c.ID, Name: c.Path, Tier: c.Tier, Confidence: Round(c.Confidence), Phrases: c.Phrases}
		if c.ParentID != "" {
			out[i].ParentID = new(c.ParentID)
		}
	}
	return out
}

// Field names the JSON member or column that holds a further taxonomy's categories.
func Field(taxonomy string) string { return taxonomy + "_taxonomy" }

// Round keeps the four decimals of a confidence that are shown.
func Round(confidence float64) float64 { return math.Round(confidence*1e4) / 1e4 }

// FormatConfidence writes a confidence as text, and never with an exponent.
func FormatConfidence(confidence float64) string {
	return strconv.FormatFloat(Round(confidence), 'f', -1, 64)
}

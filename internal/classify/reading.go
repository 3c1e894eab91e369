package classify

import (
	"math"

	"sitelens/internal/encoder"
)

// largestPooled is the most tokens whose buffers are kept for the next call.
const largestPooled = 1 << 14

// field is a stretch of text. Its weight counts as that many repetitions.
type field struct {
	text    string
	weight  float32
	hasLead bool // the first words count more, as a title would
}

// term is one row of the encoder that the input holds.
type term struct {
	row    int32
	weight float32
	uses   float32
	text   string // its first appearance
}

// reading is the state of one classification.
type reading struct {
	*Model
	tokens []encoder.Token
	terms  []term
	byRow  map[int32]int // index in terms

	length float32 // of the sum of the terms' vectors
	norm   float32 // of the terms' weights

	// Each has a number for every output: the topics, then the filtering categories.
	network, cosines, chances, scratch []float32
	evidence                           []float32 // and then one for every branch
	branches                           []branch
}

func newReading(m *Model) *reading {
	outputs, branches := len(m.Bias), len(m.BranchPriors)
	return &reading{
		Model: m, byRow: map[int32]int{},
		network: make([]float32, outputs), cosines: make([]float32, outputs),
		chances: make([]float32, outputs), scratch: make([]float32, outputs),
		evidence: make([]float32, outputs+branches), branches: make([]branch, branches),
	}
}

func (r *reading) release() {
	if max(cap(r.tokens), cap(r.terms)) > largestPooled {
		return
	}
	clear(r.terms) // They point into the caller's text.
	clear(r.byRow)
	r.terms = r.terms[:0]
	r.readings.Put(r)
}

// read gathers the fields' terms, and reports whether there was any word, known or not.
// A term's weight grows with its count to the power of 3/4, so that no repeated word drowns the rest.
func (r *reading) read(fields []field) (hasWords bool) {
	for _, f := range fields {
		hasWords = hasWords || encoder.HasWord(f.text)
		r.tokens = r.encoder.Tokens(r.tokens[:0], f.text)
		for i, token := range r.tokens {
			count := f.weight
			if f.hasLead {
				count *= 1 + r.LeadWeight*r.LeadTokens/(r.LeadTokens+float32(i))
			}
			index, seen := r.byRow[token.Row]
			if !seen {
				index = len(r.terms)
				r.byRow[token.Row] = index
				r.terms = append(r.terms, term{row: token.Row, text: f.text[token.Start:token.End]})
			}
			r.terms[index].weight += count * token.Weight * token.Weight
			r.terms[index].uses += min(f.weight, 1)
		}
	}
	for i := range r.terms {
		t := &r.terms[i]
		t.weight = sqrt(t.weight*sqrt(max(t.uses, 1))) * r.record(t.row).gate()
	}
	return hasWords
}

func sqrt(x float32) float32    { return float32(math.Sqrt(float64(x))) }
func sigmoid(x float32) float32 { return 1 / (1 + exp(-x)) }
func exp(x float32) float32     { return float32(math.Exp(float64(x))) }

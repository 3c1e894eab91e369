package textual

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"sitelens/internal/encoder"
)

const (
	networkMagic = "SLWIN\x00\x00\x01"
	width        = 48 // numbers that stand for a word
	reach        = 2  // words seen on either side
	mostHidden   = 128
)

var errNetworkFormat = errors.New("not a text network of this version")

// network scores a word from the five words around it and one farther word, its anchor.
// train/textual/network.py fits and writes it.
type network struct {
	bits            uint8
	step            float32 // of one unit in the table
	project, hidden *encoder.Matrix
	hiddenBias      []float32
	outputBias      []float32
	output          []float32 // a row for each output
	table           string    // for each bucket of features, width signed bytes
}

func readNetwork(data string) (*network, error) {
	var header struct {
		Magic                 [len(networkMagic)]byte
		Bits, Hidden, Outputs uint8
		Step                  float32
	}
	size, err := binary.Decode([]byte(data[:min(len(data), 32)]), binary.LittleEndian, &header)
	if err != nil || string(header.Magic[:]) != networkMagic || header.Hidden > mostHidden {
		return nil, errNetworkFormat
	}
	hidden, outputs := int(header.Hidden), int(header.Outputs)
	floats := make([]float32, hidden+outputs+hidden*outputs)
	end := min(len(data), size+4*len(floats))
	if _, err = binary.Decode([]byte(data[size:end]), binary.LittleEndian, floats); err != nil {
		return nil, errNetworkFormat
	}
	n := &network{
		bits: header.Bits, step: header.Step,
		hiddenBias: floats[:hidden], outputBias: floats[hidden:][:outputs], output: floats[hidden+outputs:],
	}
	if n.project, data, err = encoder.ReadMatrix(data[end:]); err != nil {
		return nil, err
	}
	if n.hidden, n.table, err = encoder.ReadMatrix(data); err != nil {
		return nil, err
	}
	if n.project.Len() != width || n.hidden.Len() != hidden || len(n.table) != width<<n.bits {
		return nil, errNetworkFormat
	}
	return n, nil
}

// input is what a network is told of a word besides its vector.
type input struct {
	features [7]uint32 // 0 for none
	anchor   int
}

type embedding [width]float32

// reader applies a network to one document. It works out a word's numbers only when they are needed.
type reader struct {
	*network
	projected []*embedding // by term

	words    []word
	inputs   []input
	embedded []embedding
	ready    []bool
}

func (n *network) reader(d *document) *reader {
	return &reader{network: n, projected: make([]*embedding, len(d.terms))}
}

// start moves on to a sentence.
func (r *reader) start(words []word, inputs []input) {
	r.words, r.inputs = words, inputs
	r.embedded = slices.Grow(r.embedded[:0], len(words))[:len(words)]
	r.ready = append(r.ready[:0], make([]bool, len(words))...)
}

func (r *reader) embed(i int) *embedding {
	e, t := &r.embedded[i], r.words[i].term
	if r.ready[i] {
		return e
	}
	if r.projected[t.id] == nil {
		r.projected[t.id] = new(embedding)
		r.project.Apply(&t.vector, r.projected[t.id][:])
	}
	var sum [width]int32
	for _, feature := range r.inputs[i].features {
		if feature != 0 {
			row := r.table[int(feature>>(32-r.bits))*width:][:width]
			for j := range sum {
				sum[j] += int32(int8(row[j])) //nolint:gosec // stored as signed
			}
		}
	}
	for j, x := range r.projected[t.id] {
		e[j] = x + float32(sum[j])*r.step
	}
	r.ready[i] = true
	return e
}

// score sets the outputs for word i.
func (r *reader) score(i int, out []float32) {
	var seen encoder.Vector
	for j := max(i-reach, 0); j <= min(i+reach, len(r.words)-1); j++ {
		copy(seen[(j-i+reach)*width:], r.embed(j)[:])
	}
	copy(seen[(2*reach+1)*width:], r.embed(r.inputs[i].anchor)[:])
	var buffer [mostHidden]float32
	hidden := buffer[:len(r.hiddenBias)]
	r.hidden.Apply(&seen, hidden)
	// A branch on the sign would be a coin toss for the processor.
	var active [mostHidden]uint8
	count := 0
	for j, bias := range r.hiddenBias {
		hidden[j] += bias
		active[count] = uint8(j) //nolint:gosec // below mostHidden
		count += int(flag(hidden[j] > 0))
	}
	for k := range out {
		weights, sum := r.output[k*len(hidden):][:len(hidden)], r.outputBias[k]
		for _, j := range active[:count] {
			sum += hidden[j] * weights[j]
		}
		out[k] = sum
	}
}

// softmax turns scores into chances, in place.
func softmax(scores []float32) {
	top, sum := slices.Max(scores), float32(0)
	for i, x := range scores {
		scores[i] = float32(math.Exp(float64(x - top)))
		sum += scores[i]
	}
	for i := range scores {
		scores[i] /= sum
	}
}

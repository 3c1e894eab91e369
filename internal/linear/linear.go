// Package linear applies small text models: a weighted sum over a text's hashed
// n-grams and its encoder vector. train/linear fits and writes them.
package linear

import (
	"encoding/binary"
	"errors"
	"math"
	"sync"

	"sitelens/internal/encoder"
)

const magic = "SLLIN\x00\x00\x01"

var errFormat = errors.New("not a linear model of this version")

// Model is safe for concurrent use.
type Model struct {
	shape
	encoder *encoder.Encoder
	outputs []output
	// table has, for each bucket, its value in a text's vector and then a signed weight for each output.
	table []byte
}

type output struct {
	Bias  float32
	Step  float32 // of one unit of a weight in the table
	Dense encoder.Vector
}

// Read returns the model in data, which it goes on using.
func Read(data []byte) (*Model, error) {
	var header struct {
		Magic   [len(magic)]byte
		Shape   shape
		Outputs uint8
	}
	headerBytes, err := binary.Decode(data, binary.LittleEndian, &header)
	if err != nil || string(header.Magic[:]) != magic || header.Shape.Bits > 24 {
		return nil, errFormat
	}
	m := &Model{shape: header.Shape, outputs: make([]output, header.Outputs)}
	outputBytes, err := binary.Decode(data[headerBytes:], binary.LittleEndian, m.outputs)
	m.table = data[headerBytes+outputBytes:]
	if err != nil || len(m.table) != (1+len(m.outputs))<<m.Bits {
		return nil, errFormat
	}
	m.encoder, err = encoder.Load()
	return m, err
}

// BuiltIn returns a function that reads an embedded model on first use. Such a
// model is part of the program, so a fault in it is a bug.
func BuiltIn(data []byte) func() *Model {
	return sync.OnceValue(func() *Model {
		m, err := Read(data)
		if err != nil {
			panic(err)
		}
		return m
	})
}

// Scores returns the raw score of each output. It is meant for a sentence or a
// paragraph: clip a long text, or score its parts.
func (m *Model) Scores(text string) []float64 {
	scores := make([]float64, len(m.outputs))
	stride, squares := 1+len(m.outputs), 0.0
	for _, bucket := range m.buckets(text) {
		row := m.table[int(bucket)*stride:][:stride]
		value := float64(row[0])
		squares += value * value
		for i, weight := range row[1:] {
			scores[i] += value * float64(int8(weight)) //nolint:gosec // stored as signed
		}
	}
	vector, length := m.encoder.Embed(text), max(math.Sqrt(squares), 1)
	for i := range scores {
		o := &m.outputs[i]
		scores[i] = scores[i]*float64(o.Step)/length + float64(o.Dense.Dot(&vector)+o.Bias)
	}
	return scores
}

// Probability returns the chance of the positive class under a two-class model.
func (m *Model) Probability(text string) float64 { return Sigmoid(m.Scores(text)[0]) }

// Sigmoid turns log-odds into a probability.
func Sigmoid(logOdds float64) float64 { return 1 / (1 + math.Exp(-logOdds)) }

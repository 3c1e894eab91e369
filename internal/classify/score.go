package classify

import (
	"iter"
	"slices"

	"sitelens/internal/encoder"
)

// record holds what the model knows of one encoder row, as 16-bit numbers: how much the row says
// about a topic at all, then the outputs that it is evidence for, each in 10 bits below a 6-bit strength.
type record string

const recordSize = 24

func (m *Model) record(row int32) record {
	return record(m.records[int(row)*recordSize:][:recordSize])
}

func (rec record) number(at int) uint16 { return uint16(rec[at]) | uint16(rec[at+1])<<8 }

func (rec record) gate() float32 { return float32(rec.number(0)) / 65535 }

func (rec record) evidence() iter.Seq2[int, float32] {
	return func(yield func(int, float32) bool) {
		for at := 2; at < recordSize; at += 2 {
			if n := rec.number(at); !yield(int(n&1023), float32(n>>10)/63) {
				return
			}
		}
	}
}

// score fills outputs. Two opinions add up: a small network on the mean of the terms' vectors, which
// knows the broad subject, and each term's own evidence, which tells siblings apart.
func (r *reading) score(signs []sign) {
	var vector, hidden encoder.Vector
	clear(r.scratch)
	r.norm = 0
	for _, t := range r.terms {
		r.encoder.Add(&vector, t.row, t.weight)
		r.norm += t.weight * t.weight
		for output, strength := range r.record(t.row).evidence() {
			r.scratch[output] += t.weight * strength
		}
	}
	r.length, r.norm = vector.Normalize(), max(sqrt(r.norm), 1e-6)
	for i, evidence := range r.scratch {
		r.outputs[i] = r.Bias[i] + evidence*r.evidenceScale(i)
	}

	r.hidden.Apply(&vector, hidden[:])
	for i, x := range hidden {
		hidden[i] = max(x+r.HiddenBias[i], 0)
	}
	r.addProducts(r.fromVector, &vector)
	r.addProducts(r.fromHidden, &hidden)

	topics, filters := r.outputs[:len(r.Topics)], r.outputs[len(r.Topics):]
	softmax(topics, r.Temperature)
	for topic, chance := range topics {
		for _, filter := range r.Filters[topic] {
			filters[filter] += r.FilterSubject * chance
		}
	}
	for _, s := range signs {
		filters[s.filter] += s.logOdds
	}
	for i, logOdds := range filters {
		filters[i] = 1 / (1 + exp(-logOdds))
	}
}

func (r *reading) evidenceScale(output int) float32 {
	if output < len(r.Topics) {
		return r.TopicEvidence / r.norm
	}
	return r.FilterEvidence / r.norm
}

func (r *reading) addProducts(head *encoder.Matrix, v *encoder.Vector) {
	head.Apply(v, r.scratch)
	for i, x := range r.scratch {
		r.outputs[i] += x
	}
}

func softmax(scores []float32, temperature float32) {
	var sum float32
	highest := slices.Max(scores)
	for i, x := range scores {
		scores[i] = exp((x - highest) / temperature)
		sum += scores[i]
	}
	for i := range scores {
		scores[i] /= sum
	}
}

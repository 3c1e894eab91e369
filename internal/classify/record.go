package classify

import "iter"

// record holds what the model knows of one encoder row: a gate byte, a trust byte, then its evidence.
type record string

const recordSize = 40

func (m *Model) record(row int32) record {
	return record(m.records[int(row)*recordSize:][:recordSize])
}

// gate is how much the row says about any topic, from 0 to 1.
func (rec record) gate() float32 { return float32(rec[0]) / 255 }

// trust is how far the row's vector is believed beside its evidence, from 0 to 1. It is 1 but for Chinese words.
func (rec record) trust() float32 { return float32(rec[1]) / 255 }

func (rec record) evidence() evidence { return evidence(rec[2:]) }

// evidence lists the outputs and branches that something speaks for, each in 10 bits below a 6-bit strength.
type evidence string

func (e evidence) all() iter.Seq2[int, float32] {
	return func(yield func(int, float32) bool) {
		for at := 0; at+1 < len(e); at += 2 {
			if n := uint16(e[at]) | uint16(e[at+1])<<8; !yield(int(n&1023), float32(n>>10)/63) {
				return
			}
		}
	}
}

func (e evidence) addTo(sums []float32, weight float32) {
	for target, strength := range e.all() {
		sums[target] += weight * strength
	}
}

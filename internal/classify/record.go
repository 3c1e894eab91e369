package classify

import "iter"

// record holds what the model knows of one encoder row: a gate byte, a trust byte, then the outputs
// and branches that the row is evidence for, each in 10 bits below a 6-bit strength.
type record string

const recordSize = 40

func (m *Model) record(row int32) record {
	return record(m.records[int(row)*recordSize:][:recordSize])
}

// gate is how much the row says about any topic, from 0 to 1.
func (rec record) gate() float32 { return float32(rec[0]) / 255 }

// trust is how far the row's vector is believed beside its evidence, from 0 to 1.
func (rec record) trust() float32 { return float32(rec[1]) / 255 }

func (rec record) evidence() iter.Seq2[int, float32] {
	return func(yield func(int, float32) bool) {
		for at := 2; at < recordSize; at += 2 {
			if n := uint16(rec[at]) | uint16(rec[at+1])<<8; !yield(int(n&1023), float32(n>>10)/63) {
				return
			}
		}
	}
}

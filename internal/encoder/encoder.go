// Package encoder turns text in many languages into tokens and vectors of one shared space.
//
// It is a table from words, word stems and two-word phrases to static vectors, built by
// train/topics/distil.py and read in place from the binary, so loading it costs nothing.
package encoder

import (
	_ "embed"
	"encoding/binary"
	"errors"
	"unsafe"
)

//go:embed encoder.bin
var builtin string

const (
	magic      = "SLENC\x00\x00\x01"
	headerSize = 16
	slotSize   = 8
	rowSize    = Dim / 2 // four bits a number
	rowBits    = 19
	weightBits = 8

	fnvOffset = 0xCBF29CE484222325
	fnvPrime  = 0x100000001B3
	golden    = 0x9E3779B97F4A7C15
)

// Encoder is safe for concurrent use.
type Encoder struct {
	slots []byte // open addressing: a 32-bit fingerprint above an entry
	rows  []byte
}

// Load returns the built-in encoder.
func Load() (*Encoder, error) {
	data := unsafe.Slice(unsafe.StringData(builtin), len(builtin)) //nolint:gosec // Only read; a copy would touch 40 MB at each start.
	if len(data) < headerSize || builtin[:len(magic)] != magic {
		return nil, errors.New("the built-in encoder has an unknown format")
	}
	rowsAt := headerSize + slotSize*int(binary.LittleEndian.Uint32(data[8:]))
	if len(data) != rowsAt+rowSize*int(binary.LittleEndian.Uint32(data[12:])) {
		return nil, errors.New("the built-in encoder is truncated")
	}
	return &Encoder{slots: data[headerSize:rowsAt], rows: data[rowsAt:]}, nil
}

// Rows returns the number of vectors; every Token.Row is below it.
func (e *Encoder) Rows() int { return len(e.rows) / rowSize }

// Add adds weight times the unit vector of a row to sum.
func (e *Encoder) Add(sum *Vector, row int32, weight float32) {
	addRow(sum, (*[rowSize]byte)(e.rows[int(row)*rowSize:]), weight*step)
}

// Embed returns the unit vector of a text, or zeros if it has no known word.
func (e *Encoder) Embed(text string) Vector {
	var (
		sum    Vector
		buffer [64]Token
	)
	for _, token := range e.Tokens(buffer[:0], text) {
		e.Add(&sum, token.Row, token.Weight)
	}
	sum.Normalize()
	return sum
}

// entry packs a row, a weight and flags.
type entry uint32

const (
	marksEnglish entry = 1 << (rowBits + weightBits + iota)
	marksForeign
	hasTwoSenses // another entry holds for text that is not English
	startsPhrase
	isFunctionWord // does not interrupt a phrase
)

func (n entry) row() int32      { return int32(n & (1<<rowBits - 1)) }
func (n entry) weight() float32 { return float32(uint8(n>>rowBits)) / 255 }

func (e *Encoder) find(key uint64) (entry, bool) {
	mixed := (key ^ key>>32) * golden
	fingerprint := uint32(mixed) | 1
	at := (mixed >> 32) * uint64(len(e.slots)/slotSize) >> 32 * slotSize
	for {
		slot := binary.LittleEndian.Uint64(e.slots[at:])
		if uint32(slot>>32) == fingerprint {
			return entry(slot), true
		}
		if slot == 0 {
			return 0, false
		}
		if at += slotSize; at == uint64(len(e.slots)) {
			at = 0
		}
	}
}

func extendKey(key uint64, letter rune) uint64 { return (key ^ uint64(letter)) * fnvPrime }

// pairKey is the key of a phrase or, with 0 as second, of a word's sense outside English.
func pairKey(first, second uint64) uint64 { return (first*golden>>7 ^ first ^ second) * fnvPrime }

package encoder

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"unsafe"
)

// Matrix holds many vectors at one byte a number, to compare another with all of them at once:
// a trained head, or an index for nearest neighbours. The zero value is empty.
type Matrix struct {
	rows   [][Dim]int8
	scales []float32
}

// ReadMatrix reads a matrix as train/topics/encoder.py writes it, and returns the bytes after it:
// a 32-bit count, a float32 scale for each row, then the rows. The matrix shares data's memory.
func ReadMatrix(data string) (*Matrix, string, error) {
	count := 0
	if len(data) >= 4 {
		count = int(binary.LittleEndian.Uint32([]byte(data[:4])))
	}
	if count == 0 || len(data) < 4+count*(4+Dim) {
		return nil, "", fmt.Errorf("%d bytes do not hold a matrix of %d rows", len(data), count)
	}
	m := &Matrix{scales: make([]float32, count)}
	for i := range m.scales {
		m.scales[i] = math.Float32frombits(binary.LittleEndian.Uint32([]byte(data[4+4*i:][:4])))
	}
	data = data[4+4*count:]
	m.rows = unsafe.Slice((*[Dim]int8)(unsafe.Pointer(unsafe.StringData(data))), count) //nolint:gosec // The length is checked above, bytes need no alignment, and rows are never written.
	return m, data[count*Dim:], nil
}

// Append adds v as the last row.
func (m *Matrix) Append(v *Vector) {
	var (
		whole [Dim]int16
		row   [Dim]int8
	)
	m.scales = append(m.scales, quantize(v, &whole, math.MaxInt8))
	for i, x := range &whole {
		row[i] = int8(x) //nolint:gosec // quantized to fit
	}
	m.rows = append(m.rows, row)
}

// Grow makes room for n more rows.
func (m *Matrix) Grow(n int) { m.rows, m.scales = slices.Grow(m.rows, n), slices.Grow(m.scales, n) }

// Len returns the number of rows.
func (m *Matrix) Len() int { return len(m.rows) }

// Row returns the vector at index.
func (m *Matrix) Row(index int) Vector {
	var v Vector
	for i, x := range &m.rows[index] {
		v[i] = float32(x) * m.scales[index]
	}
	return v
}

// Apply sets out[i], for each row i, to the dot product of that row and v.
func (m *Matrix) Apply(v *Vector, out []float32) {
	var whole [Dim]int16
	unit := quantize(v, &whole, math.MaxInt16) // 256 * 127 * 32767 fits 31 bits
	dotRows(m.rows, &whole, out[:len(m.rows)])
	for i, scale := range m.scales {
		out[i] = out[i] * unit * scale
	}
}

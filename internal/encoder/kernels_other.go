//go:build !amd64

package encoder

func addRow(sum *Vector, row *[rowSize]byte, scale float32) { addRowPortable(sum, row, scale) }

func dotRows(rows [][Dim]int8, v *[Dim]int16, out []float32) { dotRowsPortable(rows, v, out) }

func dot(a, b *Vector) float32 { return dotPortable(a, b) }

func addScaled(sum, v *Vector, scale float32) { addScaledPortable(sum, v, scale) }

func divide(v *Vector, by float32) { dividePortable(v, by) }

func largest(v *Vector) float32 { return largestPortable(v) }

func round(v *Vector, out *[Dim]int16, times, by float32) { roundPortable(v, out, times, by) }

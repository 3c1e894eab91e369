//go:build !amd64

package encoder

func addRow(sum *Vector, row *[rowSize]byte, scale float32) { addRowPortable(sum, row, scale) }

func dotRow(row *[Dim]int8, v *[Dim]int16) int32 { return dotRowPortable(row, v) }

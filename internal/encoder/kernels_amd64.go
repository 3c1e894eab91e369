package encoder

import "golang.org/x/sys/cpu"

func addRow(sum *Vector, row *[rowSize]byte, scale float32) {
	if cpu.X86.HasAVX2 {
		addRowAVX2(sum, row, scale)
		return
	}
	addRowPortable(sum, row, scale)
}

func dotRow(row *[Dim]int8, v *[Dim]int16) int32 {
	if cpu.X86.HasAVX2 {
		return dotRowAVX2(row, v)
	}
	return dotRowPortable(row, v)
}

//go:noescape
func addRowAVX2(sum *Vector, row *[rowSize]byte, scale float32)

//go:noescape
func dotRowAVX2(row *[Dim]int8, v *[Dim]int16) int32

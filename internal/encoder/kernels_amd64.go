package encoder

import "golang.org/x/sys/cpu"

func addRow(sum *Vector, row *[rowSize]byte, scale float32) {
	if cpu.X86.HasAVX2 {
		addRowAVX2(sum, row, scale)
		return
	}
	addRowPortable(sum, row, scale)
}

func dotRows(rows [][Dim]int8, v *[Dim]int16, out []float32) {
	if cpu.X86.HasAVX2 {
		dotRowsAVX2(rows, v, out)
		return
	}
	dotRowsPortable(rows, v, out)
}

func dot(a, b *Vector) float32 {
	if cpu.X86.HasAVX2 {
		return dotAVX2(a, b)
	}
	return dotPortable(a, b)
}

func addScaled(sum, v *Vector, scale float32) {
	if cpu.X86.HasAVX2 {
		addScaledAVX2(sum, v, scale)
		return
	}
	addScaledPortable(sum, v, scale)
}

func divide(v *Vector, by float32) {
	if cpu.X86.HasAVX2 {
		divideAVX2(v, by)
		return
	}
	dividePortable(v, by)
}

func largest(v *Vector) float32 {
	if cpu.X86.HasAVX2 {
		return largestAVX2(v)
	}
	return largestPortable(v)
}

func round(v *Vector, out *[Dim]int16, times, by float32) {
	if cpu.X86.HasAVX2 {
		roundAVX2(v, out, times, by)
		return
	}
	roundPortable(v, out, times, by)
}

//go:noescape
func addRowAVX2(sum *Vector, row *[rowSize]byte, scale float32)

//go:noescape
func dotRowsAVX2(rows [][Dim]int8, v *[Dim]int16, out []float32)

//go:noescape
func dotAVX2(a, b *Vector) float32

//go:noescape
func addScaledAVX2(sum, v *Vector, scale float32)

//go:noescape
func divideAVX2(v *Vector, by float32)

//go:noescape
func largestAVX2(v *Vector) float32

//go:noescape
func roundAVX2(v *Vector, out *[Dim]int16, times, by float32)

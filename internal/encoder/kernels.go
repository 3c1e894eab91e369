package encoder

// addRowPortable adds scale times a row of four-bit levels, centred on zero, to sum.
// The conversions forbid fused multiply-adds, so that every processor gives the same bits.
func addRowPortable(sum *Vector, row *[rowSize]byte, scale float32) {
	for i, pair := range row {
		sum[i] += float32((float32(pair&15) - 7.5) * scale)
		sum[i+rowSize] += float32((float32(pair>>4) - 7.5) * scale)
	}
}

func dotRowPortable(row *[Dim]int8, v *[Dim]int16) int32 {
	var sum int32
	for i, x := range row {
		sum += int32(x) * int32(v[i])
	}
	return sum
}

package encoder

import "math"

// addRowPortable adds scale times a row of four-bit levels, centred on zero, to sum.
// The conversions forbid fused multiply-adds, so that every processor gives the same bits.
func addRowPortable(sum *Vector, row *[rowSize]byte, scale float32) {
	for i, pair := range row {
		sum[i] += float32((float32(pair&15) - 7.5) * scale)
		sum[i+rowSize] += float32((float32(pair>>4) - 7.5) * scale)
	}
}

func dotRowsPortable(rows [][Dim]int8, v *[Dim]int16, out []float32) {
	for r := range rows {
		var sum int32
		for i, x := range &rows[r] {
			sum += int32(x) * int32(v[i])
		}
		out[r] = float32(sum)
	}
}

// dotPortable adds in the order that sixteen vector lanes do.
func dotPortable(a, b *Vector) float32 {
	var lanes [16]float32
	for i, x := range a {
		lanes[i%len(lanes)] += float32(x * b[i])
	}
	for half := len(lanes) / 2; half > 0; half /= 2 {
		for i := range half {
			lanes[i] += lanes[i+half]
		}
	}
	return lanes[0]
}

func addScaledPortable(sum, v *Vector, scale float32) {
	for i, x := range v {
		sum[i] += float32(scale * x)
	}
}

func dividePortable(v *Vector, by float32) {
	for i := range v {
		v[i] /= by
	}
}

func largestPortable(v *Vector) (top float32) {
	for _, x := range v {
		top = max(top, x, -x)
	}
	return top
}

func roundPortable(v *Vector, out *[Dim]int16, times, by float32) {
	for i, x := range v {
		out[i] = int16(math.RoundToEven(float64(x * times / by)))
	}
}

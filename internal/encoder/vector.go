package encoder

import "math"

// Dim is the length of a vector.
const Dim = 256

// step is the distance between two of the 16 levels that a stored number can take.
const step = 0.335 / 16

// Vector is a point in the encoder's space.
type Vector [Dim]float32

// Dot returns the dot product, which for unit vectors is the cosine.
func (v *Vector) Dot(other *Vector) float32 {
	var sum float32
	for i, x := range v {
		sum += x * other[i]
	}
	return sum
}

// AddScaled adds scale times other to v.
func (v *Vector) AddScaled(other *Vector, scale float32) {
	for i, x := range other {
		v[i] += scale * x
	}
}

// Normalize scales v to unit length, unless it is zero, and returns its former length.
func (v *Vector) Normalize() float32 {
	length := float32(math.Sqrt(float64(v.Dot(v))))
	if length > 0 {
		for i := range v {
			v[i] /= length
		}
	}
	return length
}

// quantize writes v as whole numbers no larger than limit, and returns the value of one unit.
func quantize[T int8 | int16](v *Vector, out *[Dim]T, limit float32) float32 {
	var largest float32
	for _, x := range v {
		largest = max(largest, x, -x)
	}
	if largest == 0 {
		return 0
	}
	for i, x := range v {
		out[i] = T(math.RoundToEven(float64(x * limit / largest)))
	}
	return largest / limit
}

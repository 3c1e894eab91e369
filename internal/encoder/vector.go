package encoder

import "math"

// Dim is the length of a vector.
const Dim = 256

// step is the distance between two of the 16 levels that a stored number can take.
const step = 0.335 / 16

// Vector is a point in the encoder's space.
type Vector [Dim]float32

// Dot returns the dot product, which for unit vectors is the cosine.
func (v *Vector) Dot(other *Vector) float32 { return dot(v, other) }

// AddScaled adds scale times other to v.
func (v *Vector) AddScaled(other *Vector, scale float32) { addScaled(v, other, scale) }

// Normalize scales v to unit length, unless it is zero, and returns its former length.
func (v *Vector) Normalize() float32 {
	length := float32(math.Sqrt(float64(v.Dot(v))))
	if length > 0 {
		divide(v, length)
	}
	return length
}

// quantize writes v as whole numbers no larger than limit, and returns the value of one unit.
func quantize(v *Vector, out *[Dim]int16, limit float32) float32 {
	top := largest(v)
	if top == 0 {
		return 0
	}
	round(v, out, limit, top)
	return top / limit
}

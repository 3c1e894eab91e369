package classify

import "math"

// logSum adds up the exponentials of scores without overflow. The zero value is empty.
type logSum struct{ highest, sum float32 }

func (l *logSum) add(score float32) {
	switch {
	case l.sum == 0:
		l.highest, l.sum = score, 1
	case score > l.highest:
		l.highest, l.sum = score, l.sum*exp(l.highest-score)+1
	default:
		l.sum += exp(score - l.highest)
	}
}

func (l *logSum) value() float32 { return l.highest + float32(math.Log(float64(l.sum))) }

// share returns the softmax of a score that was added.
func (l *logSum) share(score float32) float32 { return exp(score-l.highest) / l.sum }

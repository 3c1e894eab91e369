package linear

import (
	"encoding/binary"
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"

	"sitelens/internal/testenv"
)

func TestBucketsMatchTraining(t *testing.T) {
	data, err := os.ReadFile("testdata/buckets.json")
	testenv.Check(t, err)
	var golden map[string][]uint32
	testenv.Check(t, json.Unmarshal(data, &golden))
	for text, want := range golden {
		if got := (shape{Bits: 12, Pieces: true}).buckets(text); !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}

// oneWordModel scores only the word "good".
func oneWordModel(tb testing.TB) []byte {
	tb.Helper()
	data, err := binary.Append([]byte(magic+"\x0c\x00\x01"), binary.LittleEndian, output{Bias: -1, Step: 0.5})
	testenv.Check(tb, err)
	table := make([]byte, 2<<12)
	bucket := hashLetters([]rune("good")) * 0x9E3779B1 >> 20
	table[2*bucket], table[2*bucket+1] = 200, 6
	return append(data, table...)
}

func TestScores(t *testing.T) {
	m, err := Read(oneWordModel(t))
	testenv.Check(t, err)
	for text, want := range map[string]float64{"so GOOD, good!": 2, "goods": -1, "": -1} {
		if got := m.Scores(text)[0]; math.Abs(got-want) > 1e-6 {
			t.Errorf("%q scores %v, want %v", text, got, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	whole := oneWordModel(f)
	f.Add(whole, "good \xff 日本")
	f.Add(whole[:len(whole)-1], "good")
	f.Add(whole[:20], "")
	f.Fuzz(func(t *testing.T, data []byte, text string) {
		if m, err := Read(data); err == nil && len(m.Scores(text)) != len(m.outputs) {
			t.Error("an output has no score")
		}
	})
}

package encoder

import (
	"encoding/json"
	"math"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sitelens/internal/testenv"
)

func load(tb testing.TB) *Encoder {
	tb.Helper()
	e, err := Load()
	testenv.Check(tb, err)
	return e
}

// The golden file comes from the Python tokenizer that training uses.
func TestTokensMatchTraining(t *testing.T) {
	data, err := os.ReadFile("testdata/tokens.json")
	testenv.Check(t, err)
	var golden map[string][][2]float64
	testenv.Check(t, json.Unmarshal(data, &golden))
	if len(golden) < 30 {
		t.Fatalf("only %d golden texts", len(golden))
	}
	e := load(t)
	for text, want := range golden {
		got := e.Tokens(nil, text)
		same := len(got) == len(want)
		for i := 0; same && i < len(got); i++ {
			same = float64(got[i].Row) == want[i][0] && math.Abs(float64(got[i].Weight)-want[i][1]) < 1e-3
		}
		if !same {
			t.Errorf("%q:\n got %v\nwant %v", text, got, want)
		}
	}
}

func TestLanguagesShareOneSpace(t *testing.T) {
	e := load(t)
	football, cooking := e.Embed("football match goal"), e.Embed("soup recipe with onions")
	for _, text := range []string{"Fußballspiel Tor", "partido de fútbol", "футбольный матч", "足球比赛", "サッカーの試合", "مباراة كرة القدم", "축구 경기", "ฟุตบอล"} {
		if v := e.Embed(text); v.Dot(&football) < v.Dot(&cooking)+0.2 {
			t.Errorf("%q: %.2f to football, %.2f to cooking", text, v.Dot(&football), v.Dot(&cooking))
		}
	}
}

func TestWordsAreReadInTheTextsLanguage(t *testing.T) {
	e := load(t)
	english, german := e.Tokens(nil, "war broke out between the countries"), e.Tokens(nil, "war das wirklich nicht schön")
	if german[0].Weight > english[0].Weight/5 {
		t.Errorf(`"war" weighs %v in English and %v in German, where it is "was"`, english[0].Weight, german[0].Weight)
	}
	english, german = e.Tokens(nil, "kinder words would have helped"), e.Tokens(nil, "Kinder spielen nicht draußen")
	if children := e.Tokens(nil, "children"); german[0].Row != children[0].Row || german[0].Row == english[0].Row {
		t.Errorf(`"kinder" is row %d in English and %d in German; "children" is %d`, english[0].Row, german[0].Row, children[0].Row)
	}
}

func TestKernelsMatchThePortableCode(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		row := rapid.Make[[rowSize]byte]().Draw(t, "row")
		scale := rapid.Float32Range(-9, 9).Draw(t, "scale")
		var fast, portable Vector
		for range 2 {
			addRow(&fast, &row, scale)
			addRowPortable(&portable, &row, scale)
		}
		if fast != portable {
			t.Fatalf("addRow: %v, want %v", fast, portable)
		}
		check := func(kernel string, same bool) {
			if !same {
				t.Fatalf("%s differs from the portable code", kernel)
			}
		}
		rows, v := rapid.Make[[2][Dim]int8]().Draw(t, "rows"), rapid.Make[[Dim]int16]().Draw(t, "vector")
		var got, want [2]float32
		dotRows(rows[:], &v, got[:])
		dotRowsPortable(rows[:], &v, want[:])
		check("dotRows", got == want)

		other := Vector(rapid.SliceOfN(rapid.Float32Range(-9, 9), Dim, Dim).Draw(t, "other"))
		check("dot", dot(&fast, &other) == dotPortable(&fast, &other))
		addScaled(&fast, &other, scale)
		addScaledPortable(&portable, &other, scale)
		check("addScaled", fast == portable)
		divide(&fast, 3)
		dividePortable(&portable, 3)
		check("divide", fast == portable)
		top := largest(&fast)
		check("largest", top == largestPortable(&fast))
		var whole [Dim]int16
		round(&fast, &v, math.MaxInt16, top+1)
		roundPortable(&fast, &whole, math.MaxInt16, top+1)
		check("round", v == whole)
	})
}

func TestMatrixKeepsDotProducts(t *testing.T) {
	e := load(t)
	rows, query := []Vector{e.Embed("tennis racket"), e.Embed("mortgage rates"), {}}, e.Embed("wimbledon")
	var m Matrix
	for i := range rows {
		m.Append(&rows[i])
	}
	got := make([]float32, m.Len())
	m.Apply(&query, got)
	for i := range rows {
		if want := rows[i].Dot(&query); math.Abs(float64(got[i]-want)) > 0.005 {
			t.Errorf("row %d: %f, want %f", i, got[i], want)
		}
	}
	if _, _, err := ReadMatrix("\x02\x00\x00\x00short"); err == nil {
		t.Error("a truncated matrix was read")
	}
}

func FuzzTokens(f *testing.F) {
	for _, seed := range []string{"League of Legends", "㍿ｶﾞ\u0640\xff中文", "กำลังทำงาน", strings.Repeat("ab", 40), "İstanbul ﷺ"} {
		f.Add(seed)
	}
	e := load(f)
	f.Fuzz(func(t *testing.T, text string) {
		for _, token := range e.Tokens(nil, text) {
			if token.Start < 0 || token.Start > token.End || int(token.End) > len(text) || int(token.Row) >= e.Rows() || !(token.Weight >= 0 && token.Weight <= 1) {
				t.Fatalf("%+v", token)
			}
		}
	})
}

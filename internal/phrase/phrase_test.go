package phrase

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

const table = "# comment\tkid\nchild\tkid, kids' games, раскраск*, 子ども\nshop\tadd to cart\n"

func TestFind(t *testing.T) {
	for text, want := range map[string][]string{
		"KID":                   {"kid"},
		"kidney skid":           nil,
		"Kids’ Games, kid, kid": {"kids' games", "kid"},
		"Лучшие РАСКРАСКИ":      {"раскраск"},
		"web子どもgames":           {"子ども"},
		"add to cart":           nil,
	} {
		if got := Parse(table).Find(text).Phrases("child"); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestWords(t *testing.T) {
	for text, want := range map[string]int{"": 0, "it's a - b": 3, "子どものゲーム ok": 4} {
		if got := Words(text); got != want {
			t.Errorf("%q has %d words, want %d", text, got, want)
		}
	}
}

func FuzzFind(f *testing.F) {
	f.Add("a kid \xff子ども", uint8(9))
	list := Parse(table)
	f.Fuzz(func(t *testing.T, text string, limit uint8) {
		for _, m := range list.Find(text) {
			if !strings.Contains(strings.ReplaceAll(strings.ToLower(text), "’", "'"), m.Phrase) {
				t.Errorf("%q is not in %q", m.Phrase, text)
			}
		}
		if clipped := Clip(text, int(limit)); len(clipped) > int(limit) || utf8.ValidString(text) && !utf8.ValidString(clipped) {
			t.Errorf("Clip(%q, %d) = %q", text, limit, clipped)
		}
	})
}

package table

import (
	"encoding/csv"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestReadPicksColumnsByName(t *testing.T) {
	columns := []Column{{Names: []string{"text"}}, {Names: []string{"label", "labels"}}, {Names: []string{"lang"}, Optional: true}}
	for input, want := range map[string][]Row{
		"Export of March\n\nLabel;Text\nx|y;\"two\nlines\"\nz; last\n":           {{4, []string{"two\nlines", "x|y", ""}}, {6, []string{"last", "z", ""}}},
		"text,label\n# a \"note\n\"# a note, saved\",\n\"## Title\n# more\",x\n": {{4, []string{"## Title\n# more", "x", ""}}},
		"text\tlabel\nA 12\" pizza\t\"x\"\n":                                     {{2, []string{`A 12" pizza`, "x", ""}}},
		"```json\n[\n {\"text\":\"one\",\"label\":497}\n]\n```\n":                {{1, []string{"one", "497", ""}}},
		`{"text":"one","labels":["x","y"],"lang":"en"}`:                          {{1, []string{"one", "x|y", "en"}}},
	} {
		var got []Row
		for row, err := range Read(strings.NewReader(input), columns...) {
			if err != nil {
				t.Fatal(err)
			}
			got = append(got, row)
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v, want %+v", input, got, want)
		}
	}
}

func TestATextIsNeverTakenForAHeader(t *testing.T) {
	for input, want := range map[string]string{
		"Title\none\ntwo\n":                             "one two ",
		"Export of March\n\ntext\none\n":                "one ",
		"Export of March\nid,title\n1,one\n":            "one ",
		"id;text\n1;\"one\ntwo\"\n":                     "one\ntwo ",
		"text\none\nTitle\nphoto, text, video\n":        "one Title photo, text, video ",
		"one\nTitle\ntwo\n":                             "line 2 could be a header",
		"one\ntwo\ntext\nthree\n":                       "line 3 could be a header",
		"Send a photo, text, or video\none, two\nthree": "line 1 could be a header",
	} {
		got := ""
		for row, err := range Read(strings.NewReader(input), Column{Names: []string{"text", "title"}}) {
			if err != nil {
				got, _, _ = strings.Cut(err.Error(), " or ")
			} else {
				got += row.Values[0] + " "
			}
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", input, got, want)
		}
	}
}

func TestAJSONListIsStreamed(t *testing.T) {
	for input, want := range map[string]string{"[\n\"a\",\n\"b\"": "never closed", "[\"a\", \"b\",": "not valid JSON", `["a", "b" "c"]`: "not valid JSON"} {
		var rows int
		var last error
		for _, err := range Read(strings.NewReader(input), Column{Names: []string{"text"}}) {
			if last = err; err == nil {
				rows++
			}
		}
		if rows != 2 || last == nil || !strings.Contains(last.Error(), want) {
			t.Errorf("%q: %d rows, then %v", input, rows, last)
		}
	}
}

func FuzzReadGivesBackWhatWasWritten(f *testing.F) {
	f.Add("a \"b\"", "c,\nd", uint8(0))
	f.Add(" x", "", uint8(2))
	f.Fuzz(func(t *testing.T, text, label string, pick uint8) {
		if !utf8.ValidString(text) || !utf8.ValidString(label) || strings.ContainsRune(text+label, '\r') {
			t.Skip()
		}
		var file strings.Builder
		w := csv.NewWriter(&file)
		w.Comma = rune(separators[int(pick)%len(separators)])
		if err := w.WriteAll([][]string{{"id", "text", "label"}, {"1", text, label}, {"2", "last", "row"}}); err != nil {
			t.Fatal(err)
		}
		var got [][]string
		for row, err := range Read(strings.NewReader(file.String()), Column{Names: []string{"text"}}, Column{Names: []string{"label"}}) {
			if err != nil {
				t.Fatal(err)
			}
			got = append(got, row.Values)
		}
		if want := [][]string{{trim(text), trim(label)}, {"last", "row"}}; !reflect.DeepEqual(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func TestWriterKeepsFormulasAsText(t *testing.T) {
	var out strings.Builder
	w := NewWriter(&out)
	if err := w.Write("=1+1", "@cmd", " +A1", "-0.5", "a,b", "plain"); err != nil {
		t.Fatal(err)
	}
	if err := w.Flush(); err != nil {
		t.Fatal(err)
	}
	if want := "'=1+1,'@cmd,' +A1,-0.5,\"a,b\",plain\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}

// Each of these would take minutes if reading were quadratic.
func TestHugeInputsEndWithARowOrAnError(t *testing.T) {
	for input, want := range map[string]string{
		strings.Repeat("x", 15<<20):              "",
		strings.Repeat("x", 17<<20):              "too long",
		strings.Repeat("\n", 2<<20) + "x":        "too many empty lines",
		"text\n\"" + strings.Repeat("\n", 1<<20): "never closed",
	} {
		seen := 0
		for _, err := range Read(strings.NewReader(input), Column{Names: []string{"text"}}) {
			if seen++; (err == nil) != (want == "") || (err != nil && !strings.Contains(err.Error(), want)) {
				t.Errorf("%.10q: %v, want %q", input, err, want)
			}
		}
		if seen != 1 {
			t.Errorf("%.10q gave %d results", input, seen)
		}
	}
}

package table

import (
	"reflect"
	"strings"
	"testing"
)

func TestReadPicksColumnsByName(t *testing.T) {
	columns := []Column{{Names: []string{"text"}}, {Names: []string{"label", "labels"}}, {Names: []string{"lang"}, Optional: true}}
	for input, want := range map[string][]Row{
		"Export of March\n\nLabel;Text\nx|y;\"two\nlines\"\nz; last\n": {{4, []string{"two\nlines", "x|y", ""}}, {6, []string{"last", "z", ""}}},
		`{"text":"one","labels":["x","y"],"lang":"en"}`:                {{1, []string{"one", "x|y", "en"}}},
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

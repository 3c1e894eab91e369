// Package table reads lists and tables as people save them (a value a line,
// CSV with any usual separator, JSON or JSON Lines), and writes CSV that is safe
// to open in a spreadsheet.
package table

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"unicode"
)

// Column describes a column to read.
type Column struct {
	// Names are the headers or JSON keys it may have, the most preferred first.
	// Case, spaces and punctuation are ignored.
	Names []string
	// Optional columns read as "" when the file lacks them.
	Optional bool
	// Recognize, on the first column, lets it be found by its values in a file
	// with no known header. Without it, such a file is read a line a row if no
	// other column is required, and is an error otherwise.
	Recognize func(value string) bool
	// NeedsHeader, on the first column, makes a file with no known header an error.
	NeedsHeader bool
}

// Row holds one value for each column asked for, without surrounding space.
// A JSON list becomes its items joined by "|".
type Row struct {
	Line   int // from 1; in a JSON document, the item's number
	Values []string
}

// RowError spoils one row only: reading can go on. Any other error is the last.
type RowError struct {
	Line int
	Err  error
}

func (e *RowError) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }
func (e *RowError) Unwrap() error { return e.Err }

// Read streams the rows of r. It finds the format from the content, and skips
// empty rows, "#" comments and anything above the header.
func Read(r io.Reader, columns ...Column) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		src := newLines(r)
		first, ok := src.peek(0)
		for i := 1; ok && isComment(first.text) && i < sampleLines; i++ {
			first, ok = src.peek(i)
		}
		switch {
		case !ok:
		case strings.HasPrefix(first.text, "PK\x03\x04") || strings.HasPrefix(first.text, "\x1f") || strings.ContainsRune(first.text, 0):
			yield(Row{}, errors.New("this is not a text file: unpack it, or save the sheet as CSV"))
			return
		case looksLikeJSON(first.text):
			if !readJSON(src, first, columns, yield) {
				return
			}
		default:
			l, err := findLayout(src, columns)
			if err != nil {
				yield(Row{}, err)
				return
			}
			if !l.read(src, yield) {
				return
			}
		}
		if err := src.failure(); err != nil {
			yield(Row{}, err)
		}
	}
}

// locate returns where each column is among names, or -1, and whether every
// required column is there.
func locate(columns []Column, names []string) (indexes []int, complete bool) {
	folded := make([]string, len(names))
	for i, name := range names {
		folded[i] = fold(name)
	}
	complete = true
	for _, column := range columns {
		index := -1
		for _, name := range column.Names {
			if index = slices.Index(folded, fold(name)); index >= 0 {
				break
			}
		}
		indexes = append(indexes, index)
		complete = complete && (index >= 0 || column.Optional)
	}
	return indexes, complete && slices.Max(indexes) >= 0
}

func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '.' {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

func pick(cells []string, indexes []int) []string {
	values := make([]string, len(indexes))
	for i, index := range indexes {
		if index >= 0 && index < len(cells) {
			values[i] = trim(cells[index])
		}
	}
	return values
}

// trim also drops the invisible characters that copying from a web page leaves.
func trim(s string) string {
	return strings.TrimFunc(s, func(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\uFEFF' || r == '\x1a' })
}

func requiredNames(columns []Column) string {
	var names []string
	for i, column := range columns {
		if !column.Optional || i == 0 {
			names = append(names, fmt.Sprintf("%q", column.Names[0]))
		}
	}
	return strings.Join(names, ", ")
}

package table

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"
	"unicode"
)

// Writer writes CSV in which no cell can act as a spreadsheet formula.
type Writer struct {
	csv   *csv.Writer
	cells []string
}

// NewWriter returns a buffered Writer: call Flush at the end.
func NewWriter(w io.Writer) *Writer { return &Writer{csv: csv.NewWriter(w)} }

// Write adds one row.
func (w *Writer) Write(cells ...string) error {
	w.cells = w.cells[:0]
	for _, cell := range cells {
		if isFormula(cell) {
			cell = "'" + cell
		}
		w.cells = append(w.cells, cell)
	}
	return w.csv.Write(w.cells)
}

// Flush writes what is buffered and returns the first error so far.
func (w *Writer) Flush() error {
	w.csv.Flush()
	return w.csv.Error()
}

func isFormula(cell string) bool {
	start := strings.TrimLeft(cell, " \n")
	if start == "" || !strings.ContainsAny(start[:1], "=+-@\t\r") {
		return false
	}
	_, notNumber := strconv.ParseFloat(cell, 64)
	return notNumber != nil
}

// OneLine makes text safe to print as a cell: it puts spaces for line ends, and for
// the control characters by which a page could drive a terminal.
func OneLine(text string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text))
}

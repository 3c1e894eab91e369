// Package sortedlines is a read-only map kept as text: lines of key, tab and
// value, in byte order. It is searched where it lies, so a table of a million
// rows costs nothing to open and gives the garbage collector nothing to scan.
package sortedlines

import (
	"bytes"
	"iter"
	"slices"
	"strings"
)

// Table is the text. The zero value is empty.
type Table []byte

// Row is one entry. Neither part may hold a control character, but a Value may hold tabs.
type Row struct{ Key, Value string }

// Build sorts rows in place and writes them. Of rows with one key it keeps the
// least value. It also returns the number of keys.
func Build(rows []Row) (Table, int) {
	slices.SortFunc(rows, func(a, b Row) int {
		if c := strings.Compare(a.Key, b.Key); c != 0 {
			return c
		}
		return strings.Compare(a.Value, b.Value)
	})
	rows = slices.CompactFunc(rows, func(a, b Row) bool { return a.Key == b.Key })
	size := 0
	for _, row := range rows {
		size += len(row.Key) + len(row.Value) + 2
	}
	t := make(Table, 0, size)
	for _, row := range rows {
		t = append(append(append(append(t, row.Key...), '\t'), row.Value...), '\n')
	}
	return t, len(rows)
}

// Get returns the value of key.
func (t Table) Get(key string) (string, bool) {
	for len(t) > 0 {
		start := bytes.LastIndexByte(t[:len(t)/2], '\n') + 1
		line, after, _ := bytes.Cut(t[start:], []byte{'\n'})
		k, value, _ := bytes.Cut(line, []byte{'\t'})
		switch {
		case string(k) == key:
			return string(value), true
		case string(k) < key:
			t = after
		default:
			t = t[:start]
		}
	}
	return "", false
}

// All yields the keys and values in order.
func (t Table) All() iter.Seq2[string, string] {
	return func(yield func(key, value string) bool) {
		for line := range bytes.Lines(t) {
			key, value, _ := strings.Cut(string(bytes.TrimSuffix(line, []byte{'\n'})), "\t")
			if !yield(key, value) {
				return
			}
		}
	}
}

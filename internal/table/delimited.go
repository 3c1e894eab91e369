package table

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

const (
	separators = ",;\t|"
	// sampleLines is how far down the header, or the pattern of the values, is sought.
	sampleLines = 20
)

// layout is how a file of text lines holds the columns.
type layout struct {
	skip      int  // lines before the first row
	separator rune // 0 when a row is a whole line
	width     int  // cells in the header; 0 without one
	indexes   []int
}

func findLayout(src *lines, columns []Column) (layout, error) {
	recognize := columns[0].Recognize
	var sample []line
	for i := range sampleLines {
		next, ok := src.peek(i)
		if !ok {
			break
		}
		if l, ok := asHeader(next, columns); ok {
			if recognize == nil && !needsHeader(columns) && l.mayBeText(src, i, len(sample), fold(next.text) == fold(columns[0].Names[0])) {
				return l, fmt.Errorf("line %d could be a header or a %s: if it is the header, name the column; if not, add the first line %[2]q", next.number, columns[0].Names[0])
			}
			return l, nil
		}
		if isComment(next.text) {
			continue
		}
		sample = append(sample, next)
		if recognize != nil && !strings.ContainsAny(next.text, separators) && recognize(unquote(next.text)) {
			break // values have begun, so no header can follow
		}
	}
	if needsHeader(columns) {
		return layout{}, fmt.Errorf("no header row found: it must name %s", requiredNames(columns))
	}
	l := layout{indexes: slices.Repeat([]int{-1}, len(columns))}
	l.indexes[0] = 0
	if recognize == nil {
		return l, nil
	}
	return l, l.findByValues(sample, columns[0])
}

func needsHeader(columns []Column) bool {
	return columns[0].NeedsHeader || slices.ContainsFunc(columns[1:], func(c Column) bool { return !c.Optional })
}

// mayBeText reports whether the header, which is unread line number at, could as well be one of a
// list of texts, as "Title" or "Send a photo, text, or video" can. The lines above it would be lost.
func (l layout) mayBeText(src *lines, at, above int, isUsualName bool) bool {
	if l.separator == 0 {
		return above > 1 || above == 1 && !isUsualName
	}
	row, ok := src.peek(at + 1)
	if !ok {
		return above > 1
	}
	return !isComment(row.text) && !strings.Contains(row.text, `"`) && len(split(row.text, l.separator)) != l.width
}

func asHeader(candidate line, columns []Column) (layout, bool) {
	if !strings.ContainsAny(candidate.text, separators) {
		indexes, ok := locate(columns, []string{candidate.text})
		return layout{skip: candidate.number, width: 1, indexes: indexes}, ok && !isComment(candidate.text)
	}
	for _, separator := range separators {
		cells := split(candidate.text, separator)
		if indexes, ok := locate(columns, cells); ok && len(cells) > 1 {
			return layout{skip: candidate.number, separator: separator, width: len(cells), indexes: indexes}, true
		}
	}
	return layout{}, false
}

// findByValues looks for the one column whose values are recognized more often
// than the whole lines are.
func (l *layout) findByValues(sample []line, column Column) error {
	whole := 0
	for _, s := range sample {
		if column.Recognize(unquote(s.text)) {
			whole++
		}
	}
	for _, separator := range separators {
		hits, firstHit, multiCell := map[int]int{}, map[int]int{}, 0
		for _, s := range sample {
			cells := split(s.text, separator)
			if len(cells) < 2 {
				continue
			}
			multiCell++
			for i, cell := range cells {
				if column.Recognize(trim(cell)) {
					if hits[i]++; hits[i] == 1 {
						firstHit[i] = s.number
					}
				}
			}
		}
		var found []int
		for i, n := range hits {
			if 2*n >= multiCell && 2*multiCell > len(sample) {
				found = append(found, i)
			}
		}
		switch {
		case len(found) == 0 || (whole == len(sample) && (whole == 1 || multiCell < whole)):
		case len(found) > 1 || whole == len(sample):
			return fmt.Errorf("line %d: cannot tell which part holds the %s: add a header row that names it %q", sample[0].number, column.Names[0], column.Names[0])
		default:
			l.separator, l.indexes[0], l.skip = separator, found[0], firstHit[found[0]]-1
			return nil
		}
	}
	return nil
}

func (l layout) read(src *lines, yield func(Row, error) bool) bool {
	for range l.skip {
		src.next()
	}
	if l.separator == 0 {
		return l.readLines(src, yield)
	}
	quoted := newCSV(src, l.separator)
	for next, ok := src.next(); ok; next, ok = src.next() {
		if isComment(next.text) {
			continue
		}
		cells, err := l.cells(next, src, quoted)
		row := Row{Line: next.number}
		if _, spoiled := errors.AsType[*RowError](err); err != nil && !spoiled {
			yield(Row{}, err)
			return false
		}
		if err == nil {
			// A spreadsheet may put a comment in quotation marks, and then leaves the other cells empty.
			if isBlank(cells[1:]) && (isBlank(cells[:1]) || isComment(cells[0])) {
				continue
			}
			row.Values = pick(cells, l.indexes)
			if l.width > 0 && len(cells) > l.width && !isBlank(cells[l.width:]) {
				err = &RowError{row.Line, fmt.Errorf("more cells than the header has: put quotation marks around values that hold %q", l.separator)}
			}
		}
		if !yield(row, err) {
			return false
		}
	}
	return true
}

// cells splits the row that starts at first. quoted reads from src, since a quoted cell may span lines.
func (l layout) cells(first line, src *lines, quoted *csv.Reader) ([]string, error) {
	if !strings.Contains(first.text, `"`) {
		return strings.Split(first.text, string(l.separator)), nil
	}
	src.pending = first.text + "\n"
	cells, err := quoted.Read()
	bad, ok := errors.AsType[*csv.ParseError](err)
	switch {
	case !ok:
		return cells, err
	case bad.Line > bad.StartLine:
		return nil, unclosed(first)
	case errors.Is(bad, csv.ErrBareQuote):
		// The mark in 12" pizza is text. The added separator makes a cell unless a quotation is left open.
		if cells = split(first.text, l.separator); len(split(first.text+string(l.separator), l.separator)) > len(cells) {
			return cells, nil
		}
	}
	return nil, &RowError{first.number, errors.New(`a quotation mark is out of place: put the value in quotation marks, and double those inside it`)}
}

func unclosed(start line) error {
	return fmt.Errorf("line %d: a quotation mark is never closed", start.number)
}

func isBlank(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return trim(cell) != "" })
}

func (l layout) readLines(src *lines, yield func(Row, error) bool) bool {
	for next, ok := src.next(); ok; next, ok = src.next() {
		value := unquote(next.text)
		if l.width == 1 && strings.HasPrefix(trim(next.text), `"`) {
			cell, closed := wholeCell(src, next.text)
			if !closed {
				yield(Row{}, unclosed(next))
				return false
			}
			value = unquote(cell)
		}
		if value != "" && !isComment(next.text) && !yield(Row{Line: next.number, Values: pick([]string{value}, l.indexes)}, nil) {
			return false
		}
	}
	return true
}

// wholeCell reads on to the end of a quoted cell, which may span lines.
func wholeCell(src *lines, start string) (cell string, closed bool) {
	text := []byte(start)
	for quotes := strings.Count(start, `"`); quotes%2 == 1; {
		more, ok := src.next()
		if !ok || len(text) > maxLineBytes {
			return "", false
		}
		text = append(append(text, '\n'), more.text...)
		quotes += strings.Count(more.text, `"`)
	}
	return string(text), true
}

func newCSV(r io.Reader, separator rune) *csv.Reader {
	reader := csv.NewReader(r)
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace, reader.ReuseRecord = separator, -1, separator != '\t', true
	return reader
}

func split(text string, separator rune) []string {
	reader := newCSV(strings.NewReader(text), separator)
	reader.LazyQuotes = true
	cells, _ := reader.Read()
	return cells
}

func unquote(text string) string {
	text = trim(text)
	if len(text) >= 2 && text[0] == '"' && text[len(text)-1] == '"' {
		return trim(strings.ReplaceAll(text[1:len(text)-1], `""`, `"`))
	}
	return text
}

// isComment wants a space after the "#", since a text may begin with a hashtag.
func isComment(text string) bool {
	text = trim(text)
	return text == "#" || strings.HasPrefix(text, "# ") || strings.HasPrefix(text, "##") ||
		strings.HasPrefix(text, "// ") || strings.HasPrefix(text, "```")
}

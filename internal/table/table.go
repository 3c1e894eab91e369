// Package table reads lists and tables as people save them (a value a line,
// CSV with any usual separator, JSON or JSON Lines), and writes CSV that is safe
// to open in a spreadsheet.
package table

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"unicode"

	xunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// These bound the memory that reading takes.
const (
	maxLineBytes  = 16 << 20
	maxAheadLines = 1 << 20 // the rows of a spreadsheet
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
		if err := src.err; err != nil {
			yield(Row{}, fmt.Errorf("reading line %d: %w", src.count+1, err))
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

type line struct {
	number int
	text   string
}

// lines reads no further ahead than it is asked to, so a pipe is answered at once.
type lines struct {
	scanner *bufio.Scanner
	ahead   []line
	count   int
	err     error
	pending string // what Read has not yet handed out of the current line
}

func newLines(r io.Reader) *lines {
	scanner := bufio.NewScanner(transform.NewReader(r, xunicode.BOMOverride(xunicode.UTF8.NewDecoder())))
	scanner.Buffer(nil, maxLineBytes)
	scanner.Split(new(lineSplitter).split)
	return &lines{scanner: scanner}
}

// lineSplitter also ends a line at a lone CR, as in files from older Mac spreadsheets.
type lineSplitter struct {
	searched int // bytes known to hold no line end; without it a long line takes quadratic time
}

func (s *lineSplitter) split(data []byte, atEOF bool) (int, []byte, error) {
	end := len(data)
	if i := bytes.IndexAny(data[s.searched:], "\r\n"); i >= 0 {
		end = s.searched + i
	}
	rest := data[end:]
	if !atEOF && (len(rest) == 0 || string(rest) == "\r") || len(data) == 0 {
		s.searched = end
		return 0, nil, nil
	}
	s.searched = 0
	if bytes.HasPrefix(rest, []byte("\r\n")) {
		return end + 2, data[:end], nil
	}
	return min(end+1, len(data)), data[:end], nil
}

func (l *lines) fill() bool {
	if len(l.ahead) >= maxAheadLines {
		l.err = errors.New("too many empty lines")
	}
	if l.err != nil || !l.scanner.Scan() {
		l.err = cmp.Or(l.err, l.scanner.Err())
		return false
	}
	l.count++
	l.ahead = append(l.ahead, line{l.count, l.scanner.Text()})
	return true
}

// peek returns the nth unread line that is not blank.
func (l *lines) peek(n int) (line, bool) {
	for i := 0; i < len(l.ahead) || l.fill(); i++ {
		if trim(l.ahead[i].text) == "" {
			continue
		}
		if n--; n < 0 {
			return l.ahead[i], true
		}
	}
	return line{}, false
}

func (l *lines) next() (line, bool) {
	if len(l.ahead) == 0 && !l.fill() {
		return line{}, false
	}
	next := l.ahead[0]
	l.ahead = l.ahead[1:]
	return next, true
}

// Read presents the unread lines as a stream.
func (l *lines) Read(p []byte) (int, error) {
	if l.pending == "" {
		next, ok := l.next()
		if !ok {
			return 0, io.EOF
		}
		l.pending = next.text + "\n"
	}
	n := copy(p, l.pending)
	l.pending = l.pending[n:]
	return n, nil
}

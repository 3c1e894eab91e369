package table

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"

	xunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// These bound the memory that reading takes.
const (
	maxLineBytes  = 16 << 20
	maxAheadLines = 1 << 20 // the rows of a spreadsheet
)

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
	// skipComments makes Read leave out comment lines.
	skipComments bool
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

// failure says why the lines ended early, or is nil.
func (l *lines) failure() error {
	if errors.Is(l.err, bufio.ErrTooLong) {
		return fmt.Errorf("line %d is too long: the limit is %d MiB", l.count+1, maxLineBytes>>20)
	}
	if l.err != nil {
		return fmt.Errorf("reading line %d: %w", l.count+1, l.err)
	}
	return nil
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
		if l.pending = next.text + "\n"; l.skipComments && isComment(next.text) {
			l.pending = "\n"
		}
	}
	n := copy(p, l.pending)
	l.pending = l.pending[n:]
	return n, nil
}

package bulk

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"sitelens/internal/table"
	"sitelens/internal/wire"
)

// ErrOtherRows is wrapped by the error for an output that is not the start of this job's.
var ErrOtherRows = errors.New("cannot resume")

// remaining skips the items that the output file already answers. Each must
// match its row, so that another list's results are never continued.
func (s *sink) remaining(items iter.Seq2[item, error]) iter.Seq2[item, error] {
	if !s.Resume {
		return items
	}
	return func(yield func(item, error) bool) {
		earlier := &earlierRows{sink: s, lines: bufio.NewReader(s.file)}
		if err := earlier.skipHeader(); err != nil {
			yield(item{}, err)
			return
		}
		catchingUp := true
		for it, err := range items {
			if catchingUp && err == nil {
				if catchingUp, err = earlier.answers(it); catchingUp {
					continue
				}
			}
			if !yield(it, err) || err != nil {
				return
			}
		}
		if !catchingUp {
			return
		}
		if _, err := earlier.lines.Peek(1); err == nil {
			yield(item{}, fmt.Errorf("%w: %s has more rows than the input", ErrOtherRows, s.Path))
		}
	}
}

type earlierRows struct {
	*sink
	lines  *bufio.Reader
	offset int64 // the end of the last whole line
}

func (e *earlierRows) skipHeader() error {
	if !e.needsHeader {
		return nil
	}
	_, found, err := e.next(csvLine(e.header...))
	e.needsHeader = !found
	return err
}

func (e *earlierRows) answers(it item) (bool, error) {
	prefix := strings.TrimSuffix(csvLine(it.label, ""), "\n")
	if e.Format == JSONL {
		head, _ := wire.Marshal(rowHead{Input: it.label, Command: e.Command})
		prefix = strings.TrimSuffix(string(head), "}") + `,"status":"`
	}
	rest, found, err := e.next(prefix)
	if found {
		e.count(strings.HasPrefix(rest, statusFailed))
	}
	return found, err
}

// next reads a line that must start with prefix, and returns the rest of it. At the
// end of the file it cuts off a line that an interrupt left unfinished.
func (e *earlierRows) next(prefix string) (rest string, found bool, err error) {
	line, err := e.lines.ReadString('\n')
	unfinished := errors.Is(err, io.EOF)
	rest, matches := strings.CutPrefix(line, prefix)
	switch {
	case err != nil && !unfinished:
		return "", false, err
	case !matches && (!unfinished || !strings.HasPrefix(prefix, line)):
		return "", false, fmt.Errorf("%w: row %d of %s comes from another input, format or command", ErrOtherRows, e.rows.Load()+1, e.Path)
	case unfinished:
		_, err := e.file.Seek(e.offset, io.SeekStart)
		return "", false, errors.Join(err, e.file.Truncate(e.offset))
	}
	e.offset += int64(len(line))
	return rest, true, nil
}

func csvLine(cells ...string) string {
	var b strings.Builder
	w := table.NewWriter(&b)
	_, _ = w.Write(cells...), w.Flush() // a strings.Builder does not fail
	return b.String()
}

package cli

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"sitelens/internal/table"
	"sitelens/internal/wire"
)

// remaining skips the items that the output file already answers. Each must
// match its row, so that another list's results are never continued.
func (s *sink) remaining(items iter.Seq2[item, error], bar *progress) iter.Seq2[item, error] {
	if !s.resume {
		return items
	}
	return func(yield func(item, error) bool) {
		earlier := &earlierRows{sink: s, lines: bufio.NewReader(s.file)}
		catchingUp, err := true, earlier.skipHeader()
		if err != nil {
			yield(item{}, err)
			return
		}
		for it, err := range items {
			if catchingUp && err == nil {
				if catchingUp, err = earlier.answers(it); catchingUp {
					bar.add(1)
					continue
				}
			}
			if !yield(it, err) || err != nil {
				return
			}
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
	found, err := e.next(csvLine(e.header()...))
	e.needsHeader = !found
	return err
}

func (e *earlierRows) answers(it item) (bool, error) {
	prefix, failed := strings.TrimSuffix(csvLine(it.label, ""), "\n"), "failed"
	if e.format == formatJSONL {
		head, _ := wire.Marshal(rowHead{Input: it.label})
		prefix, failed = string(bytes.TrimSuffix(head, []byte("}")))+",", `"status":"failed"`
	}
	if start, _ := e.lines.Peek(min(len(prefix)+len(failed), e.lines.Size())); string(start) == prefix+failed {
		e.failed++
	}
	found, err := e.next(prefix)
	if found {
		e.rows++
	}
	return found, err
}

// next reads a line that must start with prefix. At the end of the file it cuts
// off a line that an interrupt left unfinished.
func (e *earlierRows) next(prefix string) (found bool, err error) {
	line, err := e.lines.ReadString('\n')
	unfinished := errors.Is(err, io.EOF)
	switch {
	case err != nil && !unfinished:
		return false, err
	case !strings.HasPrefix(line, prefix) && (!unfinished || !strings.HasPrefix(prefix, line)):
		return false, fmt.Errorf("cannot resume: row %d of %s comes from another input, format or command", e.rows+1, e.path)
	case unfinished:
		_, err := e.file.Seek(e.offset, io.SeekStart)
		return false, errors.Join(err, e.file.Truncate(e.offset))
	}
	e.offset += int64(len(line))
	return true, nil
}

func csvLine(cells ...string) string {
	var b strings.Builder
	w := table.NewWriter(&b)
	_, _ = w.Write(cells...), w.Flush() // a strings.Builder does not fail
	return b.String()
}

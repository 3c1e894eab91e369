package bulk

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync/atomic"

	"sitelens/internal/lookup"
	"sitelens/internal/table"
	"sitelens/internal/wire"
)

// The output formats.
const (
	Table = "table"
	JSONL = "jsonl"
	CSV   = "csv"
)

const (
	statusOK     = "ok"
	statusFailed = "failed"
)

// Output says where the rows go.
type Output struct {
	Format string
	// Command is named in each JSON row, so that no other command resumes the file. In CSV the header tells.
	Command string
	// Path names a file. Without one, the rows go to Stdout.
	Path   string
	Stdout io.Writer
	// Resume goes on after the rows that the file has. Otherwise they are replaced, but only
	// when the first new row is ready, so that an input that cannot be read loses nothing.
	Resume bool
}

// sink writes outcomes. In jsonl and csv each takes exactly one line, which is what makes resuming simple.
type sink struct {
	Output
	header   []string
	progress func()
	file     *os.File // nil for standard output
	buf      *bufio.Writer
	csv      *table.Writer

	needsHeader bool
	stale       bool // the file still holds what is to be replaced
	// rows and failed are also counted by the goroutine that reads the input, while it resumes.
	rows, failed atomic.Int64
}

func openSink(out Output, columns []string, progress func()) (*sink, error) {
	s := &sink{
		Output: out, progress: progress, needsHeader: out.Format == CSV,
		header: slices.Concat([]string{"input", "status"}, columns, []string{"reason", "error"}),
	}
	w := out.Stdout
	if out.Path != "" {
		var err error
		if s.file, err = os.OpenFile(out.Path, os.O_RDWR|os.O_CREATE, 0o666); err != nil {
			return nil, err
		}
		w, s.stale = s.file, !out.Resume && out.HasRows()
	}
	s.buf = bufio.NewWriterSize(w, 64<<10)
	s.csv = table.NewWriter(s.buf)
	return s, nil
}

// HasRows reports whether Path is a file that holds something.
func (out Output) HasRows() bool {
	info, err := os.Stat(out.Path)
	return err == nil && info.Mode().IsRegular() && info.Size() > 0
}

func (s *sink) count(failed bool) {
	s.rows.Add(1)
	if failed {
		s.failed.Add(1)
	}
	if s.progress != nil {
		s.progress()
	}
}

func (s *sink) write(o outcome, flush bool) (err error) {
	if s.stale {
		if err := s.file.Truncate(0); err != nil {
			return err
		}
		s.stale = false
	}
	status := statusOK
	if o.failure != nil {
		status = statusFailed
	}
	switch s.Format {
	case CSV:
		err = s.writeCSV(o, status)
	case JSONL:
		err = s.writeJSON(o, status)
	default:
		s.writeTable(o)
	}
	s.count(o.failure != nil)
	if err == nil && flush {
		err = s.buf.Flush()
	}
	return err
}

type rowHead struct {
	Input   string          `json:"input"`
	Command string          `json:"command,omitempty"`
	Status  string          `json:"status,omitempty"`
	Error   *lookup.Failure `json:"error,omitempty"`
}

func (s *sink) writeJSON(o outcome, status string) error {
	line, err := wire.Marshal(wire.Merged{rowHead{o.label, s.Command, status, o.failure}, o.JSON})
	if err == nil {
		_, err = s.buf.Write(append(line, '\n'))
	}
	return err
}

func (s *sink) writeCSV(o outcome, status string) error {
	if s.needsHeader {
		s.needsHeader = false
		_ = s.csv.Write(s.header...) // Flush reports any error
	}
	row := make([]string, len(s.header))
	row[0], row[1] = o.label, status
	for i, cell := range o.Cells {
		row[2+i] = table.OneLine(cell)
	}
	if f := o.failure; f != nil {
		row[len(row)-2], row[len(row)-1] = Reason(f), table.OneLine(f.Message)
	}
	_ = s.csv.Write(row...)
	return s.csv.Flush()
}

func (s *sink) writeTable(o outcome) {
	if s.rows.Load() > 0 {
		fmt.Fprintln(s.buf)
	}
	fmt.Fprintln(s.buf, o.label)
	if f := o.failure; f != nil {
		o.Lines = [][2]string{{"Failed", Reason(f) + ": " + f.Message}}
	}
	width := 0
	for _, line := range o.Lines {
		width = max(width, len(line[0]))
	}
	for _, line := range o.Lines {
		fmt.Fprintf(s.buf, "  %-*s  %s\n", width, line[0], table.OneLine(line[1]))
	}
}

// Reason is the most exact code that a failure has.
func Reason(f *lookup.Failure) string { return cmp.Or(f.Reason, string(f.Code)) }

func (s *sink) close() error {
	err := s.buf.Flush()
	if s.file != nil {
		err = errors.Join(err, s.file.Close())
	}
	return err
}

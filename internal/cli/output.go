package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"sitelens/internal/lookup"
	"sitelens/internal/table"
	"sitelens/internal/wire"
)

const (
	formatTable = "table"
	formatJSONL = "jsonl"
	formatCSV   = "csv"
)

type outputFlags struct {
	format, path      string
	resume, overwrite bool
}

func (out *outputFlags) declare(f *pflag.FlagSet) {
	f.StringVarP(&out.format, "format", "f", "", "table, jsonl or csv (default: table on a terminal, csv for a .csv file, else jsonl)")
	f.StringVarP(&out.path, "output", "o", "", "`file` to write in place of standard output")
	f.BoolVar(&out.resume, "resume", false, "go on after the rows that --output already has")
	f.BoolVar(&out.overwrite, "overwrite", false, "replace what --output already has")
}

func (out *outputFlags) settle(stdout io.Writer) error {
	if out.path == "-" {
		out.path = ""
	}
	switch {
	case out.format != "":
	case strings.EqualFold(filepath.Ext(out.path), ".csv"):
		out.format = formatCSV
	case out.path == "" && isTerminal(stdout):
		out.format = formatTable
	default:
		out.format = formatJSONL
	}
	switch {
	case !slices.Contains([]string{formatTable, formatJSONL, formatCSV}, out.format):
		return usageError("--format must be table, jsonl or csv")
	case out.resume && (out.path == "" || out.format == formatTable || out.overwrite):
		return usageError("--resume needs --output, in the format jsonl or csv, and no --overwrite")
	}
	return nil
}

// sink writes outcomes. In jsonl and csv each takes exactly one line, which is what makes resuming simple.
type sink struct {
	*outputFlags
	columns []string
	file    *os.File // nil for standard output
	buf     *bufio.Writer
	csv     *table.Writer

	needsHeader  bool
	rows, failed int
}

func (a *app) newSink(out *outputFlags, columns []string, inputPath string) (*sink, error) {
	if err := out.settle(a.stdout); err != nil {
		return nil, err
	}
	s := &sink{outputFlags: out, columns: columns, needsHeader: out.format == formatCSV}
	w := a.stdout
	if out.path != "" {
		if err := s.openFile(inputPath); err != nil {
			return nil, err
		}
		w = s.file
	}
	s.buf = bufio.NewWriterSize(w, 64<<10)
	s.csv = table.NewWriter(s.buf)
	return s, nil
}

func (s *sink) openFile(inputPath string) error {
	input, err := os.Stat(inputPath)
	if err != nil && inputPath != "" && inputPath != "-" {
		return err // before an earlier output is lost to a mistyped name
	}
	flags := os.O_RDWR | os.O_CREATE
	if existing, err := os.Stat(s.path); err == nil && existing.Mode().IsRegular() && existing.Size() > 0 {
		switch {
		case input != nil && os.SameFile(input, existing):
			return usageError("--output is the input file")
		case s.overwrite:
			flags |= os.O_TRUNC
		case !s.resume:
			return usageError("%s already has rows: add --resume to go on after them, or --overwrite", s.path)
		}
	}
	s.file, err = os.OpenFile(s.path, flags, 0o666)
	return err
}

func (s *sink) header() []string {
	return slices.Concat([]string{"input", "status"}, s.columns, []string{"reason", "error"})
}

func (s *sink) write(o outcome, flush bool) error {
	s.rows++
	status := "ok"
	if o.failure != nil {
		s.failed++
		status = "failed"
	}
	var err error
	switch s.format {
	case formatCSV:
		err = s.writeCSV(o, status)
	case formatJSONL:
		var line []byte
		if line, err = wire.Marshal(wire.Merged{rowHead{o.label, status, o.failure}, o.json}); err == nil {
			_, err = s.buf.Write(append(line, '\n'))
		}
	default:
		s.writeTable(o)
	}
	if err == nil && flush {
		err = s.buf.Flush()
	}
	return err
}

type rowHead struct {
	Input  string          `json:"input"`
	Status string          `json:"status,omitempty"`
	Error  *lookup.Failure `json:"error,omitempty"`
}

func (s *sink) writeCSV(o outcome, status string) error {
	if s.needsHeader {
		s.needsHeader = false
		_ = s.csv.Write(s.header()...) // Flush reports any error
	}
	row := make([]string, len(s.columns)+4)
	row[0], row[1] = o.label, status
	for i, cell := range o.cells {
		row[2+i] = oneLine(cell)
	}
	if f := o.failure; f != nil {
		row[len(row)-2], row[len(row)-1] = cmp.Or(f.Reason, string(f.Code)), oneLine(f.Message)
	}
	_ = s.csv.Write(row...)
	return s.csv.Flush()
}

func (s *sink) writeTable(o outcome) {
	if s.rows > 1 {
		fmt.Fprintln(s.buf)
	}
	fmt.Fprintln(s.buf, o.label)
	if f := o.failure; f != nil {
		o.lines = [][2]string{{"Failed", cmp.Or(f.Reason, string(f.Code)) + ": " + f.Message}}
	}
	width := 0
	for _, line := range o.lines {
		width = max(width, len(line[0]))
	}
	for _, line := range o.lines {
		fmt.Fprintf(s.buf, "  %-*s  %s\n", width, line[0], oneLine(line[1]))
	}
}

// finish closes the output and gives the command's error, where err is what ended the run.
func (s *sink) finish(err error) error {
	writeErr := s.buf.Flush()
	if s.file != nil {
		writeErr = errors.Join(writeErr, s.file.Close())
	}
	switch {
	case errors.Is(err, context.Canceled) && s.file != nil && s.format != formatTable:
		return exitCodeError{exitInterrupted, errors.New("interrupted; run the same command with --resume to go on")}
	case err != nil || writeErr != nil:
		return cmp.Or(err, writeErr)
	case s.rows == 0:
		return errors.New("the input has no rows")
	case s.failed > 0:
		return exitCodeError{exitFailedRows, fmt.Errorf("%d of %d inputs failed", s.failed, s.rows)}
	}
	return nil
}

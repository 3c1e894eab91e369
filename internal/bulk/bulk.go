// Package bulk answers one question about each of many URLs, texts or saved pages, for
// the command line. It writes a row for each in input order, in constant memory, and can
// go on after an interrupt.
package bulk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"

	"sitelens/internal/lookup"
)

// Report is one answer in each output format.
type Report struct {
	JSON  any         // an object; its members follow "input", "command" and "status"
	Cells []string    // one for each column
	Lines [][2]string // a heading and a value each, for the terminal
}

// Job is one pass over an input.
type Job struct {
	Input  Input
	Output Output
	// Columns are the CSV headers of a report's cells.
	Columns []string
	// Answer gives a row's report. A *lookup.Failure fails the row; any other error ends the job.
	Answer func(context.Context, lookup.Request) (Report, error)
	// Concurrency is how many answers are worked on at once. Zero is for answers
	// that take microseconds, which a goroutine for each would slow down.
	Concurrency int
	// Progress hears of each row, also of those that an earlier run wrote.
	Progress func()
}

// Counts include the rows that an earlier run wrote.
type Counts struct{ Rows, Failed int64 }

// outcome is how one item ended.
type outcome struct {
	label string
	Report
	failure *lookup.Failure
}

// Run writes the rows. What was written before an error stays, and can be resumed.
func (j Job) Run(ctx context.Context) (Counts, error) {
	out, err := openSink(j.Output, j.Columns, j.Progress)
	if err != nil {
		return Counts{}, err
	}
	items := out.remaining(j.Input.items())
	if j.Concurrency == 0 {
		err = j.oneByOne(ctx, items, out)
	} else {
		err = InOrder(ctx, items, j.Concurrency, j.answer, out.write)
	}
	err = cmp.Or(err, out.close())
	return Counts{out.rows.Load(), out.failed.Load()}, err
}

func (j Job) oneByOne(ctx context.Context, items iter.Seq2[item, error], out *sink) error {
	for it, err := range items {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		o, err := j.answer(ctx, it)
		if err != nil {
			return err
		}
		if err := out.write(o, j.Input.List == StandardStream); err != nil {
			return err
		}
	}
	return nil
}

func (j Job) answer(ctx context.Context, it item) (outcome, error) {
	var report Report
	err := it.err
	if err == nil {
		report, err = j.Answer(ctx, it.request)
	}
	if failure, ok := errors.AsType[*lookup.Failure](err); ok {
		return outcome{label: it.label, failure: failure}, nil
	}
	if err != nil {
		return outcome{}, fmt.Errorf("%s: %w", it.label, err)
	}
	return outcome{label: it.label, Report: report}, nil
}

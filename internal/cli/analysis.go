package cli

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"sitelens/internal/lookup"
)

// analysis is a command that answers one question about each of its inputs.
// analysisCommand gives it lists, pipes, formats, progress, resuming and exit codes.
type analysis struct {
	// takesText adds --text and --text-rows.
	takesText bool
	// prepare runs once, after the flags are read.
	prepare func() (analyser, error)
}

type analyser struct {
	// columns are the CSV headers of a report's cells.
	columns []string
	// run is called concurrently. A *lookup.Failure fails the row; any other error ends the command.
	run func(context.Context, *lookup.Visit) (report, error)
}

// report is one answer in each output format.
type report struct {
	json  any         // an object; its members follow "input" and "status"
	cells []string    // one for each column
	lines [][2]string // a heading and a value each, for the terminal
}

// outcome is how one item ended.
type outcome struct {
	label string
	report
	failure *lookup.Failure
	fatal   error
}

const defaultConcurrency = 64

// analysisCommand completes cmd, which has its name, help and own flags.
func (a *app) analysisCommand(cmd *cobra.Command, an analysis) *cobra.Command {
	var (
		in          inputFlags
		out         outputFlags
		concurrency int
	)
	offered := settings[[]offeredAnalysis](a)
	*offered = append(*offered, offeredAnalysis{cmd, an})
	flagGroup(cmd.Flags(), "Input", func(f *pflag.FlagSet) {
		in.declare(f, an.takesText)
		f.IntVarP(&concurrency, "concurrency", "c", defaultConcurrency, "most inputs worked on at once")
	})
	flagGroup(cmd.Flags(), "Output", out.declare)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		args, err := in.settle(args, a.stdin)
		if err != nil {
			return err
		}
		if concurrency < 1 || concurrency > 10_000 {
			return usageError("--concurrency must be from 1 to 10000")
		}
		lookups, err := a.lookups()
		if err != nil {
			return err
		}
		worker, err := an.prepare()
		if err != nil {
			return err
		}
		sink, err := a.newSink(&out, worker.columns, in.list)
		if err != nil {
			return err
		}
		bar := a.listProgress(&in, args, &out)
		err = runInOrder(cmd.Context(), sink.remaining(a.items(&in, args), bar), concurrency,
			func(ctx context.Context, it item) outcome { return worker.answer(ctx, lookups, it) },
			func(o outcome, idle bool) error { bar.add(1); return sink.write(o, idle) })
		bar.stop()
		return sink.finish(err)
	}
	return cmd
}

func (w analyser) answer(ctx context.Context, lookups *lookup.Service, it item) outcome {
	o, err := outcome{label: it.label}, it.err
	var v *lookup.Visit
	if err == nil {
		v, err = lookups.Visit(it.request)
	}
	if err == nil {
		o.report, err = w.run(ctx, v)
	}
	if err != nil && !errors.As(err, &o.failure) {
		o.fatal = fmt.Errorf("%s: %w", it.label, err)
	}
	return o
}

// readAhead is how many finished rows, for each worker, may wait behind a slow
// one. It keeps the workers busy through a 15 s time-out, in constant memory.
const readAhead = 64

// runInOrder works on items concurrently and emits their outcomes in input
// order. idle tells emit that the next outcome is not ready yet.
func runInOrder(ctx context.Context, items iter.Seq2[item, error], workers int,
	work func(context.Context, item) outcome, emit func(o outcome, idle bool) error,
) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	pending := make(chan chan outcome, workers*readAhead)
	go startWork(ctx, items, make(chan struct{}, workers), pending, work)

	var next chan outcome
	for {
		if next == nil {
			var more bool
			select {
			case next, more = <-pending:
				if !more {
					return ctx.Err()
				}
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		o := <-next
		if o.fatal != nil {
			return o.fatal
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		next = nil
		select {
		case next = <-pending:
		default:
		}
		if err := emit(o, len(next) == 0); err != nil {
			return err
		}
	}
}

func startWork(ctx context.Context, items iter.Seq2[item, error], slots chan struct{}, pending chan<- chan outcome, work func(context.Context, item) outcome) {
	defer close(pending)
	for it, err := range items {
		done := make(chan outcome, 1)
		select {
		case slots <- struct{}{}:
		case <-ctx.Done():
			return
		}
		go func() {
			defer func() { <-slots }()
			if err != nil {
				done <- outcome{fatal: err}
			} else {
				done <- work(ctx, it)
			}
		}()
		select {
		case pending <- done:
		case <-ctx.Done():
			return
		}
	}
}

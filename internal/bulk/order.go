package bulk

import (
	"cmp"
	"context"
	"iter"
)

// readAhead is how many finished rows, for each worker, may wait behind a slow
// one. It keeps the workers busy through a 15 s time-out, in constant memory.
const readAhead = 64

type finished[T any] struct {
	value T
	err   error
}

// InOrder works on items concurrently and emits the results in input order, up to the
// first error. idle tells emit that the next result is not ready yet. It returns as soon
// as ctx ends, even while items waits for a pipe.
func InOrder[In, Out any](ctx context.Context, items iter.Seq2[In, error], workers int,
	work func(context.Context, In) (Out, error), emit func(result Out, idle bool) error,
) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	pending := make(chan chan finished[Out], workers*readAhead)
	go start(ctx, items, workers, work, pending)

	var next chan finished[Out]
	for {
		if next == nil {
			select {
			case next = <-pending:
			case <-ctx.Done():
			}
		}
		if next == nil {
			return ctx.Err()
		}
		result := <-next
		// Work that an interrupt cut short must not pass for a row that failed.
		if err := cmp.Or(ctx.Err(), result.err); err != nil {
			return err
		}
		select {
		case next = <-pending:
		default:
			next = nil
		}
		if err := emit(result.value, len(next) == 0); err != nil {
			return err
		}
	}
}

// start puts a channel for each item's result in pending.
func start[In, Out any](ctx context.Context, items iter.Seq2[In, error], workers int,
	work func(context.Context, In) (Out, error), pending chan<- chan finished[Out],
) {
	defer close(pending)
	slots := make(chan struct{}, workers)
	for it, err := range items {
		select {
		case slots <- struct{}{}:
		case <-ctx.Done():
			return
		}
		done := make(chan finished[Out], 1)
		go func() {
			defer func() { <-slots }()
			result := finished[Out]{err: err}
			if err == nil {
				result.value, result.err = work(ctx, it)
			}
			done <- result
		}()
		select {
		case pending <- done:
		case <-ctx.Done():
			return
		}
	}
}

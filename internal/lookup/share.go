package lookup

import (
	"context"
	"fmt"
	"runtime/debug"
	"time"
)

// sharedWorkLimit bounds shared work whose first caller has no deadline.
const sharedWorkLimit = 2 * time.Minute

// share runs work once for all callers that ask under key at the same time. A
// caller that leaves does not end it for the others.
func share[T any](ctx context.Context, s *Service, key string, work func(context.Context) (T, error)) (T, error) {
	deadline, ok := ctx.Deadline()
	if !ok {
		deadline = time.Now().Add(sharedWorkLimit)
	}
	done := s.flights.DoChan(key, func() (value any, err error) {
		defer func() {
			// Nothing above this goroutine could recover, and one page must not end the process.
			if r := recover(); r != nil {
				err = fmt.Errorf("panic: %v\n%s", r, debug.Stack())
			}
		}()
		// Ending a little early lets the work say why it ran out of time.
		ctx, cancel := context.WithDeadline(context.WithoutCancel(ctx), deadline.Add(-time.Until(deadline)/50))
		defer cancel()
		return work(ctx)
	})
	select {
	case result := <-done:
		value, _ := result.Val.(T)
		return value, result.Err
	case <-ctx.Done():
		var none T
		return none, fetchFailure(ctx.Err())
	}
}

package wire

import (
	"context"
	"time"
)

// Trace follows one request, for its reply and its log line.
type Trace struct {
	ID      string
	Start   time.Time
	Account string
	// Reason is the code of a refusal.
	Reason string
	// Fault is an error of our own, which is logged and not shown to the caller.
	Fault error
}

type traceKey struct{}

// WithTrace attaches t to a request's context.
func WithTrace(ctx context.Context, t *Trace) context.Context {
	return context.WithValue(ctx, traceKey{}, t)
}

// TraceOf returns the request's Trace, or a new one if it has none.
func TraceOf(ctx context.Context) *Trace {
	if t, ok := ctx.Value(traceKey{}).(*Trace); ok {
		return t
	}
	return &Trace{Start: time.Now()}
}

package wire

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"

	"sitelens/internal/account"
	"sitelens/internal/lookup"
	"sitelens/internal/store"
)

// Problem is a refusal in the terms of the v1 API. A Handler may return one as its error.
type Problem struct {
	Status  int    `json:"-"`
	Code    string `json:"error"`
	Message string `json:"message"`
	// Reason and Retryable are set when a page or text could not be read.
	Reason    string `json:"reason,omitempty"`
	Retryable *bool  `json:"retryable,omitempty"`
}

func (p *Problem) Error() string { return p.Message }

// Codes that lookup has no name for.
const (
	Unauthorized  = "unauthorized"
	Forbidden     = "forbidden"
	QuotaExceeded = "quota_exceeded"
	NotFound      = "not_found"
	Unavailable   = "unavailable"
)

// statusClientLeft is for the log only: nobody is there to read the reply.
const statusClientLeft = 499

// Explain turns any error into what the caller may be told, and notes it in the request's Trace.
func Explain(ctx context.Context, err error) *Problem {
	trace, p := TraceOf(ctx), problemFor(err)
	if p == nil {
		trace.Fault = err
		p = &Problem{Status: http.StatusInternalServerError, Code: "internal_error", Message: "internal error; the server's log has it under " + trace.ID}
		if store.IsUnavailable(err) {
			p = &Problem{Status: http.StatusServiceUnavailable, Code: Unavailable, Message: "the database is unavailable; try again in a moment"}
		}
	}
	trace.Reason = cmp.Or(p.Reason, p.Code)
	return p
}

func problemFor(err error) *Problem {
	if p, ok := errors.AsType[*Problem](err); ok {
		return p
	}
	if f, ok := errors.AsType[*lookup.Failure](err); ok {
		p := &Problem{Status: http.StatusBadRequest, Code: string(f.Code), Message: f.Message}
		switch f.Code {
		case lookup.TooLarge:
			p.Status = http.StatusRequestEntityTooLarge
		case lookup.Unreachable, lookup.NoContent:
			p.Status, p.Reason, p.Retryable = http.StatusUnprocessableEntity, f.Reason, &f.Retryable
		case lookup.InvalidRequest:
		}
		return p
	}
	if limit, ok := errors.AsType[*http.MaxBytesError](err); ok {
		message := fmt.Sprintf("the request body is larger than %d MiB", limit.Limit>>20)
		return &Problem{Status: http.StatusRequestEntityTooLarge, Code: string(lookup.TooLarge), Message: message}
	}
	for _, known := range []struct {
		err    error
		status int
		code   string
	}{
		{account.ErrInvalidKey, http.StatusUnauthorized, Unauthorized},
		{account.ErrNotInPlan, http.StatusForbidden, Forbidden},
		{account.ErrNoSubscription, http.StatusForbidden, Forbidden},
		{account.ErrQuota, http.StatusForbidden, QuotaExceeded},
		{account.ErrRateLimited, http.StatusTooManyRequests, "rate_limited"},
		{account.ErrInvalid, http.StatusBadRequest, string(lookup.InvalidRequest)},
		{store.ErrNotFound, http.StatusNotFound, NotFound},
		{context.Canceled, statusClientLeft, "cancelled"},
	} {
		if errors.Is(err, known.err) {
			return &Problem{Status: known.status, Code: known.code, Message: err.Error()}
		}
	}
	return nil
}

package lookup

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"sitelens/internal/fetch"
	"sitelens/internal/page"
)

// Code is the broad kind of a Failure.
type Code string

// The codes.
const (
	InvalidRequest Code = "invalid_request"
	TooLarge       Code = "too_large"
	Unreachable    Code = "unreachable" // the page was not fetched, or a wall stood in its place
	NoContent      Code = "no_content"  // it was fetched, and has nothing to read
)

// Failure is a question that has no answer through no fault of the service.
// All of it may be shown to the caller.
type Failure struct {
	Code      Code   `json:"code"`
	Reason    string `json:"reason,omitempty"` // stable; set for Unreachable and NoContent
	Message   string `json:"message"`
	Retryable bool   `json:"retryable"`

	cause error
}

func (f *Failure) Error() string { return f.Message }

// Unwrap gives the *fetch.Error, with the redirects that led to it, if there is one.
func (f *Failure) Unwrap() error { return f.cause }

// Invalid reports a mistake in a request.
func Invalid(format string, args ...any) error {
	return &Failure{Code: InvalidRequest, Message: fmt.Sprintf(format, args...)}
}

// Incomplete takes the errors of the further requests that an analysis did without.
// It returns ErrIncomplete if any may be gone at the next try, and else nil.
func Incomplete(missed ...error) error {
	for _, err := range missed {
		if failure, ok := errors.AsType[*Failure](fetchFailure(err)); err != nil && (!ok || failure.Retryable) {
			return ErrIncomplete
		}
	}
	return nil
}

func noWords() error {
	return &Failure{Code: NoContent, Reason: string(page.Empty), Message: "there are no words to classify"}
}

func fetchFailure(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		err = &fetch.Error{Reason: fetch.Timeout}
	}
	cause, ok := errors.AsType[*fetch.Error](err)
	if !ok {
		return err
	}
	f := &Failure{Code: Unreachable, Reason: string(cause.Reason), Message: cause.Error(), Retryable: cause.Retryable(), cause: cause}
	if cause.Reason == fetch.UnsupportedType {
		f.Code = NoContent
	}
	return f
}

// failure says why d cannot be analysed, or is nil.
func (d *Document) failure() *Failure {
	state := d.Verdict.State
	if state == page.Content || state == page.Parked {
		return nil
	}
	f := &Failure{Code: NoContent, Reason: string(state), Message: explain(d.Verdict)}
	if state == page.BotWall || state == page.GeoBlock {
		f.Code = Unreachable
	}
	f.Retryable = d.Response != nil && d.Response.Retryable()
	return f
}

// lacksOnlyWords reports whether d is the site's own markup, and no wall or error, with nothing to read in it.
func (d *Document) lacksOnlyWords() bool {
	wordless := []page.State{page.ScriptShell, page.ConsentOnly, page.Placeholder, page.Empty}
	return slices.Contains(wordless, d.Verdict.State) && (d.Response == nil || d.Response.Status < http.StatusBadRequest)
}

func explain(v page.Verdict) string {
	evidence := " (" + v.Evidence + ")"
	switch v.State {
	case page.BotWall:
		return "the site turns robots away" + evidence
	case page.GeoBlock:
		return "the site does not serve this country" + evidence
	case page.ErrorPage:
		return "the site answered with an error page" + evidence
	case page.Placeholder:
		return "the page is only a placeholder" + evidence
	case page.ScriptShell:
		return "the page is empty until its scripts run"
	case page.RedirectStub:
		return "the page only sends its visitor elsewhere"
	case page.ConsentOnly:
		return "the page holds only a cookie notice"
	default:
		return "the page has no words"
	}
}

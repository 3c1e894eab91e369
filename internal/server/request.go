package server

import (
	"cmp"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"runtime/debug"
	"strings"
	"time"

	"sitelens/internal/formapi"
	"sitelens/internal/v1api"
	"sitelens/internal/wire"
)

const (
	formPrefix   = "/api/"
	v1Prefix     = "/v1/"
	uploadSuffix = "/upload"
	// slotBytes is the body size that counts as one more request, so that
	// MaxRequests bounds the memory of uploads too.
	slotBytes = 256 << 10
)

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if strings.HasPrefix(r.URL.Path, "//") {
		r.URL.Path = r.URL.Path[1:] // a client whose base URL ends in a slash
	}
	if r.URL.Path == healthPath || r.URL.Path == readyPath {
		s.mux.ServeHTTP(w, r) // probes are neither logged nor shed
		return
	}
	trace := &wire.Trace{ID: fmt.Sprintf("req_%016x", rand.Uint64()), Start: time.Now()}
	r = r.WithContext(wire.WithTrace(r.Context(), trace))
	limit := int64(MaxBodyBytes)
	if strings.HasSuffix(r.URL.Path, uploadSuffix) {
		limit = MaxUploadBytes
	}
	r.Body = http.MaxBytesReader(w, r.Body, limit)
	out := &recorder{ResponseWriter: w}
	defer s.finish(out, r, trace)

	header := w.Header()
	header["X-Request-Id"] = []string{trace.ID}
	header["X-Content-Type-Options"] = []string{"nosniff"}
	if isAPI(r) && allowAnyOrigin(out, r) {
		return
	}
	weight := s.weigh(r.ContentLength, limit)
	if !s.slots.TryAcquire(weight) {
		refuse(out, r, &wire.Problem{Status: http.StatusServiceUnavailable, Code: wire.Unavailable, Message: "the server is at capacity; try again in a moment"})
		return
	}
	defer s.slots.Release(weight)
	s.mux.ServeHTTP(out, r)
}

func (s *Server) weigh(size, limit int64) int64 {
	if size < 0 {
		size = slotBytes // clients that stream even their small bodies must not be shed early
	}
	return min(1+min(size, limit)/slotBytes, int64(s.cfg.MaxRequests))
}

// finish answers for a handler that panicked, and logs the request. The line has
// the route and never the URL, which may hold a key or a caller's text.
func (s *Server) finish(out *recorder, r *http.Request, trace *wire.Trace) {
	cause := recover()
	if cause != nil && cause != http.ErrAbortHandler { //nolint:errorlint // net/http compares it so
		trace.Fault = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		if out.status == 0 {
			refuse(out, r, trace.Fault)
			cause = nil
		}
	}
	route, status, took := cmp.Or(r.Pattern, "none"), cmp.Or(out.status, http.StatusOK), time.Since(trace.Start)
	if s.cfg.Observe != nil {
		s.cfg.Observe(route, status, took)
	}
	level := slog.LevelInfo
	attrs := append(make([]slog.Attr, 0, 7),
		slog.String("request_id", trace.ID), slog.String("route", route), slog.Int("status", status), slog.Int64("ms", took.Milliseconds()))
	if trace.Account != "" {
		attrs = append(attrs, slog.String("account", trace.Account))
	}
	if trace.Reason != "" {
		attrs = append(attrs, slog.String("reason", trace.Reason))
	}
	if trace.Fault != nil {
		level, attrs = slog.LevelError, append(attrs, slog.Any("error", trace.Fault))
	}
	s.cfg.Logger.LogAttrs(r.Context(), level, "request", attrs...)
	if cause != nil {
		panic(http.ErrAbortHandler) // so that half a reply does not pass for a whole one
	}
}

func isAPI(r *http.Request) bool {
	return strings.HasPrefix(r.URL.Path, formPrefix) || strings.HasPrefix(r.URL.Path, v1Prefix)
}

// allowAnyOrigin opens the APIs to scripts, which is safe because they take no
// cookies. It reports whether it has answered a preflight.
func allowAnyOrigin(w http.ResponseWriter, r *http.Request) bool {
	header := w.Header()
	header["Access-Control-Allow-Origin"] = []string{"*"}
	header["Access-Control-Expose-Headers"] = []string{"*"}
	header["Cache-Control"] = []string{"private, no-cache"}
	if r.Method != http.MethodOptions {
		return false
	}
	header.Set("Access-Control-Allow-Methods", "GET, POST, PUT, DELETE")
	header.Set("Access-Control-Allow-Headers", "Authorization, *")
	header.Set("Access-Control-Max-Age", "86400")
	w.WriteHeader(http.StatusNoContent)
	return true
}

func refuse(w http.ResponseWriter, r *http.Request, err error) {
	if strings.HasPrefix(r.URL.Path, formPrefix) {
		formapi.Refuse(w, r, err)
	} else {
		v1api.Refuse(w, r, err)
	}
}

// serveUnknown keeps a wrong path or method in the API's own error shape.
func (s *Server) serveUnknown(w http.ResponseWriter, r *http.Request) {
	var allowed []string
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodDelete} {
		probe := *r
		probe.Method = method
		if _, pattern := s.mux.Handler(&probe); strings.HasPrefix(pattern, method) {
			allowed = append(allowed, method)
		}
	}
	if len(allowed) == 0 {
		refuse(w, r, &wire.Problem{Status: http.StatusNotFound, Code: wire.NotFound, Message: "there is no such endpoint"})
		return
	}
	w.Header().Set("Allow", strings.Join(allowed, ", "))
	refuse(w, r, &wire.Problem{Status: http.StatusMethodNotAllowed, Code: "method_not_allowed", Message: "use " + strings.Join(allowed, " or ")})
}

// recorder notes the status of a reply.
type recorder struct {
	http.ResponseWriter
	status int
}

func (r *recorder) WriteHeader(status int) {
	r.status = status
	r.ResponseWriter.WriteHeader(status)
}

func (r *recorder) Write(p []byte) (int, error) {
	r.status = cmp.Or(r.status, http.StatusOK)
	return r.ResponseWriter.Write(p)
}

// Unwrap lets http.ResponseController reach the connection.
func (r *recorder) Unwrap() http.ResponseWriter { return r.ResponseWriter }

// Package server is the HTTP front of sitelens: routing, limits, logs, health
// checks and clean shutdown. What each path answers is registered from outside.
package server

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"time"

	"golang.org/x/sync/semaphore"

	"sitelens/internal/wire"
)

const (
	// MaxBodyBytes is the largest request body.
	MaxBodyBytes = 6 << 20
	// MaxUploadBytes takes its place on paths that end in /upload.
	MaxUploadBytes = 32 << 20
	// DefaultMaxRequests leaves room for twice the 500 threads that large clients run.
	DefaultMaxRequests = 1024

	// shutdownGrace lets the slowest call finish.
	shutdownGrace = wire.CallTimeout + 2*time.Second
)

// Config tunes a Server.
type Config struct {
	// Logger gets a line for each request. Nil discards them.
	Logger *slog.Logger
	// MaxRequests is how many requests are served at once; more get a 503. Each
	// may hold a page in memory. Zero means DefaultMaxRequests.
	MaxRequests int
	// Ready reports whether the database answers.
	Ready func(context.Context) error
	// Observe, if set, hears of each finished request.
	Observe func(route string, status int, took time.Duration)
}

// Server is an http.Handler.
type Server struct {
	cfg      Config
	mux      *http.ServeMux
	patterns []string
	slots    *semaphore.Weighted
}

// New returns a Server that answers /healthz and /readyz.
func New(cfg Config) *Server {
	cfg.Logger = cmp.Or(cfg.Logger, slog.New(slog.DiscardHandler))
	cfg.MaxRequests = cmp.Or(cfg.MaxRequests, DefaultMaxRequests)
	s := &Server{cfg: cfg, mux: http.NewServeMux(), slots: semaphore.NewWeighted(int64(cfg.MaxRequests))}
	s.Handle("GET "+healthPath, wire.JSON{Status: http.StatusOK, Body: health{"ok"}})
	s.Handle("GET "+readyPath, http.HandlerFunc(s.serveReadiness))
	s.mux.HandleFunc(formPrefix, s.serveUnknown)
	s.mux.HandleFunc(v1Prefix, s.serveUnknown)
	return s
}

// Handle registers h for an http.ServeMux pattern.
func (s *Server) Handle(pattern string, h http.Handler) {
	s.patterns = append(s.patterns, pattern)
	s.mux.Handle(pattern, h)
}

// Patterns lists what was registered.
func (s *Server) Patterns() []string { return s.patterns }

// Serve answers on l until ctx ends, and then lets the calls in progress finish.
func (s *Server) Serve(ctx context.Context, l net.Listener) error {
	return Run(ctx, l, s, s.cfg.Logger)
}

// Run serves h on l, with time limits on slow clients, until ctx ends.
func Run(ctx context.Context, l net.Listener, h http.Handler, log *slog.Logger) error {
	srv := &http.Server{
		Handler:           h,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       time.Minute,
		WriteTimeout:      10 * time.Minute, // a feed or an export can be hundreds of megabytes
		IdleTimeout:       2 * time.Minute,  // longer than load balancers keep theirs
		ErrorLog:          slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- srv.Serve(l) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	if err := srv.Shutdown(grace); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return srv.Close()
}

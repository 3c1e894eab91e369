package server

import (
	"context"
	"net/http"
	"time"

	"sitelens/internal/wire"
)

const (
	healthPath = "/healthz"
	readyPath  = "/readyz"
)

type health struct {
	Status string `json:"status"`
}

func (s *Server) serveReadiness(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), 2*time.Second)
	defer cancel()
	reply := wire.JSON{Status: http.StatusOK, Body: health{"ok"}}
	if err := s.cfg.Ready(ctx); err != nil {
		s.cfg.Logger.Warn("the database does not answer", "error", err)
		reply = wire.JSON{Status: http.StatusServiceUnavailable, Body: health{"database unavailable"}}
	}
	reply.ServeHTTP(w, r)
}

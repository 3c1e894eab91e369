// Package metrics counts what a node does, for Prometheus.
package metrics

import (
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// Metrics has no label that names an account or a site.
type Metrics struct {
	registry  *prometheus.Registry
	requests  *prometheus.CounterVec
	durations *prometheus.HistogramVec
	steps     *prometheus.CounterVec
}

// New returns empty metrics, with those of the process and the Go runtime.
func New() *Metrics {
	m := &Metrics{
		registry: prometheus.NewRegistry(),
		requests: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "sitelens_http_requests_total", Help: "Finished requests.",
		}, []string{"route", "status"}),
		durations: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "sitelens_http_request_duration_seconds", Help: "Time from request to reply.",
			Buckets: []float64{.001, .005, .025, .1, .25, 1, 2.5, 5, 15, 30},
		}, []string{"route"}),
		steps: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "sitelens_lookup_steps_total", Help: "Page fetches and cache reads, by how they ended.",
		}, []string{"step", "outcome"}),
	}
	m.registry.MustRegister(m.requests, m.durations, m.steps,
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return m
}

// Request counts a finished request.
func (m *Metrics) Request(route string, status int, took time.Duration) {
	m.requests.WithLabelValues(route, strconv.Itoa(status)).Inc()
	m.durations.WithLabelValues(route).Observe(took.Seconds())
}

// Step counts a step of a look-up.
func (m *Metrics) Step(step, outcome string) { m.steps.WithLabelValues(step, outcome).Inc() }

// Handler serves the metrics in Prometheus's text format.
func (m *Metrics) Handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}

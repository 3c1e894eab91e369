package testenv

import (
	"cmp"
	"crypto/tls"
	"io"
	"log"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strconv"
	"sync"
	"testing"
)

// Web stands in for the whole web on loopback. It is a forward proxy that
// answers for every host itself and never forwards, so pages keep their real
// URLs, https included.
//
// A host with no handler behaves like a site that is down. Any other path on a
// known host is a 404.
type Web struct {
	// ProxyURL is the value for --proxy.
	ProxyURL string
	// CAFile is the value for --ca-file: it signs every host's certificate.
	CAFile string

	mu    sync.Mutex
	hosts map[string]map[string]http.Handler // host, then request URI; "" for every URI
	hits  map[string]int
}

// NewWeb starts an empty Web that stops with the test.
func NewWeb(tb testing.TB) *Web {
	tb.Helper()
	ca := newAuthority(tb)
	w := &Web{CAFile: ca.file, hosts: map[string]map[string]http.Handler{}, hits: map[string]int{}}

	tunnels := &tunnelListener{conns: make(chan net.Conn), closed: make(chan struct{})}
	secure := &http.Server{
		Handler:   http.HandlerFunc(w.serveSite),
		TLSConfig: &tls.Config{GetCertificate: ca.certificate, MinVersion: tls.VersionTLS12},
		ErrorLog:  log.New(io.Discard, "", 0),
	}
	go func() { _ = secure.ServeTLS(tunnels, "", "") }()

	proxy := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		switch {
		case !w.knows(r.Host):
			http.Error(rw, "no such host", http.StatusBadGateway)
		case r.Method == http.MethodConnect:
			tunnels.adopt(rw)
		default:
			w.serveSite(rw, r)
		}
	}))
	tb.Cleanup(func() {
		_ = secure.Close()
		proxy.CloseClientConnections()
		proxy.Close()
	})
	w.ProxyURL = proxy.URL
	return w
}

// Handle serves h at a URL, over both http and https. A URL without a path,
// such as "https://shop.example", takes every path that has no handler of its own.
func (w *Web) Handle(rawURL string, h http.HandlerFunc) {
	u := mustParse(rawURL)
	uri := ""
	if u.Path != "" {
		uri = u.RequestURI()
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.hosts[u.Hostname()] == nil {
		w.hosts[u.Hostname()] = map[string]http.Handler{}
	}
	w.hosts[u.Hostname()][uri] = h
}

// HTML serves markup at a URL.
func (w *Web) HTML(rawURL, markup string) {
	w.Handle(rawURL, func(rw http.ResponseWriter, _ *http.Request) {
		rw.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = io.WriteString(rw, markup)
	})
}

// Replay serves saved pages at their own URLs.
func (w *Web) Replay(pages []SavedPage) {
	for _, p := range pages {
		w.Handle(p.URL, p.ServeHTTP)
	}
}

// ServeHTTP answers with the page as it was recorded.
func (p SavedPage) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	maps.Copy(w.Header(), p.Header())
	w.Header().Set("Content-Length", strconv.Itoa(len(p.Body)))
	w.WriteHeader(cmp.Or(p.Status, http.StatusOK))
	_, _ = w.Write(p.Body)
}

// Hits counts the requests for a URL's host and path so far.
func (w *Web) Hits(rawURL string) int {
	u := mustParse(rawURL)
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.hits[u.Hostname()+cmp.Or(u.Path, "/")]
}

func (w *Web) knows(hostPort string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.hosts[hostname(hostPort)] != nil
}

func (w *Web) serveSite(rw http.ResponseWriter, r *http.Request) {
	host := hostname(r.Host)
	w.mu.Lock()
	w.hits[host+r.URL.Path]++
	site := w.hosts[host]
	candidates := []http.Handler{site[r.URL.RequestURI()], site[r.URL.EscapedPath()], site[""], http.NotFoundHandler()}
	w.mu.Unlock()
	for _, h := range candidates {
		if h != nil {
			h.ServeHTTP(rw, r)
			return
		}
	}
}

func hostname(hostPort string) string { return (&url.URL{Host: hostPort}).Hostname() }

func mustParse(rawURL string) *url.URL {
	u, err := url.Parse(rawURL)
	if err != nil {
		panic(err)
	}
	return u
}

// tunnelListener hands the connections of CONNECT requests to a TLS server.
type tunnelListener struct {
	conns  chan net.Conn
	closed chan struct{}
}

func (l *tunnelListener) adopt(w http.ResponseWriter) {
	conn, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	_, _ = io.WriteString(conn, "HTTP/1.1 200 OK\r\n\r\n")
	select {
	case l.conns <- conn:
	case <-l.closed:
		_ = conn.Close()
	}
}

func (l *tunnelListener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.conns:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *tunnelListener) Close() error   { close(l.closed); return nil }
func (l *tunnelListener) Addr() net.Addr { return &net.TCPAddr{} }

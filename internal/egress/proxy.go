package egress

import (
	"bufio"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
)

func parseProxy(raw string) (*url.URL, error) {
	if raw == "" {
		return nil, nil // no proxy
	}
	if !strings.Contains(raw, "://") {
		raw = "http://" + raw
	}
	u, err := url.Parse(raw)
	if err != nil || u.Host == "" || (u.Scheme != "http" && u.Scheme != "https") {
		// The value is not repeated, since it may hold a password.
		return nil, errors.New("the proxy must be an http or https URL such as http://proxy.example:3128")
	}
	return u, nil
}

func tunnelError(res *http.Response) error {
	if res.StatusCode == http.StatusOK {
		return nil
	}
	return fmt.Errorf("%w: it answered %d", ErrProxy, res.StatusCode)
}

// DialGuarded opens a TCP connection to host:port under the policy of Guarded,
// through the proxy if there is one. It is for clients that bring their own TLS,
// such as a browser.
func (n *Network) DialGuarded(ctx context.Context, addr string) (net.Conn, error) {
	if n.proxy == nil {
		return n.guardedDialer().DialContext(ctx, "tcp", addr)
	}
	if err := n.CheckURL(ctx, &url.URL{Host: addr}); err != nil {
		return nil, err
	}
	conn, err := n.dialProxy(ctx)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrProxy, err)
	}
	stop := context.AfterFunc(ctx, func() { _ = conn.Close() })
	defer stop()
	if err := n.openTunnel(conn, addr); err != nil {
		_ = conn.Close()
		return nil, err
	}
	return conn, nil
}

func (n *Network) dialProxy(ctx context.Context) (net.Conn, error) {
	if n.proxy.Scheme == "https" {
		d := tls.Dialer{NetDialer: n.dialer(), Config: n.tlsConfig()}
		return d.DialContext(ctx, "tcp", withPort(n.proxy.Host, "443"))
	}
	return n.dialer().DialContext(ctx, "tcp", withPort(n.proxy.Host, "80"))
}

func (n *Network) openTunnel(conn net.Conn, addr string) error {
	req := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: addr}, Host: addr, Header: http.Header{}}
	if user := n.proxy.User; user != nil {
		password, _ := user.Password()
		req.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
	}
	if err := req.Write(conn); err != nil {
		return err
	}
	// The client speaks first in a tunnel, so the buffer holds nothing past the reply.
	res, err := http.ReadResponse(bufio.NewReader(conn), req) //nolint:bodyclose // the body is the tunnel
	if err != nil {
		return err
	}
	return tunnelError(res)
}

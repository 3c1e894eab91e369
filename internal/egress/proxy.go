package egress

import (
	"context"
	"errors"
	"fmt"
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

// checkTunnel is a Transport's OnProxyConnectResponse.
func checkTunnel(_ context.Context, _ *url.URL, _ *http.Request, res *http.Response) error {
	if res.StatusCode == http.StatusOK {
		return nil
	}
	return fmt.Errorf("%w: it answered %d", ErrProxy, res.StatusCode)
}

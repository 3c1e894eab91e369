package dashboard

import (
	"net/http"
	"testing"
)

func TestOnlyPrivateAddressesForwardForOthers(t *testing.T) {
	for _, c := range []struct{ peer, forwarded, want string }{
		{"127.0.0.1:1", "", "127.0.0.1"},
		{"127.0.0.1:1", "unknown", "127.0.0.1"},
		{"192.0.2.1:1", "192.0.2.2", "192.0.2.1"},
		{"[::1]:1", "192.0.2.2:4711", "192.0.2.2"},
		{"10.0.0.1:1", "192.0.2.9, 2001:db8::1, 10.0.0.2", "2001:db8::1"},
	} {
		raw := &http.Request{RemoteAddr: c.peer, Header: http.Header{"X-Forwarded-For": {c.forwarded}}}
		if got := clientAddress(raw).String(); got != c.want {
			t.Errorf("%s for %q: got %s, want %s", c.peer, c.forwarded, got, c.want)
		}
	}
}

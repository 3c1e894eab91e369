package egress

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"sync/atomic"
	"testing"

	"sitelens/internal/testenv"
)

func mustNew(t *testing.T, cfg Config) *Network {
	t.Helper()
	n, err := New(cfg)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(n.CloseIdleConnections)
	return n
}

func get(c *http.Client, url string) error {
	res, err := c.Get(url)
	if err != nil {
		return err
	}
	return res.Body.Close()
}

// The guard is a pure function here: nothing is dialled.
func TestGuardJudgesAddresses(t *testing.T) {
	g, err := newGuard([]string{"10.1.0.0/16", "192.168.7.7"})
	if err != nil {
		t.Fatal(err)
	}
	for addr, allowed := range map[string]bool{
		"93.184.215.14": true, "2a00:1450::1": true, "10.1.2.3": true, "::ffff:10.1.2.3": true, "192.168.7.7": true,
		"10.2.0.1": false, "192.168.7.8": false, "127.0.0.1": false, "::1": false, "::ffff:127.0.0.1": false, "0.0.0.0": false,
		"169.254.1.1": false, "100.64.0.1": false, "fd00::1": false, "fe80::1": false, "64:ff9b::7f00:1": false, "224.0.0.1": false,
	} {
		if err := g.check(netip.MustParseAddr(addr)); (err == nil) != allowed {
			t.Errorf("%s: %v, want allowed = %v", addr, err, allowed)
		}
	}
}

func TestLoopbackIsForTheOperatorUnlessAllowed(t *testing.T) {
	var hits atomic.Int32
	srv := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { hits.Add(1) }))
	defer srv.Close()

	n := mustNew(t, Config{Offline: true})
	if err := get(n.Guarded(), srv.URL); !errors.Is(err, ErrRefused) {
		t.Errorf("Guarded: %v", err)
	}
	if err := get(n.BuiltIn(), srv.URL); !errors.Is(err, ErrOffline) {
		t.Errorf("BuiltIn: %v", err)
	}
	if hits.Load() != 0 {
		t.Fatal("a refused request arrived")
	}
	if err := get(n.Trusted(), srv.URL); err != nil {
		t.Errorf("Trusted: %v", err)
	}
	if err := get(n.Guarded(), srv.URL); !errors.Is(err, ErrRefused) {
		t.Errorf("Guarded reused the operator's connection: %v", err)
	}
	if err := get(mustNew(t, Config{AllowNetworks: []string{"127.0.0.0/8"}}).Guarded(), srv.URL); err != nil {
		t.Errorf("allowed network: %v", err)
	}
}

func TestProxyCarriesNamesButNoPrivateTarget(t *testing.T) {
	web := testenv.NewWeb(t) // answers every request itself and forwards none
	web.HTML("https://site.example/", "hello")
	n := mustNew(t, Config{Proxy: web.ProxyURL, Offline: true, CAFile: web.CAFile})

	for url, want := range map[string]error{
		"http://site.example/": nil, "https://site.example/": nil, "https://down.example/": ErrProxy,
		"http://127.0.0.1/": ErrRefused, "http://LocalHost./": ErrRefused, "http://[::1]/": ErrRefused, "http://0x7f.1/": ErrRefused,
	} {
		if err := get(n.Guarded(), url); !errors.Is(err, want) {
			t.Errorf("%s: %v, want %v", url, err, want)
		}
	}
}

func TestBadSettingsAreRejected(t *testing.T) {
	for _, cfg := range []Config{{Proxy: "ftp://proxy.example"}, {AllowNetworks: []string{"intranet"}}, {CAFile: "egress.go"}} {
		if _, err := New(cfg); err == nil {
			t.Errorf("%+v was accepted", cfg)
		}
	}
}

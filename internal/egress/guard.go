package egress

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"syscall"

	"code.dny.dev/ssrf"
)

// guard judges one IP address.
type guard struct {
	public  *ssrf.Guardian
	allowed []netip.Prefix
}

func newGuard(networks []string) (guard, error) {
	g := guard{public: ssrf.New()}
	for _, network := range networks {
		network = strings.TrimSpace(network)
		prefix, err := netip.ParsePrefix(network)
		if addr, addrErr := netip.ParseAddr(network); addrErr == nil {
			prefix, err = addr.Prefix(addr.BitLen())
		}
		if err != nil {
			return guard{}, fmt.Errorf("%q is not a network such as 10.1.0.0/16", network)
		}
		g.allowed = append(g.allowed, prefix)
	}
	return g, nil
}

// check leaves the address out of its error: what a private name resolves to
// is not a caller's to know.
func (g guard) check(addr netip.Addr) error {
	addr = addr.Unmap()
	if g.public.SafeAddr(addr) == nil || slices.ContainsFunc(g.allowed, func(p netip.Prefix) bool { return p.Contains(addr) }) {
		return nil
	}
	return ErrRefused
}

func (g guard) control(_, address string, _ syscall.RawConn) error {
	addrPort, err := netip.ParseAddrPort(address)
	if err != nil {
		return ErrRefused
	}
	return g.check(addrPort.Addr())
}

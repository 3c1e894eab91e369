package fetch

import (
	"context"
	"errors"
	"net/netip"
	"sync"

	"sitelens/internal/weburl"
)

// perOwnHost is the least limit for a private address, which only the operator can have allowed.
const perOwnHost = 512

// hostLimiter bounds the fetches in flight for each host, and forgets a host
// as soon as nobody uses it.
type hostLimiter struct {
	limit int
	mu    sync.Mutex
	hosts map[string]*hostSlots
}

type hostSlots struct {
	taken chan struct{}
	users int // holding a slot or waiting for one
}

func newHostLimiter(limit int) *hostLimiter {
	return &hostLimiter{limit: limit, hosts: map[string]*hostSlots{}}
}

func (l *hostLimiter) limitFor(host string) int {
	if addr, _ := netip.ParseAddr(host); addr.IsLoopback() || addr.IsPrivate() || host == "localhost" {
		return max(l.limit, perOwnHost)
	}
	return l.limit
}

func (l *hostLimiter) acquire(ctx context.Context, target weburl.Target) (release func(), err error) {
	host := target.Host
	l.mu.Lock()
	slots := l.hosts[host]
	if slots == nil {
		slots = &hostSlots{taken: make(chan struct{}, l.limitFor(target.Hostname()))}
		l.hosts[host] = slots
	}
	slots.users++
	l.mu.Unlock()

	leave := func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if slots.users--; slots.users == 0 {
			delete(l.hosts, host)
		}
	}
	select {
	case slots.taken <- struct{}{}:
		return func() { <-slots.taken; leave() }, nil
	case <-ctx.Done():
		leave()
		if errors.Is(ctx.Err(), context.DeadlineExceeded) {
			return nil, &Error{Reason: HostBusy}
		}
		return nil, ctx.Err()
	}
}

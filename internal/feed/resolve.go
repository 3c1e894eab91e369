package feed

import (
	"context"
	"errors"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"sitelens/internal/sortedlines"
)

const (
	// resolveWorkers stays under the 150 open queries that dnsmasq allows by default.
	resolveWorkers = 128
	resolveTimeout = 4 * time.Second
	// outageAfter is how many names in a row may go unanswered. Hostile names fail
	// often, but never this often while the resolver works.
	outageAfter = 1000
)

// resolveAll sets the Value of each row whose name gets a definite answer, and counts the others.
func (f *Feed) resolveAll(ctx context.Context, rows []*sortedlines.Row, progress Progress) (unanswered int, err error) {
	limiter := rate.NewLimiter(rate.Limit(f.cfg.Rate), 1+f.cfg.Rate/100)
	var (
		next, answered, silent atomic.Int64
		outage                 atomic.Bool
		workers                sync.WaitGroup
	)
	for range min(resolveWorkers, len(rows)) {
		workers.Go(func() {
			for i := int(next.Add(1)); i <= len(rows) && ctx.Err() == nil && !outage.Load(); i = int(next.Add(1)) {
				if state := f.resolve(ctx, limiter, rows[i-1].Key); state != "" {
					rows[i-1].Value = state
					answered.Add(1)
					silent.Store(0)
				} else if silent.Add(1) >= outageAfter {
					outage.Store(true)
				}
				if progress != nil {
					progress(len(rows))
				}
			}
		})
	}
	workers.Wait()
	if outage.Load() || (len(rows) > 0 && answered.Load() == 0) {
		err = errOutage
	}
	return len(rows) - int(answered.Load()), err
}

// resolve returns a name's state, or "" if the resolver does not say.
func (f *Feed) resolve(ctx context.Context, limiter *rate.Limiter, name string) string {
	for _, network := range []string{"ip4", "ip6"} {
		if limiter.Wait(ctx) != nil {
			return ""
		}
		ctx, cancel := context.WithTimeout(ctx, resolveTimeout)
		addrs, err := f.cfg.Resolver.LookupNetIP(ctx, network, name+".") // the dot keeps search domains out
		cancel()
		if err == nil && !addrs[0].Unmap().IsUnspecified() {
			return resolves
		}
		// A filtering resolver's 0.0.0.0 says as little as a failure does.
		if failure, ok := errors.AsType[*net.DNSError](err); !ok || !failure.IsNotFound {
			return ""
		}
	}
	return dead
}

package techstack

import (
	"context"
	"errors"
	"net"
	"strings"
	"sync"
	"time"

	"sitelens/internal/techdetect"
	"sitelens/internal/weburl"
)

// dnsTimeout is all that a silent resolver may add to a call.
const dnsTimeout = 2 * time.Second

func (s *Service) asksDNS(host string) bool {
	return s.Resolver != nil && !weburl.IsAddress(host) && strings.Contains(host, ".")
}

// records returns the MX, NS and TXT records of a host's registrable domain,
// and whether all three questions were answered.
func (s *Service) records(ctx context.Context, host string) (techdetect.Records, bool) {
	if !s.asksDNS(host) {
		return nil, false
	}
	ctx, cancel := context.WithTimeout(ctx, dnsTimeout)
	defer cancel()
	name := weburl.Registrable(host) + "." // the dot keeps the system's search domains off it
	var (
		mx   []*net.MX
		ns   []*net.NS
		txt  []string
		errs [3]error
		wg   sync.WaitGroup
	)
	wg.Go(func() { mx, errs[0] = s.Resolver.LookupMX(ctx, name) })
	wg.Go(func() { ns, errs[1] = s.Resolver.LookupNS(ctx, name) })
	wg.Go(func() { txt, errs[2] = s.Resolver.LookupTXT(ctx, name) })
	wg.Wait()

	records := techdetect.Records{"TXT": txt}
	for _, r := range mx {
		records["MX"] = append(records["MX"], r.Host)
	}
	for _, r := range ns {
		records["NS"] = append(records["NS"], r.Host)
	}
	for _, err := range errs {
		if cause, ok := errors.AsType[*net.DNSError](err); err != nil && (!ok || !cause.IsNotFound) {
			return records, false
		}
	}
	return records, true
}

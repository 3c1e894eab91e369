// Package safety says whether a URL is dangerous, from the threat lists and from
// the evidence in its address, its redirects and its page.
package safety

import (
	"context"
	"errors"
	"net/url"
	"slices"

	"sitelens/internal/fetch"
	"sitelens/internal/lookup"
	"sitelens/internal/threat"
	"sitelens/internal/threatlist"
)

// Checker is safe for concurrent use.
type Checker struct {
	Lists *threatlist.Set
}

// sighting is what one fetch showed. It is cached, and the lists are searched
// anew each time, so that a new entry counts at once.
type sighting struct {
	// Home is the host, if the page asked about is its home page.
	Home string `json:"home,omitempty"`
	// Chain holds the addresses that the one asked about led to.
	Chain    []threatlist.Place `json:"chain,omitempty"`
	Findings []threat.Finding   `json:"findings,omitempty"`
}

const sightingKind = "threat/1"

// Check reports on a visit. If its page cannot be read, that is in the report and is no error.
func (c *Checker) Check(ctx context.Context, v *lookup.Visit) (Report, error) {
	if v.Target.URL == nil && v.HTML == "" {
		return Report{Verdict: Unknown, Text: "Unchecked: a text has no address or page to check.", Findings: []Finding{}, Lists: []List{}}, nil
	}
	seen, unread, err := look(ctx, v)
	if err != nil {
		return Report{}, err
	}
	report, err := c.weigh(ctx, v.Target.URL, seen)
	if v.Target.URL != nil && !slices.ContainsFunc(report.Findings, isAboutHost) {
		if found, ok := threat.InAddress(v.Target.URL); ok {
			report.Findings = append(report.Findings, Finding{Finding: found})
		}
	}
	report.Unread = unread
	report.conclude(v, len(seen.Chain))
	return report, err
}

func isAboutHost(f Finding) bool { return f.Kind == threat.Homograph || f.Kind == threat.Lookalike }

// look reads the visit's page, or as much of the way to it as there is.
func look(ctx context.Context, v *lookup.Visit) (seen sighting, unread *lookup.Failure, err error) {
	seen, _, err = lookup.Glance(ctx, v, sightingKind, func(doc *lookup.Document) sighting { return sightingOf(v, doc) })
	if !errors.As(err, &unread) {
		return seen, nil, err
	}
	// A lure may pose as an error page or a check for robots.
	if doc, docErr := v.Document(ctx); docErr == nil {
		return sightingOf(v, doc), unread, nil
	}
	if dead, ok := errors.AsType[*fetch.Error](err); ok {
		seen.follow(v, dead.Hops)
		seen.reach(v, dead.URL)
	}
	return seen, unread, nil
}

func sightingOf(v *lookup.Visit, doc *lookup.Document) sighting {
	seen := sighting{Findings: threat.InPage(doc.Page)}
	if doc.Response != nil {
		seen.follow(v, doc.Response.Hops)
		if v.Target.IsHome() && v.Target.Port() == "" {
			seen.Home = v.Target.Hostname()
		}
	}
	return seen
}

func (s *sighting) follow(v *lookup.Visit, hops []fetch.Hop) {
	for _, hop := range hops {
		s.reach(v, hop.URL)
	}
}

func (s *sighting) reach(v *lookup.Visit, u *url.URL) {
	if u == nil {
		return
	}
	if place := threatlist.PlaceOf(u); place != threatlist.PlaceOf(v.Target.URL) && !slices.Contains(s.Chain, place) {
		s.Chain = append(s.Chain, place)
	}
}

// weigh gathers the certain evidence: list hits first, then hosts, then the page. target may be nil.
func (c *Checker) weigh(ctx context.Context, target *url.URL, seen sighting) (Report, error) {
	report := Report{Findings: []Finding{}, Lists: []List{}}
	var places []threatlist.Place
	if target != nil {
		places = append([]threatlist.Place{threatlist.PlaceOf(target)}, seen.Chain...)
		lists, err := c.Lists.Installed(ctx)
		if err != nil {
			return report, err
		}
		for _, list := range lists {
			report.search(list, places)
		}
	}
	for _, place := range places {
		if found, ok := threat.InHost(place.Host); ok {
			report.add(Finding{Finding: found})
		}
	}
	for _, found := range seen.Findings {
		report.add(Finding{Finding: found})
	}
	return report, nil
}

// Package techstack answers which technologies a site uses. It gives the matcher
// its fingerprints, a visit's responses and the domain's DNS records.
package techstack

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"strings"
	"time"

	"sitelens/internal/lookup"
	"sitelens/internal/sources"
	"sitelens/internal/techdetect"
	"sitelens/internal/weburl"
)

// Source defines the fingerprint set that replaces the built-in one once installed.
func Source() sources.Source[*techdetect.Detector] {
	return sources.Source[*techdetect.Detector]{
		Info: sources.Info{
			Name: "technologies", Title: "Technology fingerprints (webappanalyzer)", Terms: "GPL-3.0",
			URL: "https://github.com/enthec/webappanalyzer/archive/refs/heads/main.tar.gz", OptIn: true, Every: 7 * 24 * time.Hour,
		},
		Convert: func(in *sources.Input) ([]byte, int, error) {
			var set techdetect.Set
			for file, err := range in.Files() {
				if err == nil {
					err = set.Add(file.Name, file)
				}
				if err != nil {
					return nil, 0, err
				}
			}
			data, err := json.Marshal(set)
			return data, len(set.Technologies), err
		},
		Load: techdetect.Load,
	}
}

// Service is safe for concurrent use. Its zero value uses the built-in fingerprints and no DNS.
type Service struct {
	Fingerprints *sources.Handle[*techdetect.Detector]
	Resolver     *net.Resolver
}

// Report is what was found on one page and its domain.
type Report struct {
	Technologies []techdetect.Technology `json:"technologies"`
	// Website maps each address on the way to the page, without its query, to its answer.
	Website map[string]Answer `json:"technologies_website"`
	// DNSChecked is false if mail and DNS providers were not looked up, or a look-up failed.
	DNSChecked bool `json:"dns_checked"`
}

// Answer is how an address responded.
type Answer struct {
	Status int `json:"status"`
}

// Detector returns the installed fingerprint set, or else the built-in one.
func (s *Service) Detector(ctx context.Context) (*techdetect.Detector, error) {
	if s.Fingerprints == nil {
		return techdetect.BuiltIn(), nil
	}
	installed, err := s.Fingerprints.Get(ctx)
	switch {
	case errors.Is(err, sources.ErrMissing):
		return techdetect.BuiltIn(), nil
	case err != nil:
		return nil, err
	}
	return installed.Value, nil
}

// Lookup returns the report for a visit's page, from the cache if it can.
func (s *Service) Lookup(ctx context.Context, v *lookup.Visit) (Report, lookup.Freshness, error) {
	d, err := s.Detector(ctx)
	if err != nil {
		return Report{}, lookup.Freshness{}, err
	}
	kind := "technologies/" + d.Version()
	if s.Resolver != nil {
		kind += "/dns"
	}
	return lookup.AnalyseMarkup(ctx, v, kind, func(ctx context.Context, doc *lookup.Document) (Report, error) {
		report := s.report(ctx, d, doc)
		if s.asksDNS(v.Domain()) && !report.DNSChecked {
			return report, lookup.ErrIncomplete
		}
		return report, nil
	})
}

func (s *Service) report(ctx context.Context, d *techdetect.Detector, doc *lookup.Document) Report {
	report, in := Report{Website: map[string]Answer{}}, techdetect.Input{Page: doc.Page}
	if doc.Response != nil {
		for _, hop := range doc.Response.Hops {
			in.Responses = append(in.Responses, techdetect.Response{URL: hop.URL, Header: hop.Header})
			report.Website[hop.URL.Scheme+"://"+hop.URL.Host+hop.URL.EscapedPath()] = Answer{hop.Status}
		}
		in.DNS, report.DNSChecked = s.records(ctx, doc.Response.Hops[0].URL.Hostname())
	}
	if seen := doc.Browsed; seen != nil {
		in.Rendered = techdetect.Rendered{Globals: seen.Globals, ScriptURLs: seen.ScriptURLs, Cookies: map[string]string{}}
		for _, c := range seen.Cookies {
			// Another site's cookies tell of its technologies, not this one's.
			if weburl.Registrable(strings.TrimPrefix(c.Domain, ".")) == weburl.Registrable(doc.URL.Hostname()) {
				in.Rendered.Cookies[c.Name] = c.Value
			}
		}
	}
	report.Technologies = d.Detect(in)
	return report
}

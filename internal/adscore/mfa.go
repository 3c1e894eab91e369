package adscore

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync"
	"time"

	"sitelens/internal/adrisk"
	"sitelens/internal/fetch"
	"sitelens/internal/lookup"
	"sitelens/internal/sources"
	"sitelens/internal/weburl"
)

// How a visitor from a paid social link arrives.
const (
	paidReferrer = "https://l.facebook.com/"
	paidQuery    = "utm_source=facebook&utm_medium=cpc&utm_campaign=sitelens"
)

// A list of placements has many pages of each site, and an ads.txt can be as large as a page.
const (
	adsTxtSites = 10_000
	adsTxtAge   = time.Hour
)

// MFA scores a page. For one that it fetched, it also reads ads.txt and visits the page as a paid visitor.
func (s *Service) MFA(ctx context.Context, v *lookup.Visit) (adrisk.MFA, lookup.Freshness, error) {
	var list sources.Copy[List]
	if s.List != nil {
		var err error
		if list, err = s.List.Get(ctx); err != nil && !errors.Is(err, sources.ErrMissing) {
			return adrisk.MFA{}, lookup.Freshness{}, err
		}
	}
	kind, judgement := "mfa/"+adrisk.Version+"/"+list.Version, s.judge(ctx, v)
	if judgement != nil {
		kind += fmt.Sprint("/", *judgement)
	}
	return analyse(ctx, v, kind, func(ctx context.Context, doc *lookup.Document) (adrisk.MFA, error) {
		in := adrisk.MFAInput{Page: doc.Page, Browsed: doc.Browsed, ListedBy: list.Value.Label(doc.URL, v.Target.URL), Judgement: judgement}
		var (
			wg               sync.WaitGroup
			fileErr, paidErr error
		)
		if v.Fetches() {
			wg.Go(func() { in.AdsTxt, fileErr = s.adsTxt(ctx, doc.Response.URL, v.Refresh) })
			wg.Go(func() { paidErr = comparePaid(ctx, v, doc, &in) })
		}
		wg.Wait()
		return adrisk.ScoreMFA(in), lookup.Incomplete(fileErr, paidErr)
	})
}

func comparePaid(ctx context.Context, v *lookup.Visit, doc *lookup.Document, in *adrisk.MFAInput) error {
	ctx, cancel := aside(ctx, pageTimeout)
	defer cancel()
	paid, err := v.Referred(ctx, doc, paidReferrer, paidQuery)
	// A rendered page has more slots than any markup, so the two must have been read alike.
	if err == nil && (paid.Browsed == nil) == (doc.Browsed == nil) {
		in.Paid, in.PaidBrowsed = paid.Page, paid.Browsed
	}
	return err
}

// adsTxt returns nil if it cannot tell, and zero counts if the site has no such file.
func (s *Service) adsTxt(ctx context.Context, page *url.URL, refresh bool) (*adrisk.AdsTxt, error) {
	origin := page.Scheme + "://" + page.Host
	if counts, known := s.adsTxts.GetIfPresent(origin); known && !refresh {
		return counts, nil
	}
	counts, err := s.fetchAdsTxt(ctx, page)
	if counts != nil {
		s.adsTxts.Set(origin, counts)
	}
	return counts, err
}

// fetchAdsTxt looks on the root domain too, where the file belongs, though a subdomain may have its own.
func (s *Service) fetchAdsTxt(ctx context.Context, page *url.URL) (*adrisk.AdsTxt, error) {
	ctx, cancel := aside(ctx, fileTimeout)
	defer cancel()
	hosts := []string{page.Host}
	if root := weburl.Registrable(page.Hostname()); root != page.Hostname() && page.Port() == "" {
		hosts = append(hosts, root)
	}
	for _, host := range hosts {
		res, err := s.Fetcher.Get(ctx, weburl.Target{URL: &url.URL{Scheme: page.Scheme, Host: host, Path: "/ads.txt"}}, fetch.Options{Raw: true, Further: true})
		if err != nil {
			return nil, err
		}
		if res.Status != http.StatusOK && res.Status != http.StatusNotFound {
			return nil, &lookup.Failure{Message: "ads.txt was not served", Retryable: res.Retryable()}
		}
		if counts := adrisk.ReadAdsTxt(res.Body); counts != (adrisk.AdsTxt{}) {
			return &counts, nil
		}
	}
	return &adrisk.AdsTxt{}, nil
}

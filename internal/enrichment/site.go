package enrichment

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"sitelens/internal/company"
	"sitelens/internal/knownsite"
	"sitelens/internal/lookup"
	"sitelens/internal/page"
	"sitelens/internal/taxonomy"
	"sitelens/internal/weburl"
	"sitelens/internal/wikidata"
)

// furtherTime is what all further pages get together, so that a slow one loses only its own facts.
const furtherTime = 6 * time.Second

// siteReading is what a site's pages say of its owner. It is the same for every account.
type siteReading struct {
	Facts company.Facts `json:"facts"`
	// About is the site's description of itself; a page on another subject gives none.
	About company.Description `json:"about"`
	Pages int                 `json:"pages"`
}

func isHome(v *lookup.Visit) bool { return v.Target.URL != nil && v.Target.IsHome() }

func (s *Service) readSite(ctx context.Context, v *lookup.Visit, further bool) (siteReading, error) {
	if v.Text != "" {
		return siteReading{}, nil
	}
	kind := "company/1"
	if further {
		kind += "/further"
	}
	reading, _, err := lookup.Analyse(ctx, v, kind, func(ctx context.Context, doc *lookup.Document) (siteReading, error) {
		if doc.Verdict.State == page.Parked {
			return siteReading{}, nil
		}
		var (
			pages  []company.Further
			missed []error
		)
		if further && v.Fetches() {
			pages, missed = fetchFurther(ctx, v, doc.Page)
		}
		r := siteReading{company.Read(doc.Page, isHome(v), pages...), company.SelfDescription(doc.Page, isHome(v), pages...), 1 + len(pages)}
		return r, lookup.Incomplete(missed...)
	})
	return reading, err
}

func fetchFurther(ctx context.Context, v *lookup.Visit, first *page.Page) (fetched []company.Further, errs []error) {
	wanted := company.FurtherPages(first, isHome(v))
	limit := furtherTime
	if deadline, ok := ctx.Deadline(); ok {
		limit = min(limit, time.Until(deadline)/2)
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	errs = make([]error, len(wanted))
	var all sync.WaitGroup
	for i := range wanted {
		all.Go(func() {
			var doc *lookup.Document
			if doc, errs[i] = v.Further(ctx, wanted[i].URL); errs[i] == nil {
				wanted[i].Page = doc.Page
			}
		})
	}
	all.Wait()
	for i, err := range errs {
		// Many sites answer every path with the same page, whose listings are then no imprint.
		if err == nil && wanted[i].Page.HTML != first.HTML {
			fetched = append(fetched, wanted[i])
		}
	}
	return fetched, errs
}

// servedBy returns the host whose page was read, without "www.".
func servedBy(v *lookup.Visit, categories lookup.Result) string {
	return strings.TrimPrefix(cmp.Or(categories.FinalDomain, v.Domain()), "www.")
}

// knownAs returns the row of the site itself. A subdomain may be someone else's, or another product.
func knownAs(v *lookup.Visit, categories lookup.Result) (knownsite.Site, bool) {
	match, ok := knownsite.Lookup(servedBy(v, categories))
	return match.Site, ok && !match.Subdomain && (!match.Shared || isHome(v))
}

type wikidataAnswer struct {
	items  []wikidata.Item
	status string
}

func (s *Service) askWikidata(ctx context.Context, v *lookup.Visit, categories lookup.Result) wikidataAnswer {
	host := servedBy(v, categories)
	if s.cfg.Wikidata == nil || !v.Fetches() || parked(categories) || weburl.IsAddress(host) || !strings.Contains(host, ".") {
		return wikidataAnswer{}
	}
	items, err := s.cfg.Wikidata.Organisations(ctx, host)
	if err != nil {
		if !errors.Is(err, wikidata.ErrBusy) {
			s.cfg.Logger.Warn("cannot ask Wikidata", "error", err)
		}
		return wikidataAnswer{status: "unavailable"}
	}
	return wikidataAnswer{items, "not_found"}
}

// completeCompany fills the gaps that the site's own pages left.
func (s *Service) completeCompany(r *Result, v *lookup.Visit, site siteReading, record wikidataAnswer) {
	if known, ok := knownAs(v, r.Categories); ok {
		const source = "built-in table of well-known sites (model-labelled)"
		// The pages of large sites show the day's news or offers, and say little of the business.
		facts := company.Facts{}
		facts.Fill(company.Facts{Industry: s.industryOf(known)}, "estimate from the "+source)
		if !isHome(v) {
			facts.Fill(company.Facts{Name: known.Name}, source) // an inner page may give a section's name
		}
		facts.Fill(site.Facts, "")
		facts.Fill(company.Facts{Name: known.Name, Description: known.Description}, source)
		r.Company = facts
	} else if site.About.Summary != "" {
		r.Company.Fill(company.Facts{Industry: s.industryFrom(site.About, r)}, "estimate from the site's description of itself")
	}
	r.Sources.Wikidata = cmp.Or(record.status, notUsed)
	identity := company.SiteOf(&url.URL{Host: servedBy(v, r.Categories)})
	identity.Call(r.Company.Name)
	for _, item := range record.items {
		// Subsidiaries and former owners give the same website.
		if identity.Matches(item.Name) {
			r.Company.Fill(factsOf(item), "Wikidata "+item.ID)
			r.Sources.Wikidata = "found"
			break
		}
	}
}

const newsMedia, government = "News/Media", "Government"

func filteringID(path string) string {
	node, _ := taxonomy.Filtering().ByPath(path)
	return node.ID
}

func (s *Service) industryOf(site knownsite.Site) string {
	var among []string
	if slices.Contains(site.Filtering, filteringID(newsMedia)) {
		among = company.Media()
	}
	return s.industries().Estimate(company.Description{Summary: site.Description}, among...)
}

func (s *Service) industryFrom(about company.Description, r *Result) string {
	var among []string
	if kinds := r.Categories.Filtering; r.Company.BusinessModel == company.Advertising || (len(kinds) > 0 && kinds[0].Path == newsMedia && kinds[0].Confidence >= 0.5) {
		among = company.Media()
	} else if r.Company.Type == company.Educational {
		among = company.Schools()
	}
	return s.industries().Estimate(about, among...)
}

func factsOf(item wikidata.Item) company.Facts {
	f := company.Facts{
		Name: item.Name, Description: item.Description, LegalName: item.LegalName, Industry: item.Industry, Founded: item.Founded,
		Employees: company.EmployeeRange(item.Employees), Revenue: company.RevenueRange(item.Revenue, item.Currency),
		Headquarters: company.Place{City: item.City, Country: company.CountryName(item.Country)},
	}
	if item.Listed {
		f.Type, f.Funding = company.Public, company.Public
	}
	for _, name := range item.Chiefs {
		f.People = append(f.People, company.Person{Name: name, Role: "CEO"})
	}
	for _, name := range item.Founders {
		f.People = append(f.People, company.Person{Name: name, Role: "Founder"})
	}
	for _, address := range item.Profiles {
		if profile, ok := company.ParseProfile(address); ok {
			f.Profiles = append(f.Profiles, profile)
		}
	}
	return f
}

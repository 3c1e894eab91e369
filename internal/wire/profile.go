package wire

import (
	"maps"

	"sitelens/internal/company"
	"sitelens/internal/enrichment"
	"sitelens/internal/scored"
)

// weakSign is the confidence of a sign such as another site's file. A list that shows no confidence leaves those out.
const weakSign = 50

// Profile is a domain's enrichment as the v1 API and the command line show it. A group that is nil is left out.
type Profile struct {
	Domain        *string             `json:"domain"`
	Company       *companyGroup       `json:"company,omitzero"`
	Firmographics *firmographicsGroup `json:"firmographics,omitzero"`
	Categories    []scored.Category   `json:"categories,omitzero"`
	BrandSafety   *brandSafetyGroup   `json:"brand_safety,omitzero"`
	Technologies  []namedTechnology   `json:"technologies,omitzero"`
	Traffic       *trafficGroup       `json:"traffic,omitzero"`
	Social        *socialGroup        `json:"social,omitzero"`
	Contact       *contactGroup       `json:"contact,omitzero"`
	// Evidence maps each known fact to where it came from.
	Evidence map[string]string `json:"evidence"`
}

type companyGroup struct {
	Name         *string `json:"name"`
	LegalName    *string `json:"legal_name"`
	Description  *string `json:"description"`
	Industry     *string `json:"industry"`
	Founded      *int    `json:"founded_year"`
	Employees    *string `json:"employee_range"`
	Revenue      *string `json:"revenue_range"`
	Headquarters struct {
		City    *string `json:"city"`
		State   *string `json:"state"`
		Country *string `json:"country"`
	} `json:"headquarters"`
}

type firmographicsGroup struct {
	Funding       *string `json:"funding_status"`
	Type          *string `json:"company_type"`
	BusinessModel *string `json:"business_model"`
}

type brandSafetyGroup struct {
	// Safe is null if nothing is flagged but the page was not read.
	Safe  *bool             `json:"safe"`
	Flags []scored.Category `json:"flags"`
}

type namedTechnology struct {
	Name     string  `json:"name"`
	Category *string `json:"category"`
}

type trafficGroup struct {
	Visits *string `json:"monthly_visits"`
	Rank   *int    `json:"traffic_rank"`
	Trend  *string `json:"growth_trend"`
	// No rank list gives these two.
	Geography *struct{} `json:"geographic_distribution"`
	Sources   *struct{} `json:"sources"`
}

type socialGroup struct {
	LinkedIn *string           `json:"linkedin_url"`
	Twitter  *string           `json:"twitter_handle"`
	GitHub   *string           `json:"github_org"`
	Profiles []company.Profile `json:"profiles"`
}

type contactGroup struct {
	Emails    []string         `json:"emails"`
	Phones    []string         `json:"phones"`
	Addresses []string         `json:"addresses"`
	People    []company.Person `json:"people"`
}

// ProfileOf converts an enrichment, with every group.
func ProfileOf(r enrichment.Result, t enrichment.Traffic) Profile {
	f := r.Company
	p := Profile{
		Domain: OrNull(r.Categories.Domain), Categories: scored.Categories(r.Categories.V3), Technologies: []namedTechnology{}, Evidence: map[string]string{},
		Company: &companyGroup{
			Name: OrNull(f.Name), LegalName: OrNull(f.LegalName), Description: OrNull(f.Description), Industry: OrNull(f.Industry),
			Founded: OrNull(f.Founded), Employees: OrNull(f.Employees), Revenue: OrNull(f.Revenue),
		},
		Firmographics: &firmographicsGroup{OrNull(f.Funding), OrNull(f.Type), OrNull(f.BusinessModel)},
		BrandSafety:   &brandSafetyGroup{Flags: scored.Categories(enrichment.Flags(r.Categories))},
		Traffic:       &trafficGroup{Visits: OrNull(t.Visits), Rank: OrNull(t.Rank), Trend: OrNull(t.Trend)},
		Social:        &socialGroup{Profiles: list(f.Profiles)},
		Contact:       &contactGroup{list(f.Emails), list(f.Phones), each(f.Addresses, func(a company.Address) string { return a.Text }), list(f.People)},
	}
	seat := &p.Company.Headquarters
	seat.City, seat.State, seat.Country = OrNull(f.Headquarters.City), OrNull(f.Headquarters.State), OrNull(f.Headquarters.Country)
	if safe := len(p.BrandSafety.Flags) == 0; !safe || r.Categories.Judged() {
		p.BrandSafety.Safe = &safe
	}
	for _, found := range r.Technologies.Technologies {
		if found.Confidence <= weakSign {
			continue
		}
		named := namedTechnology{Name: found.Name}
		if len(found.Categories) > 0 {
			named.Category = &found.Categories[0].Name
		}
		p.Technologies = append(p.Technologies, named)
	}
	for _, account := range f.Profiles {
		switch account.Network {
		case "linkedin":
			p.Social.LinkedIn = &account.URL
		case "twitter":
			p.Social.Twitter = OrNull("@" + account.Handle)
		case "github":
			p.Social.GitHub = &account.Handle
		}
	}
	maps.Copy(p.Evidence, f.Evidence)
	if t.Evidence != "" {
		p.Evidence["traffic"] = t.Evidence
	}
	return p
}

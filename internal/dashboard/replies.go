package dashboard

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sitelens/internal/audience"
	"sitelens/internal/safety"
	"sitelens/internal/scored"
	"sitelens/internal/wire"
)

// The parts of the APIs' replies that a report shows, read as any client would read them.

type categoriesReply struct {
	Domain, Language string
	Categories       []scored.Category
	FilteringPairs   [][2]string `json:"filtering_taxonomy"`
	Explanation      map[string][]string
}

// Filtering reads the pair list.
func (c categoriesReply) Filtering() (list []scored.Category, err error) {
	for _, pair := range c.FilteringPairs {
		name := strings.TrimPrefix(pair[0], "Category name: ")
		confidence, err := strconv.ParseFloat(strings.TrimPrefix(pair[1], "Confidence: "), 64)
		if err != nil {
			return nil, err
		}
		list = append(list, scored.Category{Name: name, Confidence: confidence, Phrases: c.Explanation[name]})
	}
	return list, nil
}

type threatReply struct {
	Malware string
	Threat  safety.Report
}

type companyReply struct{ wire.Profile }

// fact is one line of a card.
type fact struct{ Label, Value, Source string }

// Facts lists what is known about the company, besides its name and description.
func (c companyReply) Facts() (facts []fact) {
	add := func(label, evidenceKey string, values ...string) {
		if values = slices.DeleteFunc(slices.Clone(values), func(v string) bool { return v == "" }); len(values) > 0 {
			facts = append(facts, fact{label, strings.Join(values, ", "), c.Evidence[evidenceKey]})
		}
	}
	company, place := c.Company, c.Company.Headquarters
	add("Legal name", "legal_name", known(company.LegalName))
	add("Industry", "industry", known(company.Industry))
	add("Business model", "business_model", known(c.Firmographics.BusinessModel))
	add("Type", "company_type", known(c.Firmographics.Type), known(c.Firmographics.Funding))
	add("Founded", "founded_year", known(company.Founded))
	add("Headquarters", "headquarters", known(place.City), known(place.State), known(place.Country))
	add("Employees", "employee_range", known(company.Employees))
	add("Revenue", "revenue_range", known(company.Revenue))
	add("Traffic rank", "traffic", known(c.Traffic.Rank), known(c.Traffic.Trend))
	add("Email", "emails", c.Contact.Emails...)
	add("Phone", "phones", c.Contact.Phones...)
	var people, profiles []string
	for _, p := range c.Contact.People {
		people = append(people, p.Name+" ("+p.Role+")")
	}
	for _, p := range c.Social.Profiles {
		profiles = append(profiles, p.Network+": "+p.Handle)
	}
	add("People", "people", people...)
	add("Profiles", "profiles", profiles...)
	return facts
}

// known writes a value that may be null.
func known[T any](value *T) string {
	if value == nil {
		return ""
	}
	return fmt.Sprint(*value)
}

type audienceReply struct{ audience.Result }

// Fields groups the findings by what they are about.
func (a audienceReply) Fields() (groups [][]audience.Finding) {
	titles := map[string]string{"interests_tier1": "interests", "interests_tier2": "interests", "company_size_employees": "company size"}
	for _, finding := range a.Evidence {
		if title, ok := titles[finding.Field]; ok {
			finding.Field = title
		}
		i := slices.IndexFunc(groups, func(g []audience.Finding) bool { return g[0].Field == finding.Field })
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], finding)
	}
	return groups
}

// Package company reads what a site's own pages say of the organisation behind it.
package company

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// maxListed bounds each list of Facts.
const maxListed = 10

// Facts describes an organisation. What is unknown is zero.
type Facts struct {
	Name          string `json:"name,omitempty"`
	Description   string `json:"description,omitempty"`
	LegalName     string `json:"legal_name,omitempty"`
	Industry      string `json:"industry,omitempty"`
	BusinessModel string `json:"business_model,omitempty"`
	Type          string `json:"company_type,omitempty"`
	Funding       string `json:"funding_status,omitempty"`
	Employees     string `json:"employee_range,omitempty"`
	Revenue       string `json:"revenue_range,omitempty"`
	Founded       int    `json:"founded_year,omitempty"`
	Headquarters  Place  `json:"headquarters,omitzero"`

	Addresses []Address `json:"addresses,omitempty"`
	Emails    []string  `json:"emails,omitempty"`
	Phones    []string  `json:"phones,omitempty"`
	People    []Person  `json:"people,omitempty"`
	Profiles  []Profile `json:"profiles,omitempty"`

	// Evidence maps the JSON name of each known field to where it came from.
	Evidence map[string]string `json:"evidence,omitempty"`
}

// The values of Facts.Type.
const (
	Public      = "Public"
	Private     = "Private"
	Nonprofit   = "Nonprofit"
	Government  = "Government"
	Educational = "Educational"
)

// Place is a town. Country is an English name.
type Place struct {
	City    string `json:"city,omitempty"`
	State   string `json:"state,omitempty"`
	Country string `json:"country,omitempty"`
}

// Address is a postal address on one line.
type Address struct {
	Text     string `json:"text"`
	Postcode string `json:"postcode,omitempty"`
	Place
}

// Person is someone who founded or leads the organisation.
type Person struct {
	Name string `json:"name"`
	Role string `json:"role"`
}

// Fill takes from other what f lacks, and notes the source. It changes nothing that f shares with a copy.
func (f *Facts) Fill(other Facts, source string) {
	evidence := make(map[string]string, len(f.Evidence))
	maps.Copy(evidence, f.Evidence)
	note := func(field string, taken bool) {
		if from := cmp.Or(other.Evidence[field], source); taken && !strings.Contains(evidence[field], from) {
			evidence[field] = strings.TrimPrefix(evidence[field]+"; "+from, "; ")
		}
	}
	note("name", fill(&f.Name, other.Name))
	note("description", fill(&f.Description, other.Description))
	note("legal_name", fill(&f.LegalName, other.LegalName))
	note("industry", fill(&f.Industry, other.Industry))
	note("business_model", fill(&f.BusinessModel, other.BusinessModel))
	note("company_type", fill(&f.Type, other.Type))
	note("funding_status", fill(&f.Funding, other.Funding))
	note("employee_range", fill(&f.Employees, other.Employees))
	note("revenue_range", fill(&f.Revenue, other.Revenue))
	note("founded_year", fill(&f.Founded, other.Founded))
	note("headquarters", fill(&f.Headquarters, other.Headquarters))
	note("addresses", extend(&f.Addresses, other.Addresses, addressKey))
	note("emails", extend(&f.Emails, other.Emails, strings.ToLower))
	note("phones", extend(&f.Phones, other.Phones, phoneKey))
	note("people", extend(&f.People, other.People, func(p Person) string { return squash(p.Name) }))
	note("profiles", extend(&f.Profiles, other.Profiles, func(p Profile) string { return p.Network }))
	f.Evidence = evidence
}

func fill[T comparable](field *T, value T) bool {
	var unknown T
	if *field != unknown || value == unknown {
		return false
	}
	*field = value
	return true
}

func extend[T any](list *[]T, more []T, key func(T) string) (grew bool) {
	for _, item := range more {
		if len(*list) == maxListed {
			break
		}
		if k := key(item); k != "" && !slices.ContainsFunc(*list, func(have T) bool { return key(have) == k }) {
			*list, grew = append(slices.Clip(*list), item), true
		}
	}
	return grew
}

// EmployeeRange returns the usual band for a head count, or "" for none.
func EmployeeRange(count float64) string {
	return band(count, []float64{11, 51, 201, 501, 1001, 5001, 10001},
		"1-10", "11-50", "51-200", "201-500", "501-1000", "1001-5000", "5001-10000", "10001+")
}

// RevenueRange returns the band of a yearly revenue in its own currency, which is not converted.
func RevenueRange(amount float64, currency string) string {
	b := band(amount, []float64{1e6, 1e7, 5e7, 1e8, 5e8, 1e9, 1e10, 1e11},
		"0-1M", "1M-10M", "10M-50M", "50M-100M", "100M-500M", "500M-1B", "1B-10B", "10B-100B", "100B+")
	if b == "" || currency == "" {
		return ""
	}
	return b + " " + currency
}

func band(value float64, ends []float64, names ...string) string {
	if !(value >= 1) {
		return ""
	}
	for i, end := range ends {
		if value < end {
			return names[i]
		}
	}
	return names[len(ends)]
}

package company

import (
	"cmp"
	"html"
	"slices"
	"strconv"
	"strings"
	"time"

	"sitelens/internal/page"
)

// isOrganisation goes by the type's name, since schema.org has some two hundred kinds of them.
func isOrganisation(item page.Item) bool {
	return slices.ContainsFunc(item.Types(), func(kind string) bool {
		for ending := range strings.FieldsSeq("organization organisation corporation business store ngo university school airline agency") {
			if strings.HasSuffix(strings.ToLower(kind), ending) {
				return true
			}
		}
		return false
	}) || (item["address"] != nil || item["telephone"] != nil) && !item.Is("Person", "Place", "Event", "ContactPoint", "PostalAddress", "Residence", "Product")
}

// organisations returns the items that describe the site's owner, and not a brand, employer or business that it lists.
func (s sheet) organisations() (own []page.Item) {
	var found []page.Item
	items := s.Items()
	for _, item := range items[:min(len(items), 200)] {
		if isOrganisation(item) {
			found = append(found, item)
		}
	}
	lone := len(found) == 1 && s.role != otherPage
	for _, item := range found {
		if s.isOwner(item, lone) {
			own = append(own, item)
		}
	}
	for _, item := range items[:min(len(items), 200)] {
		for _, publisher := range item.Children("publisher") {
			if !publisher.Is("Person") && s.isOwner(publisher, item.Is("WebSite")) {
				own = append(own, publisher)
			}
		}
	}
	return own[:min(len(own), maxListed)]
}

func (s sheet) isOwner(item page.Item, likely bool) bool {
	name := item.String("name")
	if s.site.Matches(name) || (name != "" && name == s.SiteName) {
		return true
	}
	address := item.String("url")
	if address == "" || s.site.domain == "" {
		return likely
	}
	u := s.Resolve(address)
	return s.site.owns(u) && (likely || roleAt(u) == homePage)
}

func (s sheet) structured() (f Facts) {
	for _, org := range s.organisations() {
		f.Fill(s.factsOf(org), "")
	}
	og := func(name string) string {
		return s.MetaContent("business:contact_data:"+name, "og:"+strings.ReplaceAll(name, "_", "-"), "og:"+name)
	}
	if s.role != otherPage {
		f.Fill(Facts{
			Addresses: postal(og("street_address"), og("locality"), og("region"), og("postal_code"), og("country_name")),
			Emails:    emails(og("email")), Phones: phones(og("phone_number")),
		}, "")
	}
	f.Evidence = nil
	return f
}

func (s sheet) factsOf(org page.Item) Facts {
	f := Facts{
		Description: sentences(html.UnescapeString(org.String("description"))), Founded: year(org.String("foundingDate")),
		Employees: EmployeeRange(headCount(org)), Type: typeOf(org),
	}
	if s.site.isCalled(f.Description) {
		f.Description = ""
	}
	if legal := tidy(html.UnescapeString(org.String("legalName"))); plausibleName(legal) {
		f.LegalName = legal
	}
	if f.Type == Public {
		f.Funding = Public
	}
	for _, point := range append(org.Children("contactPoint"), org) {
		f.Emails, f.Phones = append(f.Emails, emails(point.Strings("email")...)...), append(f.Phones, phones(point.Strings("telephone")...)...)
	}
	for _, a := range org.Children("address") {
		f.Addresses = append(f.Addresses, postal(a.String("streetAddress"), a.String("addressLocality"), a.String("addressRegion"), a.String("postalCode"), a.String("addressCountry"))...)
	}
	if line, ok := org["address"].(string); ok && len(line) < 200 && digits(line) != "" {
		f.Addresses = append(findAddresses([]string{tidy(line)}), Address{Text: tidy(line)})[:1]
	}
	// A shop or a clinic may be one branch of many.
	if len(f.Addresses) == 1 && org.Is("Organization", "Corporation", "NewsMediaOrganization", "NGO") {
		f.Headquarters = f.Addresses[0].Place
	}
	for _, name := range slices.Concat(org.Strings("founder"), org.Strings("founders")) {
		if isPersonName(name) {
			f.People = append(f.People, Person{name, "Founder"})
		}
	}
	for _, p := range slices.Concat(org.Children("employee"), org.Children("employees"), org.Children("member")) {
		if name, title := p.String("name"), p.String("jobTitle"); isPersonName(name) && isLeadingRole(title) {
			f.People = append(f.People, Person{name, title})
		}
	}
	for _, address := range org.Strings("sameAs") {
		if profile, ok := ParseProfile(address); ok {
			f.Profiles = append(f.Profiles, profile)
		}
	}
	return f
}

func typeOf(org page.Item) string {
	switch {
	case org.String("tickerSymbol") != "":
		return Public
	case org.Is("NGO") || org["nonprofitStatus"] != nil:
		return Nonprofit
	case org.Is("GovernmentOrganization"):
		return Government
	case org.Is("CollegeOrUniversity", "School", "HighSchool", "ElementarySchool"):
		return Educational
	}
	return ""
}

var number = pattern(`\d+(?:[,.]\d{3})*`)

// headCount takes the top of a range, which the usual bands end on.
func headCount(org page.Item) float64 {
	text := org.String("numberOfEmployees")
	for _, quantity := range org.Children("numberOfEmployees") {
		text = cmp.Or(quantity.String("value"), quantity.String("maxValue"), quantity.String("minValue"))
	}
	numbers := number().FindAllString(text, 2)
	if len(numbers) == 0 {
		return 0
	}
	count, _ := strconv.ParseFloat(digits(numbers[len(numbers)-1]), 64)
	if strings.HasSuffix(text, "+") {
		count++
	}
	return count
}

var fourDigits = pattern(`\b(?:1\d|20)\d\d\b`)

func year(text string) int {
	if y, _ := strconv.Atoi(fourDigits().FindString(text)); y <= time.Now().Year() {
		return y
	}
	return 0
}

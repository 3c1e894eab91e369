package company

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"sitelens/internal/page"
	"sitelens/internal/phrase"
)

// Limits in bytes, which also bound the work on any page.
const (
	footerBytes      = 2500
	bodyBytes        = 30_000
	descriptionBytes = 400
)

// sheet is one page of a site, with the part of its text in which the site speaks of itself.
type sheet struct {
	*page.Page
	site    *Site
	role    role
	body    []string // lines; none on an article or a listing, which are about others
	footer  []string
	notices []notice
}

// Read returns the facts on a page and on further pages of its site. home tells
// that p was asked for as a home page, wherever a redirect then led.
func Read(p *page.Page, home bool, further ...Further) Facts {
	site := SiteOf(addressOf(p))
	sheets := []sheet{newSheet(p, site, roleOf(p, home))}
	for _, other := range further {
		// A redirect may have led to a parent company or a form provider.
		if other.Page != nil && site.owns(other.Page.URL) {
			sheets = append(sheets, newSheet(other.Page, site, other.role))
		}
	}
	slices.SortStableFunc(sheets, func(a, b sheet) int { return cmp.Compare(a.role, b.role) })

	var f Facts
	for _, s := range sheets {
		name, source := s.name()
		f.Fill(Facts{Name: name}, s.cite(source))
	}
	site.Call(f.Name)
	for _, s := range sheets {
		f.Fill(s.structured(), s.cite("structured data"))
	}
	for _, s := range sheets {
		f.Fill(Facts{Description: s.description()}, s.cite("description"))
		f.Fill(s.linked(), s.cite("links"))
		stated := s.statements()
		stated.LegalName, stated.Addresses, stated.People = s.legalName(), s.addresses(), append(stated.People, s.people()...)
		stated.Emails, stated.Phones = s.writtenContacts()
		f.Fill(stated, s.cite("text"))
	}
	for _, s := range sheets {
		f.Fill(Facts{Headquarters: s.seat()}, s.cite("address"))
		model, signs := s.businessModel()
		f.Fill(Facts{BusinessModel: model}, "estimate from "+s.cite(signs))
	}
	f.placeByAddresses()
	f.Fill(Facts{Name: f.LegalName}, f.Evidence["legal_name"])
	f.Fill(Facts{Type: site.restrictedType()}, "the domain's ending")
	return f
}

// placeByAddresses finds the headquarters, or its state and country, among the addresses.
func (f *Facts) placeByAddresses() {
	if len(f.Addresses) > 0 && !slices.ContainsFunc(f.Addresses, func(a Address) bool { return !strings.EqualFold(a.City, f.Addresses[0].City) }) {
		f.Fill(Facts{Headquarters: f.Addresses[0].Place}, "the only town among the site's addresses")
	}
	for _, a := range f.Addresses {
		if a.City != "" && f.Headquarters == (Place{City: a.City}) {
			f.Headquarters = a.Place
		}
	}
}

// Description is what a site says that it does.
type Description struct {
	Summary string `json:"summary,omitempty"` // titles and descriptions
	Detail  string `json:"detail,omitempty"`  // the start of the text and of the menus
}

// SelfDescription reads the home and about pages among those given to [Read]. Any other is about something else.
func SelfDescription(p *page.Page, home bool, further ...Further) (d Description) {
	site := SiteOf(addressOf(p))
	for i, f := range append([]Further{{Page: p, role: roleOf(p, home)}}, further...) {
		if (f.role == homePage || f.role == aboutPage) && (i == 0 || site.owns(f.Page.URL)) {
			d.Summary += phrase.Clip(f.Page.Title, 200) + "\n" + phrase.Clip(f.Page.Description, 600) + "\n"
			d.Detail += phrase.Clip(f.Page.Text, 1500) + "\n" + phrase.Clip(f.Page.Navigation, 500) + "\n"
		}
	}
	return d
}

// addressOf also serves for a saved page, which may name its own address.
func addressOf(p *page.Page) *url.URL {
	if p.URL != nil {
		return p.URL
	}
	if u, err := url.Parse(cmp.Or(p.Canonical, p.MetaContent("og:url"))); err == nil && u.Host != "" {
		return u
	}
	return nil
}

func newSheet(p *page.Page, site *Site, r role) sheet {
	s := sheet{Page: p, site: site, role: r, footer: lastLines(p.Rest, footerBytes)}
	if s.role != otherPage {
		s.body = strings.Split(phrase.Clip(p.Text, bodyBytes), "\n")
	} else if !slices.ContainsFunc(s.footer, isCopyright) {
		// These may be readers' comments, and an unmarked footer the end of the text.
		s.footer = slices.DeleteFunc(lastLines(p.Text, 400), func(line string) bool { return !isCopyright(line) })
	}
	s.notices = s.readNotices()
	return s
}

func lastLines(text string, limit int) []string {
	if len(text) > limit {
		_, text, _ = strings.Cut(text[len(text)-limit:], "\n")
	}
	return strings.Split(text, "\n")
}

// cite leaves out the query, which may hold a token.
func (s sheet) cite(what string) string {
	if s.URL == nil {
		return what + " of the page"
	}
	return what + " of " + s.URL.Host + s.URL.EscapedPath()
}

func (s sheet) description() string {
	if s.role != homePage && s.role != aboutPage {
		return ""
	}
	if d := sentences(s.Description); d != "" && !s.site.isCalled(d) {
		return d
	}
	for _, line := range s.body {
		if subject, _, ok := strings.Cut(line, " is "); ok && len(subject) < 60 && len(line) > 50 && s.site.Matches(subject) && !strings.Contains(strings.ToLower(line), "equal opportunity") {
			return sentences(line)
		}
	}
	return ""
}

// sentences shortens a description, and drops one that is too short to describe anything.
func sentences(text string) string {
	text = tidy(text)
	if phrase.Words(text) < 4 || strings.Contains(text, "{{") || strings.HasPrefix(text, "Just another ") {
		return ""
	}
	if len(text) <= descriptionBytes {
		return text
	}
	text = phrase.Clip(text, descriptionBytes)
	if end := strings.LastIndex(text, ". "); end > descriptionBytes/4 {
		return text[:end+1]
	}
	if end := strings.LastIndexByte(text, ' '); end > 0 {
		text = text[:end]
	}
	return text + "…"
}

func tidy(text string) string { return strings.Join(strings.Fields(text), " ") }

func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

func phrases(table string) func() *phrase.List {
	return sync.OnceValue(func() *phrase.List { return phrase.Parse(table) })
}

func digits(text string) string {
	return strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, text)
}

// among reports whether word is one of the list's, which has a space before and after each.
func among(list, word string) bool { return word != "" && strings.Contains(list, " "+word+" ") }

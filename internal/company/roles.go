package company

import (
	"net/url"
	"path"
	"strings"

	"sitelens/internal/page"
)

// role is what a page is for. Facts are taken from pages in this order.
type role int

const (
	homePage role = iota
	imprintPage
	aboutPage
	contactPage
	privacyPage
	otherPage
)

// maxFurtherPages is how many pages are read besides the one asked for.
const maxFurtherPages = 4

// roleNamed reads a link's text or the last part of its path.
func roleNamed(name string) role {
	if len(name) > 40 {
		return otherPage
	}
	switch squash(name) {
	case "imprint", "impressum", "legalnotice", "legalnotices", "mentionslegales", "avisolegal", "notelegali", "colofon", "legalinformation",
		"companyinformation", "特定商取引法に基づく表記", "реквизиты":
		return imprintPage
	case "about", "aboutus", "ourstory", "whoweare", "company", "ourcompany", "companyprofile", "aboutthecompany", "uberuns", "ueberuns",
		"unternehmen", "apropos", "aproposdenous", "quisommesnous", "sobrenosotros", "quienessomos", "nosotros", "chisiamo", "sobre",
		"sobrenos", "quemsomos", "overons", "omoss", "onas", "hakkimizda", "tentangkami", "онас", "окомпании", "会社概要", "企業情報", "关于我们",
		"關於我們", "회사소개":
		return aboutPage
	case "contact", "contacts", "contactus", "getintouch", "kontakt", "kontakty", "contacto", "contactenos", "contato", "contatti",
		"nouscontacter", "contacteznous", "iletisim", "контакты", "お問い合わせ", "联系我们":
		return contactPage
	case "privacy", "privacypolicy", "privacynotice", "privacystatement", "datenschutz", "datenschutzerklarung", "politiquedeconfidentialite",
		"politicadeprivacidad", "politicadeprivacidade", "privacybeleid":
		return privacyPage
	}
	return otherPage
}

func roleOf(p *page.Page, home bool) role {
	u := addressOf(p)
	switch {
	case home:
		return homePage
	case u != nil:
		return roleAt(u)
	case p.MetaContent("og:type") == "article":
		return otherPage
	}
	return homePage
}

func roleAt(u *url.URL) role {
	var parts []string
	for part := range strings.SplitSeq(strings.ToLower(strings.TrimSuffix(u.Path, path.Ext(u.Path))), "/") {
		locale := len(part) == 2 || (len(part) == 5 && (part[2] == '-' || part[2] == '_'))
		if part != "" && !locale && !among(" index home default pages page info legal policies corporate site ", part) {
			parts = append(parts, part)
		}
	}
	switch {
	case len(parts) == 0 && u.RawQuery == "":
		return homePage
	// Below any other folder, it is the about page of a member or a listed business.
	case len(parts) == 1, len(parts) == 2 && roleNamed(parts[0]) != otherPage:
		return roleNamed(parts[len(parts)-1])
	}
	return otherPage
}

// Further is another page that says who owns a site. The caller fetches URL into Page.
type Further struct {
	URL  *url.URL
	Page *page.Page
	role role
}

// FurtherPages returns the pages of p's own site that say most about its owner.
func FurtherPages(p *page.Page, home bool) []Further {
	if p.URL == nil {
		return nil
	}
	site, own := SiteOf(p.URL), roleOf(p, home)
	var best [otherPage]*url.URL
	best[homePage] = &url.URL{Scheme: p.URL.Scheme, Host: p.URL.Host, Path: "/"}
	for _, link := range p.Links {
		r, target := linkRole(p, link)
		if r == otherPage || !strings.HasPrefix(target.Scheme, "http") || !site.owns(target) {
			continue
		}
		target.Fragment = ""
		if *target != *p.URL && target.Path != "/" && (best[r] == nil || len(target.Path) < len(best[r].Path)) {
			best[r] = target
		}
	}
	var pages []Further
	for r, target := range best {
		if target != nil && role(r) != own && len(pages) < maxFurtherPages {
			pages = append(pages, Further{URL: target, role: role(r)})
		}
	}
	return pages
}

func linkRole(p *page.Page, link page.Link) (role, *url.URL) {
	last := link.Href
	if end := strings.IndexAny(last, "?#"); end >= 0 {
		last = last[:end]
	}
	last = path.Base(last)
	byText, byPath := roleNamed(link.Text), roleNamed(strings.TrimSuffix(last, path.Ext(last)))
	if byText == otherPage && byPath == otherPage {
		return otherPage, nil
	}
	target := p.Resolve(link.Href)
	switch {
	case target == nil:
		return otherPage, nil
	case byPath != otherPage && roleAt(target) == byPath:
		return byPath, target
	case link.Region == page.RegionFooter || link.Region == page.RegionNavigation || strings.Count(strings.Trim(target.Path, "/"), "/") == 0:
		return byText, target
	}
	return otherPage, nil
}

package treematch

import (
	"cmp"
	"slices"
	"strings"

	"sitelens/internal/page"
	"sitelens/internal/phrase"
)

// Bytes read of each part, which bound the work.
const (
	titleLimit = 200
	leadLimit  = 400
	bodyLimit  = 4 << 10
)

// Subject is what is known of the thing to place.
type Subject struct {
	// Title names it. Trail holds the categories that its own site files it under.
	Title, Trail string
	// Lead describes it, and Body is the rest.
	Lead, Body string
}

func (s Subject) parts() [4]string { return [4]string{s.Title, s.Trail, s.Lead, s.Body} }

// SubjectOf reads a page, and prefers its product markup and breadcrumbs to its
// text. Of a plain text it takes the first line for the title.
func SubjectOf(p *page.Page) Subject {
	s := Subject{Title: withoutSite(p), Lead: p.Description, Body: strings.TrimSpace(p.Text)}
	if p.HTML == "" {
		if title, rest, _ := strings.Cut(s.Body, "\n"); len(title) <= titleLimit {
			s.Title, s.Body = title, rest
		}
	} else {
		s.readMarkup(p)
	}
	if s.Lead == "" {
		s.Lead = phrase.Clip(s.Body, leadLimit)
		s.Body = s.Body[len(s.Lead):]
	}
	return Subject{phrase.Clip(s.Title, titleLimit), phrase.Clip(s.Trail, leadLimit), phrase.Clip(s.Lead, leadLimit), phrase.Clip(s.Body, bodyLimit)}
}

func (s *Subject) readMarkup(p *page.Page) {
	trail := []string{p.MetaContent("product:category", "article:section")}
	// Several products are a listing, or the suggestions beside an article: none of them is the subject.
	products := p.FindItems("Product", "ProductGroup")
	if len(products) > 1 {
		products = slices.DeleteFunc(slices.Clone(products), func(it page.Item) bool {
			return it.String("name") == "" || !strings.Contains(p.Title, it.String("name"))
		})
	}
	if len(products) > 0 {
		s.Title, s.Lead = cmp.Or(products[0].String("name"), s.Title), cmp.Or(products[0].String("description"), s.Lead)
		trail = append(trail, products[0].Strings("category")...)
	}
	for _, list := range p.FindItems("BreadcrumbList") {
		for i, crumb := range list.Children("itemListElement") {
			if name := cmp.Or(crumb.String("name"), crumb.String("item")); i > 0 || !strings.EqualFold(name, "home") {
				trail = append(trail, name)
			}
		}
	}
	s.Trail = strings.Join(slices.DeleteFunc(trail, func(name string) bool { return name == "" || strings.Contains(name, "://") }), ", ")
}

func withoutSite(p *page.Page) string {
	if title := strings.Replace(p.Title, p.SiteName, "", 1); len(title) > 8 {
		return title
	}
	return p.Title
}

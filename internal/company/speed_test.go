package company

import (
	"net/url"
	"testing"

	"sitelens/internal/page"
	"sitelens/internal/testenv"
)

// BenchmarkRead reads each saved page as a home page, and as each kind of further page.
func BenchmarkRead(b *testing.B) {
	var pages []*page.Page
	for _, saved := range testenv.Pages(b) {
		u, _ := url.Parse(saved.URL)
		p := page.Parse(u, saved.HTML())
		p.Items()
		pages = append(pages, p)
	}
	for i := 0; b.Loop(); i++ {
		p := pages[i%len(pages)]
		further := FurtherPages(p, true)
		for j := range further {
			further[j].Page = p
		}
		Read(p, true, further...)
	}
}

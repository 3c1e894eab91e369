package classify

import (
	"net/url"
	"strings"

	"golang.org/x/net/publicsuffix"

	"sitelens/internal/page"
	"sitelens/internal/phrase"
)

// Bytes read of each part. A page's subject is plain long before these, and they bound the work.
const (
	textLimit  = 12 << 10
	partLimit  = 2 << 10
	titleLimit = 512
)

// pageFields weighs the parts of a page by how much each says about its subject.
func pageFields(p *page.Page) []field {
	var headings strings.Builder
	for _, h := range p.Headings {
		if headings.Len() < partLimit {
			headings.WriteString(h.Text)
			headings.WriteByte('\n')
		}
	}
	// Menus and footers describe the site: that is the subject of a home page or a page with
	// little text, and a distraction from an article.
	surroundings := float32(0.03)
	if isHome(p) || len(p.Text) < 400 {
		surroundings = 0.5
	}
	return []field{
		{text: phrase.Clip(p.Title, titleLimit), weight: 8},
		{text: phrase.Clip(p.Description, titleLimit), weight: 5},
		{text: phrase.Clip(strings.Join(p.Keywords, ","), titleLimit), weight: 2},
		{text: phrase.Clip(headings.String(), partLimit), weight: 1},
		{text: phrase.Clip(p.Text, textLimit), weight: 1},
		{text: phrase.Clip(p.Navigation, partLimit), weight: surroundings},
		{text: phrase.Clip(p.Rest, partLimit), weight: surroundings / 2},
		{text: phrase.Clip(addressWords(p.URL), titleLimit), weight: 2},
	}
}

// isHome reports whether the page is a site's root, perhaps under a language code or an index file's name.
func isHome(p *page.Page) bool {
	if p.URL == nil {
		return false
	}
	for segment := range strings.SplitSeq(strings.ToLower(p.URL.Path), "/") {
		name, _, _ := strings.Cut(segment, ".")
		isLanguage := len(name) == 2 || (len(name) == 5 && (name[2] == '-' || name[2] == '_'))
		if name != "" && name != "index" && name != "home" && name != "default" && !isLanguage {
			return false
		}
	}
	return true
}

// addressWords returns the host and path without the parts that every address has.
func addressWords(u *url.URL) string {
	if u == nil {
		return ""
	}
	host := strings.TrimPrefix(u.Hostname(), "www.")
	suffix, _ := publicsuffix.PublicSuffix(host)
	path := u.Path
	if dot := strings.LastIndexByte(path, '.'); dot > strings.LastIndexByte(path, '/') {
		path = path[:dot]
	}
	return strings.TrimSuffix(host, suffix) + "/" + strings.TrimSuffix(path, "/index")
}

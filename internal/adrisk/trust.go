package adrisk

import (
	"slices"
	"strings"

	"sitelens/internal/page"
	"sitelens/internal/phrase"
)

// maxLabelBytes tells a menu entry from a headline that happens to hold the same word.
const maxLabelBytes = 40

// readLinks finds the kinds of page that the short links lead to, by their text and their last folder.
func readLinks(p *page.Page) phrase.Matches {
	var labels strings.Builder
	for _, link := range p.Links {
		if len(link.Text) <= maxLabelBytes && link.Region != page.RegionAd {
			labels.WriteString(linkLabel(link))
			labels.WriteByte('\n')
		}
	}
	return mfaPhrases().Find(labels.String())
}

func linkLabel(link page.Link) string {
	path := strings.TrimSuffix(link.Href, "/")
	if last := path[strings.LastIndexByte(path, '/')+1:]; len(last) <= maxLabelBytes {
		return link.Text + "\n" + last
	}
	return link.Text
}

// accountability returns a trust score from 0 to 1, and its lack as a trait.
func accountability(p *page.Page, links phrase.Matches, adsTxt *AdsTxt, a ads) (float64, Trait) {
	trust, missing := 0.0, []string(nil)
	for _, sign := range []struct {
		name   string
		weight float64
		found  bool
	}{
		{"an about page or imprint", 0.25, links.Has("about")},
		{"a contact page", 0.2, links.Has("contact")},
		{"a privacy policy", 0.1, links.Has("privacy")},
		{"a named author", 0.15, isFront(p) || hasNamedAuthor(p)},
		{"editorial standards", 0.1, links.Has("standards")},
		{"a way for readers to subscribe or sign in", 0.2, links.Has("readers")},
	} {
		if sign.found {
			trust += sign.weight
		} else {
			missing = append(missing, sign.name)
		}
	}
	t := newTrait("accountability", 18)
	if lack := ramp(trust, 0.7, 0.2); lack > 0 {
		t.add(lack, "the page lacks %s", strings.Join(missing, ", "))
	}
	if adsTxt != nil && adsTxt.Direct+adsTxt.Resellers == 0 && len(a.names(seller)) > 0 {
		t.add(0.15, "it sells ads, but no ads.txt names its sellers")
	}
	return trust, t
}

func hasNamedAuthor(p *page.Page) bool {
	isPerson := func(name string) bool {
		name = strings.ToLower(name)
		return name != "" && !slices.ContainsFunc([]string{"admin", "staff", "team", "editor"}, func(word string) bool { return strings.Contains(name, word) })
	}
	if isPerson(p.MetaContent("author", "article:author", "byl", "dc.creator")) {
		return true
	}
	if at := slices.IndexFunc(p.Links, func(l page.Link) bool { return l.Rel == "author" || strings.Contains(l.Href, "/author/") }); at >= 0 && isPerson(p.Links[at].Text) {
		return true
	}
	return slices.ContainsFunc(p.Items(), func(item page.Item) bool { return isPerson(item.String("author")) })
}

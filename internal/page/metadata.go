package page

import (
	"cmp"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"sitelens/internal/phrase"
)

const maxKeywords = 100

// readMetadata records the elements that describe the page or load something into it.
func (p *Page) readMetadata(s *scanner) {
	switch s.atom {
	case atom.Html:
		p.DeclaredLanguage = cmp.Or(p.DeclaredLanguage, s.attrs.first("lang", "xml:lang"))
	case atom.Title:
		p.Title = cmp.Or(p.Title, oneLine(phrase.Clip(strings.TrimSpace(s.text), maxDescription)))
	case atom.Base:
		p.base = cmp.Or(p.base, s.attrs.first("href"))
	case atom.Link:
		for rel := range strings.FieldsSeq(lowerASCII(s.attrs.first("rel"))) {
			switch href := s.attrs.first("href"); {
			case href == "":
			case rel == "stylesheet":
				p.Stylesheets = append(p.Stylesheets, href)
				return
			case rel == "canonical":
				p.Canonical = cmp.Or(p.Canonical, href)
				return
			}
		}
	case atom.Script:
		// Lazy loaders and consent managers park the address in a data attribute.
		script := Script{Src: s.attrs.first("src", "data-src", "data-rocket-src"), Type: lowerASCII(s.attrs.first("type")), Inline: strings.TrimSpace(s.text)}
		switch {
		case strings.HasPrefix(script.Type, "application/ld+json"):
			p.JSONLD = append(p.JSONLD, script.Inline)
		case script.Src != "" || script.Inline != "":
			p.Scripts = append(p.Scripts, script)
		}
	case atom.Iframe, atom.Frame:
		if src := s.attrs.first("data-src", "data-lazy-src", "src"); src != "" {
			p.Iframes = append(p.Iframes, src)
			if s.atom == atom.Frame && (p.framed == "" || findPhrase(lowerASCII(s.attrs.first("name")), mainFrames) != "") {
				p.framed = src
			}
		}
	}
}

func (p *Page) readMeta(attrs attributes) {
	content, previous := attrs.first("content"), ""
	for _, key := range [...]string{"name", "property", "http-equiv", "itemprop"} {
		name := lowerASCII(attrs.first(key))
		if name == "" || name == previous {
			continue
		}
		previous = name
		p.Meta = append(p.Meta, Meta{name, content})
		if key == "http-equiv" && name == "refresh" && p.Refresh == nil {
			p.Refresh = parseRefresh(content)
		}
	}
}

// parseRefresh reads "5", "0; url=/next" and their looser spellings.
func parseRefresh(content string) *Refresh {
	rest := strings.TrimLeft(content, "0123456789.")
	seconds, err := strconv.ParseFloat(content[:len(content)-len(rest)], 64)
	if err != nil {
		return nil
	}
	rest = strings.TrimLeft(rest, " \t\r\n;,")
	if key, target, ok := strings.Cut(rest, "="); ok && strings.EqualFold(strings.TrimSpace(key), "url") {
		rest = target
	}
	return &Refresh{Seconds: int(min(seconds, 1<<30)), URL: strings.Trim(rest, " '\"")}
}

// describe fills the fields that several meta tags compete for.
func (p *Page) describe() {
	content := func(limit int, names ...string) string { return oneLine(phrase.Clip(p.MetaContent(names...), limit)) }
	p.Title = phrase.Clip(cmp.Or(p.Title, content(maxLabel, "og:title", "twitter:title")), maxLabel)
	p.Description = content(maxDescription, "description", "og:description", "twitter:description", "dc.description")
	p.SiteName = content(maxLabel, "og:site_name", "application-name", "apple-mobile-web-app-title")
	p.DeclaredLanguage = cmp.Or(p.DeclaredLanguage, p.MetaContent("content-language", "og:locale", "language", "dc.language"))
	seen := map[string]bool{"": true}
	for _, m := range p.Meta {
		if m.Name != "keywords" && m.Name != "news_keywords" && m.Name != "article:tag" {
			continue
		}
		for word := range strings.FieldsFuncSeq(oneLine(m.Content), func(r rune) bool { return strings.ContainsRune(",;|，、،", r) }) {
			word = strings.TrimSpace(word)
			if key := strings.ToLower(word); !seen[key] && len(p.Keywords) < maxKeywords {
				seen[key] = true
				p.Keywords = append(p.Keywords, word)
			}
		}
	}
}

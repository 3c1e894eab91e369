package adrisk

import (
	"iter"
	"slices"
	"strings"

	"sitelens/internal/page"
	"sitelens/internal/phrase"
	"sitelens/internal/sortedlines"
	"sitelens/internal/weburl"
)

// stack is the third-party code on a page.
type stack struct {
	vendors   []vendor // each once, in the page's order
	adScripts int      // external or inline
	bidders   []string
	site      string // the page's registrable domain, which is no third party
}

func readStack(p *page.Page, browsed *page.Browsed) *stack {
	s := &stack{}
	if p.URL != nil {
		s.site = weburl.Registrable(p.URL.Hostname())
	}
	for _, script := range p.Scripts {
		if external, inline := s.noteScript(script.Src), s.noteInline(script); external || inline {
			s.adScripts++
		}
	}
	for _, address := range p.Iframes {
		s.noteAddress(address)
	}
	elements := p.Elements()
	for i := range elements {
		if e := &elements[i]; e.Name == "img" && isPixel(e) {
			src, _ := e.Attr("src")
			s.noteAddress(src)
		}
	}
	if browsed != nil {
		s.noteBrowsed(browsed)
	}
	return s
}

func (s *stack) noteBrowsed(browsed *page.Browsed) {
	loaded := 0
	for _, address := range browsed.ScriptURLs {
		if s.noteScript(address) {
			loaded++
		}
	}
	s.adScripts = max(s.adScripts, loaded)
	for _, address := range browsed.Requests {
		s.noteAddress(address)
	}
	for _, code := range browsed.Bidders {
		s.noteBidder(code)
	}
}

func isPixel(e *page.Element) bool {
	width, _ := e.Attr("width")
	style, _ := e.Attr("style")
	return width == "1" || width == "0" || strings.Contains(style, "none") || e.Parent != nil && e.Parent.Name == "noscript" && width == ""
}

// note reports whether the vendor is part of advertising.
func (s *stack) note(v vendor) bool {
	if !slices.Contains(s.vendors, v) {
		s.vendors = append(s.vendors, v)
	}
	return v.role.isAdTech()
}

func (s *stack) noteAddress(address string) bool {
	host, path := splitAddress(address)
	if host == "" || host == s.site || strings.HasSuffix(host, "."+s.site) {
		return false
	}
	v, known := vendorAt(host, path)
	return known && s.note(v)
}

func (s *stack) noteScript(address string) bool {
	file, _, _ := strings.Cut(strings.ToLower(address), "?")
	file = file[strings.LastIndexByte(file, '/')+1:]
	switch {
	case strings.HasPrefix(file, "prebid"):
		s.note(vendor{seller, "Prebid.js"})
		s.noteAddress(address)
		return true
	case file == "fbevents.js":
		return s.note(vendor{pixel, "Meta Pixel"})
	case strings.HasPrefix(file, "fingerprint2") || strings.HasPrefix(file, "fingerprintjs"):
		return s.note(vendor{fingerprint, "Fingerprint"})
	}
	return s.noteAddress(address)
}

func (s *stack) noteInline(script page.Script) (isAd bool) {
	for _, rest := range occurrences(script.Inline, "bidder") {
		s.noteBidders(rest)
	}
	if strings.Contains(script.Type, "json") { // data may name any company; it loads none
		return false
	}
	for _, rest := range occurrences(script.Inline, "//") {
		address := phrase.Clip(rest, 200)
		if end := strings.IndexAny(address, " \"'`\n)"); end >= 0 {
			address = address[:end]
		}
		// Other addresses in a script are mostly links, such as to the site's own social pages.
		if strings.Contains(address, ".js") || strings.Contains(address, "/tag/") || strings.Contains(address, ".com/c/hotjar") {
			isAd = s.noteScript("//"+address) || isAd
		}
	}
	for _, call := range [...]struct {
		code string
		vendor
	}{
		{"pubads(", vendor{seller, "Google Ad Manager"}},
		{"pbjs.", vendor{seller, "Prebid.js"}},
		{"fbq(", vendor{pixel, "Meta Pixel"}},
		{"'AW-", vendor{pixel, "Google Ads"}},
	} {
		if strings.Contains(script.Inline, call.code) {
			isAd = s.note(call.vendor)
		}
	}
	return isAd
}

// noteBidders reads the code in `bidder: "x"`, or the codes in `bidders: ["x", "y"]`, from after "bidder".
func (s *stack) noteBidders(rest string) {
	rest, list := strings.CutPrefix(phrase.Clip(rest, 600), "s")
	value, assigned := strings.CutPrefix(strings.TrimLeft(rest, `"'\ `), ":")
	end := ",}"
	if list {
		end = "]{"
	}
	if at := strings.IndexAny(value, end); assigned && at > 0 {
		for code := range strings.SplitSeq(value[:at], ",") {
			s.noteBidder(strings.Trim(code, "\"'\\[ \n\t"))
		}
	}
}

func (s *stack) noteBidder(code string) {
	if name, known := sortedlines.Table(bidderTable).Get(strings.ToLower(code)); known && !slices.Contains(s.bidders, name) {
		s.bidders = append(s.bidders, name)
	}
}

// names returns the vendors that have any of the roles.
func (s *stack) names(roles ...role) []string {
	return s.namesWhere(func(r role) bool { return slices.Contains(roles, r) })
}

func (s *stack) namesWhere(wanted func(role) bool) []string {
	names := []string{}
	for _, v := range s.vendors {
		if wanted(v.role) && !slices.Contains(names, v.name) {
			names = append(names, v.name)
		}
	}
	return names
}

// occurrences yields the text before and after each needle.
func occurrences(text, needle string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for from := 0; ; {
			at := strings.Index(text[from:], needle)
			if at < 0 {
				return
			}
			from += at + len(needle)
			if !yield(text[:from-len(needle)], text[from:]) {
				return
			}
		}
	}
}

package page

import (
	"net/url"
	"regexp"
	"sync"
)

const (
	maxRedirectSeconds = 10  // a longer wait is a session time-out or a slide show
	maxRedirectScript  = 400 // bytes; in a longer script the jump usually hangs on a condition

	// mainFrames are the usual names of the frame that holds a frameset's content.
	mainFrames = "main|content|body|haupt|inhalt|princip"
)

var scriptRedirect = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\blocation(?:(?:\.href)?\s*=|\.(?:replace|assign)\()\s*["']([^"'\\]+)["']\s*(?:[;)}\n]|$)`)
})

// RedirectTarget returns where a page with little text of its own sends its
// visitor, by a refresh meta tag, a plain script or a frameset; else nil. Full pages are
// never left: they have content to read.
func (p *Page) RedirectTarget() *url.URL {
	target := ""
	switch {
	case len(p.Text) > shortPage:
	case p.Refresh != nil && p.Refresh.URL != "" && p.Refresh.Seconds <= maxRedirectSeconds:
		target = p.Refresh.URL
	case p.framed != "" && len(p.Text) <= maxLead && !tells(p.Description):
		target = p.framed
	case len(p.Text)+len(p.Navigation) <= maxLead && len(p.Scripts) <= 3 && len(p.Forms) == 0:
		for _, s := range p.Scripts {
			if len(s.Inline) > maxRedirectScript {
				continue
			}
			if m := scriptRedirect().FindStringSubmatch(s.Inline); m != nil {
				target = m[1]
			}
		}
	}
	if target == "" {
		return nil
	}
	u := p.Resolve(target)
	if u == nil || u.Scheme != "http" && u.Scheme != "https" {
		return nil
	}
	if u.Fragment = ""; p.URL != nil && u.String() == p.URL.String() {
		return nil
	}
	return u
}

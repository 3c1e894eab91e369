package page

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"unicode"
)

// State says whether a page has content of its own, and if not, what stands in its place.
// The values are stable and serve as reason codes.
type State string

// The states of a page.
const (
	Content      State = "content"
	Parked       State = "parked"        // a domain for sale, or one that shows only ads
	BotWall      State = "bot_wall"      // a challenge, or a refusal aimed at robots
	GeoBlock     State = "geo_block"     // refused for the visitor's country
	ErrorPage    State = "error_page"    // an error, whatever the HTTP status
	Placeholder  State = "placeholder"   // a server's default page, "coming soon", a suspended account
	ScriptShell  State = "script_shell"  // all content comes from scripts; no title or description tells what
	RedirectStub State = "redirect_stub" // only sends the visitor elsewhere
	ConsentOnly  State = "consent_only"  // only a cookie notice
	Empty        State = "empty"         // no words
)

// Verdict is a state with the sign that showed it.
type Verdict struct {
	State    State
	Evidence string // a short phrase for people; empty for Content
}

// Sizes of text, in bytes, up to which signs are believed.
const (
	tinyPage  = 450  // of all text: any phrase counts
	shortPage = 1300 // of main text: a phrase in the title or a leading line counts
	barePage  = 4000 // of all text, on a page with few links: as for a short page
	fewLinks  = 25
	leadLines = 3
	maxLead   = 120 // a longer line is prose, not a notice
)

// Judge tells content from what stands in its place. Pass status 0 and a nil
// header for markup that was not fetched.
func (p *Page) Judge(status int, header http.Header) Verdict {
	failed := status >= http.StatusBadRequest
	if v, ok := judgeHeader(status, header); ok {
		return v
	}
	size := len(p.Text) + len(p.Navigation) + len(p.Rest)
	if failed || len(p.Text) <= shortPage || size <= barePage && len(p.Links) <= fewLinks {
		if v, ok := p.findSign(size, failed); ok {
			return v
		}
	}
	if failed {
		return judgeStatus(status, header)
	}
	if size > tinyPage && p.Text != "" {
		return Verdict{State: Content}
	}
	return p.judgeSparse()
}

// judgeHeader reads the headers by which firewalls and parking services name themselves.
func judgeHeader(status int, header http.Header) (Verdict, bool) {
	switch {
	case header.Get("Cf-Mitigated") != "", header.Get("X-Vercel-Mitigated") != "", header.Get("X-Amzn-Waf-Action") != "",
		header.Get("Sg-Captcha") != "":
		return Verdict{BotWall, "a firewall's challenge header"}, true
	case header.Get("X-Adblock-Key") != "" && status < http.StatusBadRequest:
		return Verdict{Parked, "a parking service's header"}, true
	}
	return Verdict{}, false
}

func judgeStatus(status int, header http.Header) Verdict {
	const requestDenied = 999 // not a standard code; some large sites answer robots with it
	evidence := strings.TrimSpace(fmt.Sprintf("HTTP %d %s", status, http.StatusText(status)))
	guarded := findPhrase(lowerASCII(header.Get("Server")), "cloudflare|akamai|ddos-guard|sucuri|datadome") != "" || header.Get("X-Datadome") != ""
	switch {
	case status == http.StatusUnavailableForLegalReasons:
		return Verdict{GeoBlock, evidence}
	case status == http.StatusTooManyRequests, status == http.StatusTeapot, status == requestDenied, status == http.StatusForbidden && guarded:
		return Verdict{BotWall, evidence}
	}
	return Verdict{ErrorPage, evidence}
}

func (p *Page) findSign(size int, failed bool) (Verdict, bool) {
	lead := p.leadingLines()
	searched := strings.Join(lead, "\n")
	tiny := size <= tinyPage
	whole := ""
	if size <= barePage && len(p.Links) <= 2*fewLinks {
		whole = normalize(strings.Join([]string{p.Title, p.Text, p.Navigation, p.Rest, clip(p.noscript, barePage)}, "\n"))
	}
	// A page that says something of its own is not undone by one notice among its lines.
	wordy := !failed && len(p.Text) > tinyPage && len(p.Links) > fewLinks
	for _, s := range signs() {
		found := ""
		if s.state == Parked {
			found = p.findSaleNotice(whole, s)
		} else if failed && s.state == ErrorPage {
			break // the status says it better
		}
		if found == "" && (tiny || failed) && s.markup != "" && (p.Description == "" || s.state == Parked || failed) {
			found = findPhrase(p.HTML, s.markup)
		}
		if found == "" && wordy {
			found = findPart(lead[:1], s.phrases)
		}
		if found == "" && !wordy {
			found = cmp.Or(findTitle(lead, s, tiny), findPhrase(searched, s.phrases))
		}
		if found == "" && (tiny || failed) {
			found = findPhrase(whole, s.phrases)
		}
		if found != "" {
			return Verdict{s.state, fmt.Sprintf("the page says %q", strings.TrimSpace(found))}, true
		}
	}
	if size == 0 && strings.Contains(p.HTML, "/_Incapsula_Resource") && p.Title == "" {
		return Verdict{BotWall, "only a firewall's script"}, true
	}
	return Verdict{}, false
}

// findSaleNotice looks through a whole small page, since parking puts its notice above or below the ads.
func (p *Page) findSaleNotice(whole string, s sign) string {
	for line := range strings.Lines(whole) {
		if len(line) > 2*maxLead {
			continue
		}
		// Prose that quotes a notice outweighs it.
		if found := findPhrase(line, s.phrases); found != "" && (len(p.Text) <= tinyPage || len(line) <= maxLead) && !strings.ContainsAny(line, "\"“”") {
			return found
		}
		for phrase := range strings.SplitSeq(forSale, "|") {
			before, _, ok := strings.Cut(line, phrase)
			if name := before[strings.LastIndexByte(before, ' ')+1:]; ok && isDomainName(name) && (len(p.Text) <= tinyPage || p.isOwnName(name)) {
				return name + phrase
			}
		}
	}
	return ""
}

func isDomainName(s string) bool {
	dot := strings.LastIndexByte(s, '.')
	return dot > 0 && len(s)-dot > 2 && isLetter(s[dot+1])
}

// isOwnName reports whether name is the page's host, or may be because the host is unknown or an address.
func (p *Page) isOwnName(name string) bool {
	return p.URL == nil || !isDomainName(p.URL.Hostname()) || strings.HasSuffix(p.URL.Hostname(), strings.TrimPrefix(name, "www."))
}

// leadingLines returns the title, then the first headings and short lines, normalized.
func (p *Page) leadingLines() []string {
	lines := []string{normalize(p.Title)}
	for _, h := range p.Headings[:min(len(p.Headings), leadLines-1)] {
		lines = append(lines, normalize(h.Text))
	}
	n := 0
	for line := range strings.Lines(p.Text) {
		if n++; n > leadLines {
			break
		}
		if len(line) <= maxLead {
			lines = append(lines, normalize(line))
		}
	}
	return lines
}

func normalize(s string) string { return strings.ReplaceAll(strings.ToLower(s), "’", "'") }

// findTitle matches a sign's titles. Unless the page is tiny they must head it, not merely one of its sections.
func findTitle(lead []string, s sign, tiny bool) string {
	if !tiny {
		lead = lead[:min(len(lead), 2)]
	}
	return findPart(lead, s.titles)
}

// findPart returns the first of the phrases that is a whole part of a line, such as "404" in "404 | Acme".
func findPart(lines []string, phrases string) string {
	for _, line := range lines {
		for part := range strings.FieldsFuncSeq(strings.ReplaceAll(line, " - ", "|"), func(r rune) bool { return strings.ContainsRune("|–—·•:", r) }) {
			if part = strings.Trim(part, " \n.!…"); part != "" && isListed(part, phrases) {
				return part
			}
		}
	}
	return ""
}

func isListed(phrase, phrases string) bool {
	for listed := range strings.SplitSeq(phrases, "|") {
		if listed == phrase {
			return true
		}
	}
	return false
}

// judgeSparse judges a page with next to no main text.
func (p *Page) judgeSparse() Verdict {
	own := p.ownWords()
	switch {
	case p.Consent != "" && own < 12 && wordCount(p.Navigation) < 25:
		return Verdict{ConsentOnly, "only a cookie notice"}
	case own < 12 && p.RedirectTarget() != nil:
		return Verdict{RedirectStub, "only a redirect"}
	case own > 0 && (len(p.Scripts) == 0 || own > 2), wordCount(p.Navigation)+wordCount(p.Rest) > 5, tells(p.Title), tells(p.Description):
		return Verdict{State: Content}
	case len(p.Scripts) > 0:
		return Verdict{ScriptShell, "no text without scripts, and no telling title or description"}
	}
	return Verdict{Empty, "no words"}
}

// ownWords counts the words of the main text outside notices about scripts and redirects.
func (p *Page) ownWords() (n int) {
	for line := range strings.Lines(p.Text) {
		if len(line) > 2*maxLead || len(p.Scripts) == 0 && p.Refresh == nil || findPhrase(normalize(line), scriptNotices) == "" {
			n += wordCount(line)
		}
	}
	return n
}

// tells reports whether a title or description says more than a name or a template's default.
func tells(s string) bool {
	return wordCount(s) >= 2 && !isListed(strings.Trim(normalize(s), " .…"), blankTitles)
}

// wordCount counts words, taking two characters for a word in scripts written without spaces.
func wordCount(s string) int {
	words, unspaced := 0, 0
	for field := range strings.FieldsSeq(s) {
		before := unspaced
		for _, r := range field {
			if r >= 0xE00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) {
				unspaced++
			}
		}
		if unspaced == before && strings.ContainsFunc(field, unicode.IsLetter) {
			words++
		}
	}
	return words + (unspaced+1)/2
}

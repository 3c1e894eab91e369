package page

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"sitelens/internal/phrase"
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
	if name := nameForSale(normalize(p.Title)); name != "" && p.isAbout(name) {
		return saying(Parked, name+" is for sale")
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
	lead, whole := p.leadingLines(), ""
	if size <= barePage && len(p.Links) <= 2*fewLinks {
		whole = normalize(strings.Join([]string{p.Title, p.Text, p.Navigation, p.Rest, phrase.Clip(p.noscript, barePage)}, "\n"))
	}
	if found := p.findSaleNotice(whole); found != "" {
		return saying(Parked, found), true
	}
	for _, s := range signs() {
		if failed && s.state == ErrorPage {
			break // the status says it better
		}
		// The more a page says of its own, the more prominent a sign must be.
		var found string
		switch {
		case failed || size <= tinyPage:
			found = cmp.Or(findPart(lead, s.titles), findPhrase(whole, s.phrases), findPhrase(strings.Join(lead, "\n"), s.phrases))
			if found == "" && s.markup != "" && (failed || p.Description == "" || s.state == Parked) {
				found = findPhrase(p.HTML, s.markup)
			}
		case len(p.Text) <= tinyPage:
			found = cmp.Or(findPart(lead[:min(len(lead), 2)], s.titles), findPhrase(strings.Join(lead, "\n"), s.phrases))
		case len(p.Links) <= fewLinks:
			found = findBanner(lead, s.phrases)
		default:
			found = findBanner(lead[:1], s.phrases)
		}
		if found != "" {
			return saying(s.state, found), true
		}
	}
	if size <= maxLead && p.runsChallenge(whole) {
		return Verdict{BotWall, "only a challenge script"}, true
	}
	return Verdict{}, false
}

// runsChallenge knows a wall of any make by its script and its plea for patience.
func (p *Page) runsChallenge(text string) bool {
	if strings.TrimSpace(text) == "" && strings.Contains(p.HTML, "/_Incapsula_Resource") {
		return true
	}
	return findPhrase(text, "wait|moment|second|checking|verif|hold on|hang tight|warten|patiente|espere|aguarde|подождите|请稍") != "" &&
		slices.ContainsFunc(p.Scripts, func(s Script) bool {
			return findPhrase(lowerASCII(s.Src+phrase.Clip(s.Inline, barePage)), "challenge|captcha|turnstile|clearance|botcheck|bot-check") != ""
		})
}

func saying(state State, phrase string) Verdict {
	return Verdict{state, fmt.Sprintf("the page says %q", strings.TrimSpace(phrase))}
}

// findSaleNotice looks through a whole small page, since parking puts its notice above or below the ads.
func (p *Page) findSaleNotice(whole string) string {
	if len(p.Text) > shortPage {
		return ""
	}
	for line := range strings.Lines(whole) {
		// Beside real prose, only a line of its own is a notice; a quotation never is.
		if len(line) > maxLead && len(p.Text) > tinyPage || strings.ContainsAny(line, "\"“”") {
			continue
		}
		if found := findPhrase(line, saleNotices); found != "" {
			return found
		}
		if name := nameForSale(line); name != "" && (len(p.Text) <= tinyPage || p.isAbout(name)) {
			return name + " is for sale"
		}
	}
	return ""
}

// nameForSale returns the domain that a line offers for sale, or "".
func nameForSale(line string) string {
	for phrase := range strings.SplitSeq(forSale, "|") {
		before, _, ok := strings.Cut(line, phrase)
		if name := before[strings.LastIndexByte(before, ' ')+1:]; ok && isDomainName(name) {
			return name
		}
	}
	return ""
}

func isDomainName(s string) bool {
	dot := strings.LastIndexByte(s, '.')
	return dot > 0 && len(s)-dot > 2 && isLetter(s[dot+1])
}

// isAbout reports whether the page's address holds a domain's name, as its own
// host does and as a broker's page for it does.
func (p *Page) isAbout(name string) bool {
	return p.URL != nil && strings.Contains(strings.ToLower(p.URL.String()), strings.TrimPrefix(name, "www."))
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

// parts splits lines where titles are divided, so "404 | Acme" gives "404" and "acme".
func parts(lines []string) (all []string) {
	for _, line := range lines {
		for part := range strings.FieldsFuncSeq(strings.ReplaceAll(line, " - ", "|"), func(r rune) bool { return strings.ContainsRune("|–—·•:", r) }) {
			if part = strings.Trim(part, " \n.!…"); part != "" {
				all = append(all, part)
			}
		}
	}
	return all
}

// findPart returns the first part of a line that is one of the phrases.
func findPart(lines []string, phrases string) string {
	for _, part := range parts(lines) {
		if isListed(part, phrases) {
			return part
		}
	}
	return ""
}

// findBanner returns a phrase that makes up most of a line, which it does not in "How to fix a 404 error".
func findBanner(lines []string, phrases string) string {
	for _, line := range lines {
		for phrase := range strings.SplitSeq(phrases, "|") {
			if len(phrase)*2 > len(line) && strings.Contains(line, phrase) {
				return phrase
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
	case own < 12 && p.RedirectTarget() != nil && (p.framed == "" || !tells(p.Title)):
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

package threat

import (
	"slices"
	"strings"
	"unicode"

	"sitelens/internal/page"
)

const recoveryPhrase = "a wallet's recovery phrase"

// secretAsked names the secret that the page's fields ask for, or is "".
func secretAsked(p *page.Page) string {
	for _, form := range p.Forms {
		for _, f := range form.Fields {
			if f.Type == "hidden" || f.Type == "submit" || f.Type == "checkbox" || f.Type == "radio" {
				continue
			}
			about := strings.ToLower(strings.Join([]string{f.Name, f.ID, f.Label, f.Placeholder, f.Autocomplete}, " "))
			switch {
			case countStems(about, []string{"recovery phrase", "seed phrase", "secret phrase", "mnemonic"}) > 0:
				return recoveryPhrase
			case f.Type == "password" || strings.Contains(about, "password"):
				return "a password"
			case countStems(about, []string{"cc-number", "card number", "cardnumber", "card_number", "cvv", "cvc"}) > 0:
				return "a card number"
			}
		}
	}
	return ""
}

// borrowedForm finds a form for secrets on a page that claims to be a brand's and is not on its domain.
func borrowedForm(p *page.Page, text string) string {
	secret := secretAsked(p)
	if secret == "" || p.URL == nil || isOwnMailServer(p) {
		return ""
	}
	s := siteOf(p.URL.Hostname())
	if isInstitution(s.suffix) {
		return ""
	}
	claims := claimsOf(p)
	var borrowed *brand
	for _, b := range brands() {
		if b.weigh(claims, p, text) < claimedAt {
			continue
		}
		if b.owns(s) {
			return ""
		}
		borrowed = b
	}
	if borrowed == nil {
		return ""
	}
	return "a form asks for " + secret + " in the name of " + borrowed.names[0] + " on " + s.host + ", which is not its domain"
}

// isOwnMailServer spots Exchange and its sign-in service, which organizations run under Microsoft's name.
func isOwnMailServer(p *page.Page) bool {
	return strings.HasPrefix(p.URL.Path, "/owa/auth/") || strings.HasPrefix(p.URL.Path, "/adfs/")
}

// claimedAt is the weight from which a page presents itself as the brand's. One
// mention is less, since honest pages offer to sign in with a brand, or link to it.
const claimedAt = 2

// claim is a place where a page says whose it is.
type claim struct {
	text   string // lower case
	weight int
}

func claimsOf(p *page.Page) []claim {
	claims := []claim{{p.Title, 2}, {p.SiteName, 2}}
	// Under a title that names someone else, a brand in a heading or a picture is only one of the page's subjects.
	weight := 1
	if onlyFormWords(strings.ToLower(p.Title)) {
		weight = 2
	}
	for _, h := range p.Headings[:min(len(p.Headings), 2)] {
		claims = append(claims, claim{h.Text, weight})
	}
	elements := p.Elements()
	if i := slices.IndexFunc(elements, func(e page.Element) bool { return e.Name == "img" }); i >= 0 && !isButton(elements[i].Parent) {
		alt, _ := elements[i].Attr("alt")
		claims = append(claims, claim{strings.TrimSuffix(strings.ToLower(alt), "logo"), weight})
	}
	for i := range claims {
		claims[i].text = strings.ToLower(claims[i].text)
	}
	return claims
}

func isButton(e *page.Element) bool { return e != nil && (e.Name == "a" || e.Name == "button") }

func (b *brand) weigh(claims []claim, p *page.Page, text string) (weight int) {
	for _, c := range claims {
		if b.isClaimed(c.text) {
			weight += c.weight
		}
	}
	if weight >= claimedAt {
		return weight
	}
	if b.opens(claims[0].text, p.URL.Hostname()) {
		weight++
	}
	if rest := b.cut(text); countStems(rest, []string{"your \x00 account", "your \x00 password", "your \x00 wallet"}) > 0 &&
		countStems(rest, []string{"suspend", "limited", "locked", "unusual", "verify", "confirm your", "expire", "on hold"}) > 0 {
		weight++
	}
	for line := range strings.Lines(text) {
		if _, notice, ok := strings.Cut(line, "©"); ok && b.cut(notice[:min(len(notice), 40)]) != "" {
			weight++
			break
		}
	}
	// A copied page goes on loading its styles from the original.
	if weight > 0 && slices.ContainsFunc(p.Stylesheets, func(ref string) bool {
		u := p.Resolve(ref)
		return u != nil && u.Host != "" && u.Host != p.URL.Host && b.owns(siteOf(u.Hostname()))
	}) {
		weight++
	}
	return weight
}

// opens reports whether a lower-case title begins with the brand as its own part,
// as in "Brand: a slogan", and does not go on to name the site that it is really on.
func (b *brand) opens(title, host string) bool {
	rest := b.cut(title)
	end := strings.IndexAny(rest, ":|-–—·")
	return end > 0 && b.isClaimed(strings.Replace(rest[:end], "\x00", strings.ToLower(b.names[0]), 1)) &&
		!slices.Contains(splitWords(rest[end:]), siteOf(host).label)
}

// isClaimed reports whether lower-case text names the brand and says nothing else but "sign in".
func (b *brand) isClaimed(text string) bool {
	rest := b.cut(text)
	if rest == "" || countStems(rest, []string{"with \x00", "via \x00", "using \x00", "mit \x00", "avec \x00", "con \x00"}) > 0 {
		return false
	}
	return onlyFormWords(rest)
}

// cut replaces each of the brand's names in text by a zero byte. It returns "" if there is none.
func (b *brand) cut(text string) string {
	found := false
	for _, name := range slices.Backward(b.names) { // the longer names come last
		name = strings.ToLower(name)
		before, after, ok := strings.Cut(text, name)
		for ; ok && !endsInLetter(before) && (after == "" || !endsInLetter(after[:1])); before, after, ok = strings.Cut(text, name) {
			text, found = before+"\x00"+after, true
		}
	}
	if !found {
		return ""
	}
	return text
}

func endsInLetter(s string) bool { return s != "" && isLetter(s[len(s)-1]) }

func onlyFormWords(text string) bool {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		if !vocabulary().formWords[word] {
			return false
		}
	}
	return true
}

// credentialTheft finds forms that no honest site has, whoever they claim to be.
func credentialTheft(p *page.Page, text string) string {
	secret := secretAsked(p)
	switch {
	case secret == "":
	case secret == recoveryPhrase && countStems(text, []string{"verif", "validat", "sync", "suspend", "claim", "airdrop", "rectif"}) > 0:
		return "a form asks for " + secret + " under a pretext"
	case secret != recoveryPhrase && len(p.Text) < lureBytes/3 && inlineScripts(p, 4*lureBytes, "api.telegram.org/bot", "discord.com/api/webhooks/"):
		return "a form asks for " + secret + ", and its script posts to a chat bot"
	}
	return ""
}

package company

import (
	"html"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/idna"
	"golang.org/x/text/unicode/norm"

	"sitelens/internal/weburl"
)

// nameBytes is the length beyond which a text is no name.
const nameBytes = 300

// Site tells a site's own names and addresses from those of others that it mentions.
type Site struct {
	domain string
	label  string // the domain without its ending, squashed
	name   string // squashed
}

// SiteOf returns the site of an address, which may be nil.
func SiteOf(u *url.URL) *Site {
	if u == nil {
		return &Site{}
	}
	domain := weburl.Registrable(strings.ToLower(u.Hostname()))
	label, _, _ := strings.Cut(domain, ".")
	if unicodeLabel, err := idna.ToUnicode(label); err == nil {
		label = unicodeLabel
	}
	return &Site{domain: domain, label: squash(label)}
}

// Call adds the name that the site goes by.
func (s *Site) Call(name string) { s.name = strings.Join(nameWords(name), "") }

func (s *Site) isCalled(text string) bool { return strings.Join(nameWords(text), "") == s.name }

// owns reports whether an address is on the site's registered domain.
func (s *Site) owns(u *url.URL) bool {
	return u != nil && s.domain != "" && weburl.Registrable(strings.ToLower(u.Hostname())) == s.domain
}

// Matches reports whether a name or an account's handle is a spelling of the site's own.
func (s *Site) Matches(name string) bool {
	if len(name) > nameBytes {
		return false
	}
	words := nameWords(name)
	return spells(words, s.label) || spells(words, s.name)
}

func spells(words []string, own string) bool {
	name := strings.Join(words, "")
	switch {
	case name == "" || own == "":
		return false
	case name == own || words[0] == own:
		return true
	case len(own) >= 4 && strings.Contains(name, own), len(name) >= 4 && 3*len(name) > len(own) && strings.Contains(own, name):
		return true
	case len(words[0]) >= 4 && 3*len(words[0]) >= len(own) && strings.HasPrefix(own, words[0]):
		return true
	}
	initials := ""
	for _, word := range words {
		initials += word[:1]
	}
	return len(initials) >= 2 && (initials == own || len(initials) >= 3 && strings.HasPrefix(own, initials))
}

// nameWords leaves out the words that spellings of one name differ in.
func nameWords(name string) (words []string) {
	for _, word := range strings.FieldsFunc(name, func(r rune) bool { return unicode.IsSpace(r) || r == '-' }) {
		if word = squash(word); word != "" && !among(" the of and for inc llc ltd limited gmbh ag corp corporation co plc llp ", word) {
			words = append(words, word)
		}
	}
	return words
}

// squash keeps letters and digits, in lower case and without Latin accents.
func squash(text string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || (r > 0x36f && unicode.IsMark(r)) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFD.String(text)))
}

// mentioned reports whether a text names the site.
func (s *Site) mentioned(text string) bool {
	text = squash(text)
	return (len(s.name) >= 3 && strings.Contains(text, s.name)) || (len(s.label) >= 3 && strings.Contains(text, s.label))
}

// restrictedType knows the endings that only one kind of body can register.
func (s *Site) restrictedType() string {
	parts := strings.Split(s.domain, ".")
	switch {
	case len(parts) < 2 || (len(parts) == 2 && len(parts[1]) == 2):
		return ""
	case among(" gov mil gouv gob go govt ", parts[1]):
		return Government
	case among(" edu ac sch k12 ", parts[1]):
		return Educational
	}
	return ""
}

var titleSeparator = pattern(`\s+[-–—~/•·»:]+\s+|\s*[|｜_]\s*|:\s+`)

// name prefers a name that the domain bears out, since these fields often hold a slogan or a page's title.
func (s sheet) name() (name, source string) {
	declared := [][2]string{{s.SiteName, "site name"}}
	for _, org := range s.organisations() {
		declared = append(declared, [2]string{org.String("name"), "structured data"})
	}
	declared[0], declared[len(declared)-1] = declared[len(declared)-1], declared[0]
	candidates := append(declared[:len(declared):len(declared)], [2]string{s.Title, "title"}, [2]string{s.copyrightHolder(), "copyright notice"})
	for _, exact := range []bool{true, false} {
		for _, c := range candidates {
			for _, part := range nameParts(c[0]) {
				spelled := strings.Join(nameWords(part), "") == s.site.label || squash(part) == s.site.label
				if plausibleName(part) && (spelled || !exact && s.site.Matches(part) && (c[1] != "title" || isCapitalised(part))) {
					return part, c[1]
				}
			}
		}
	}
	if span := s.site.spelledIn(s.Title + " " + s.Description); span != "" {
		return span, "title"
	}
	for _, c := range declared {
		if parts := nameParts(c[0]); plausibleName(parts[0]) && !s.isSlogan(parts[0]) {
			return parts[0], c[1]
		}
	}
	// Without the domain's support, it takes two witnesses.
	if holders := s.holders(); len(holders) > 0 {
		for _, part := range nameParts(s.Title) {
			if words := nameWords(part); plausibleName(part) && len(words) > 1 && strings.HasPrefix(strings.Join(nameWords(holders[0]), ""), strings.Join(words, "")) {
				return part, "title"
			}
		}
	}
	return "", ""
}

// isSlogan knows English only: other languages write many words of a name in lower case.
func (s sheet) isSlogan(name string) bool {
	return s.Language == "en" && strings.Count(name, " ") >= 3 && slices.ContainsFunc(strings.Fields(name), func(word string) bool { return !isCapitalised(word + " ") })
}

func nameParts(text string) []string {
	if len(text) > nameBytes {
		return []string{""}
	}
	parts := titleSeparator().Split(tidy(html.UnescapeString(text)), -1)
	for i, part := range parts {
		part, _, _ = strings.Cut(part, " Powered by ")
		if strings.HasSuffix(part, " Blog") {
			part = strings.TrimPrefix(part, "The ")
		}
		for _, extra := range []string{"Welcome to ", "Willkommen bei ", "Bem-vindo ao ", "Bienvenue chez ", "Bienvenido a ", " Startseite", " Blog", "Official ", "Home Page", "Homepage", " Official Site", " Official Website", " Official Store"} {
			part = strings.TrimSuffix(strings.TrimPrefix(part, extra), extra)
		}
		parts[i] = strings.Trim(strings.NewReplacer("®", "", "™", "").Replace(part), " !,")
	}
	return append(parts, "")
}

func plausibleName(name string) bool {
	return utf8.RuneCountInString(name) <= 60 && strings.Count(name, " ") < 8 && squash(name) != "" && !strings.ContainsAny(name, "{}<>@/?") &&
		!strings.HasPrefix(name, "www.") && (strings.Count(name, ".") < 3 || strings.Contains(name, " ")) && !among(" home index admin mysite website default wordpress blog untitled mystore organization ", squash(name))
}

// isCapitalised tells a name from a phrase.
func isCapitalised(text string) bool {
	for word := range strings.FieldsSeq(text) {
		if first, _ := utf8.DecodeRuneInString(word); unicode.IsLower(first) && len(word) > 3 && strings.Contains(text, " ") {
			return false
		}
	}
	return strings.Count(text, " ") < 5
}

// spelledIn returns the run of words that spells the domain, as "Bob's Bikes" does for bobsbikes.com.
func (s *Site) spelledIn(text string) string {
	words := strings.Fields(text[:min(len(text), 2*nameBytes)])
	for start := range words {
		run := ""
		for end := start; end < len(words) && squash(words[start]) != "" && strings.HasPrefix(s.label, run); end++ {
			if run += squash(words[end]); run == s.label {
				if span := strings.Trim(strings.Join(words[start:end+1], " "), ".,:;!®™\"()"); span != strings.ToLower(span) {
					return span
				}
			}
		}
	}
	return ""
}

package company

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"
)

const (
	states = `A[KLRZ]|C[AOT]|D[CE]|FL|GA|HI|I[ADLN]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|O[HKR]|PA|RI|S[CD]|T[NX]|UT|V[AT]|W[AIVY]|` +
		`Alabama|Alaska|Arizona|Arkansas|California|Colorado|Connecticut|Delaware|Florida|Georgia|Hawaii|Idaho|Illinois|Indiana|Iowa|Kansas|Kentucky|` +
		`Louisiana|Maine|Maryland|Massachusetts|Michigan|Minnesota|Mississippi|Missouri|Montana|Nebraska|Nevada|New (?:Hampshire|Jersey|Mexico|York)|` +
		`(?:North|South) (?:Carolina|Dakota)|Ohio|Oklahoma|Oregon|Pennsylvania|Rhode Island|Tennessee|Texas|Utah|Vermont|(?:West )?Virginia|Washington|Wisconsin|Wyoming`
	provinces = `AB|BC|MB|N[BLS]|ON|PE|QC|SK|Ontario|Qu[eé]bec|Alberta|British Columbia|Manitoba|Saskatchewan|Nova Scotia|New Brunswick`
	town      = `(?P<city>(?:St\.? |Ft\.? |Mt\.? )?\p{Lu}[\p{L}'’-]+(?: (?:am |an der |im |upon |de |sur )?\p{Lu}[\p{L}'’-]+){0,2})`
	// A street that starts with its number, and up to two more lines such as a suite.
	numbered = `(?:\b\d{1,6}[A-Za-z]?(?:[-/]\d+)? \p{Lu}|\b\d{1,6} \d+(?:st|nd|rd|th)|P\.? ?O\.? Box|\bOne \p{Lu})[^,:©]{2,45}?(?:, [^,:©]{1,25}?){0,2}?`
	// In most of Europe the number follows the street, and the postcode comes before the town.
	european = `(?:\p{Lu}[\p{L}.'’-]+(?: [\p{L}.'’-]+){0,3} ?,? \d{1,4} ?[a-zA-Z]?(?:[-/]\d+)?|\b\d{1,4},? (?i:rue|avenue|boulevard|bd|place|quai|chemin|allée|route) [^,:]{2,40})`
)

// layout is how the addresses of one country are written. ending finds them cheaply.
type layout struct {
	country       string
	ending, whole *regexp.Regexp
}

var layouts = sync.OnceValue(func() (all []layout) {
	for _, l := range [][4]string{
		{"US", `[A-Za-z][.,]* \d{5}\b`, numbered + `,? ` + town + `,? (?P<state>` + states + `)\.?,? (?P<code>\d{5})(?:-\d{4})?\b`},
		{"CA", `[A-Z]\d[A-Z] ?\d[A-Z]\d`, numbered + `,? ` + town + `,? \(?(?P<state>` + provinces + `)\)?,? (?:Canada,? )?(?P<code>[A-Z]\d[A-Z] ?\d[A-Z]\d)\b`},
		{"AU", `(?:NSW|VIC|QLD|WA|SA|TAS|ACT|NT),? \d{4}\b`, numbered + `,? ` + town + `,? (?P<state>NSW|VIC|QLD|WA|SA|TAS|ACT|NT),? (?P<code>\d{4})\b`},
		{"GB", `[A-Z\d] \d[A-Z]{2}\b`, numbered + `, ` + town + `(?:, (?:\p{L}+shire|Kent|Essex|Surrey|England|Scotland|Wales|UK))*,? (?P<code>[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2})\b`},
		{"NL", `\d{4} ?[A-Z]{2},? `, european + `, (?P<code>\d{4} ?[A-Z]{2}),? ` + town},
		{"", `\d{4} \p{Lu}`, european + `,? (?:[A-Z]{1,2}-)?(?P<code>\d{4,5}) ` + town + `(?:, (?P<country>\p{Lu}\p{L}+))?`},
	} {
		all = append(all, layout{l[0], regexp.MustCompile(l[1]), regexp.MustCompile(l[2])})
	}
	return all
})

func (s sheet) addresses() []Address {
	found := findAddresses(s.footer)
	switch s.role {
	case imprintPage:
		// Further down stand the addresses of regulators and web designers.
		first := findAddresses(s.body)
		return append(first[:min(len(first), 1)], found...)
	case contactPage:
		return append(findAddresses(s.body), found...)
	case homePage, aboutPage:
		// Many addresses in the text are listings or events.
		if inText := findAddresses(s.body); len(inText) <= 3 {
			return append(found, inText...)
		}
	}
	return found
}

var seatLabel = phrases("seat\theadquarters, head office, corporate office, main office, registered office, hauptsitz, firmensitz, siège social")

// seat returns the town of the address in an imprint, or of one labelled as the main office.
func (s sheet) seat() Place {
	if s.role == imprintPage {
		if found := findAddresses(s.body); len(found) > 0 {
			return found[0].Place
		}
	}
	lines := slices.Concat(s.footer, s.body)
	for i, line := range lines {
		if len(line) < 200 && seatLabel().Find(line) != nil {
			if found := findAddresses(lines[i:min(i+4, len(lines))]); len(found) > 0 {
				return found[0].Place
			}
		}
	}
	return Place{}
}

var (
	separators = pattern(`\s*(?:[|•·,]\s*|\s[-–—]\s+)+`)
	// What is left of the street when no comma parts it from the town.
	streetEnd = pattern(`^(?:.* )?(?:Street|St|Avenue|Ave|Road|Rd|Drive|Dr|Boulevard|Blvd|Way|Lane|Parkway|Pkwy|Highway|Hwy|Court|Place|Terrace|Circle|Pike|Trail|Plaza|Floor|[NS][EW]) (\p{Lu})`)
)

func findAddresses(lines []string) (found []Address) {
	tries := 0
	for i, line := range lines {
		if len(line) > 300 || !mayHoldPostcode(line) {
			continue
		}
		if tries++; tries > 60 || len(found) == maxListed {
			break
		}
		for _, l := range layouts() {
			if !l.ending.MatchString(line) {
				continue
			}
			if a, ok := l.read(lines[max(i-2, 0) : i+1]); ok {
				extend(&found, []Address{a}, addressKey)
				break
			}
		}
	}
	return found
}

// mayHoldPostcode looks for four digits in a row, or a digit before a capital.
func mayHoldPostcode(line string) bool {
	run := 0
	for _, c := range []byte(line) {
		switch {
		case c >= '0' && c <= '9':
			run++
		case run >= 4 || (run > 0 && c >= 'A' && c <= 'Z'):
			return true
		default:
			run = 0
		}
	}
	return run >= 4
}

// read takes as few of the lines as make an address that ends on the last one.
func (l layout) read(lines []string) (Address, bool) {
	for start := len(lines) - 1; start >= 0 && (start == len(lines)-1 || len(lines[start]) < 100); start-- {
		text := separators().ReplaceAllString(strings.Join(lines[start:], ", "), ", ")
		m := l.whole.FindStringSubmatch(text)
		if m == nil {
			continue
		}
		part := func(name string) string {
			if at := l.whole.SubexpIndex(name); at >= 0 {
				return m[at]
			}
			return ""
		}
		a := Address{Text: m[0], Postcode: part("code"), Place: Place{City: part("city"), State: part("state"), Country: CountryName(l.country)}}
		if !strings.Contains(a.Text, ", "+a.City) {
			a.City = streetEnd().ReplaceAllString(a.City, "$1")
		}
		if l.country == "" {
			if a.Country = CountryName(part("country")); a.Country == "" {
				a.Text = strings.TrimSuffix(a.Text, ", "+part("country"))
			}
			// Dates and prices have this shape too.
			if !streetWord().MatchString(a.Text) {
				continue
			}
		}
		return a, true
	}
	return Address{}, false
}

var streetWord = pattern(`(?i)stra(?:ß|ss)e|str\.|weg\b|platz|all[eé]e|gasse|ring\b|damm\b|ufer\b|chaussee|markt\b|gatan|vägen|vej\b|gade\b|veien|katu\b|straat|laan\b|` +
	`\b(?:rue|avenue|boulevard|bd|place|quai|chemin|route|via|viale|piazza|corso|calle|avenida|paseo|plaza|carrer|rua|ul\.|am|an der|im) `)

func postal(street, city, state, code, country string) []Address {
	a := Address{Postcode: tidy(code), Place: Place{City: strings.Trim(tidy(city), ","), State: tidy(state), Country: cmp.Or(CountryName(country), tidy(country))}}
	// Publishers put the country in the field of the town or the state. Two letters may be either.
	if town, rest, ok := strings.Cut(a.City, ", "); ok && len(rest) > 3 && CountryName(rest) != "" && !stateAlone().MatchString(rest) {
		a.City, a.Country = town, CountryName(rest)
	}
	if len(a.State) > 3 && CountryName(a.State) != "" && !stateAlone().MatchString(a.State) && a.Country == "" {
		a.State, a.Country = "", CountryName(a.State)
	}
	if a.State == a.City && a.State != "New York" {
		a.State = ""
	}
	if a.Country == "" && len(a.Postcode) >= 5 && stateAlone().MatchString(a.State) {
		a.Country = CountryName("US")
	}
	parts := []string{strings.Trim(tidy(street), ","), a.City, tidy(a.State + " " + code), a.Country}
	a.Text = strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
	if a.City == "" || len(a.Text) > 250 {
		return nil
	}
	return []Address{a}
}

// addressKey is equal for two spellings of one address.
func addressKey(a Address) string {
	if a.Postcode == "" {
		return squash(a.Text)
	}
	code, _, _ := strings.Cut(a.Postcode, "-")
	return number().FindString(a.Text) + " " + squash(code)
}

var countries = sync.OnceValue(func() map[string]string {
	names := map[string]string{}
	for a := 'A'; a <= 'Z'; a++ {
		for b := 'A'; b <= 'Z'; b++ {
			if region, err := language.ParseRegion(string([]rune{a, b})); err == nil && region.IsCountry() {
				name := display.English.Regions().Name(region)
				names[squash(region.String())], names[squash(region.ISO3())], names[squash(name)] = name, name, name
			}
		}
	}
	for alias, code := range map[string]string{
		"uk": "gb", "england": "gb", "scotland": "gb", "wales": "gb", "unitedstatesofamerica": "us", "deutschland": "de", "osterreich": "at", "schweiz": "ch",
		"suisse": "ch", "espana": "es", "italia": "it", "nederland": "nl", "sverige": "se", "danmark": "dk", "norge": "no", "polska": "pl", "brasil": "br",
	} {
		names[alias] = names[code]
	}
	return names
})

// CountryCode returns the ISO 3166-1 code for a name that [CountryName] gives, or "".
func CountryCode(name string) string { return countryCodes()[name] }

var countryCodes = sync.OnceValue(func() map[string]string {
	codes := map[string]string{}
	for key, name := range countries() {
		if region, err := language.ParseRegion(key); err == nil && len(key) == 2 && name != "" {
			codes[name] = region.Canonicalize().String()
		}
	}
	return codes
})

// CountryName returns the English name for an ISO code or a country's name, or "".
func CountryName(text string) string {
	if text == "" {
		return ""
	}
	return countries()[squash(text)]
}

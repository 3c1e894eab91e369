package threat

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"sitelens/internal/sharedhost"
)

// brand is a name that phishing pages often borrow.
type brand struct {
	names []string
	// marks mean the brand wherever they stand; everydayMarks are also ordinary words.
	marks, everydayMarks []string
	labels               []string // of its own domains
}

//go:embed brands.tsv
var brandTable string

var brands = sync.OnceValue(func() (all []*brand) {
	for line := range strings.Lines(brandTable) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		cells := strings.Split(line, "\t")
		b := &brand{names: strings.Split(cells[0], "|"), labels: strings.Fields(cells[2])}
		for mark := range strings.FieldsSeq(cells[1]) {
			if word, everyday := strings.CutPrefix(mark, "="); everyday {
				b.everydayMarks = append(b.everydayMarks, word)
			} else {
				b.marks = append(b.marks, mark)
			}
		}
		all = append(all, b)
	}
	return all
})

// site is a host name taken apart.
type site struct {
	host, subdomains, label, suffix string
	tenant                          bool
}

func siteOf(host string) site {
	s := site{host: host}
	s.subdomains, s.label, s.suffix, s.tenant = sharedhost.Split(host)
	return s
}

func (s site) topLevel() string { return s.host[strings.LastIndexByte(s.host, '.')+1:] }

// owns reports whether s is one of the brand's domains. Brands hold their name
// in most countries, but seldom under the suffixes that abuse is cheap in.
func (b *brand) owns(s site) bool {
	top := s.topLevel()
	if slices.Contains(b.labels, top) && len(top) > 3 {
		return true // such as home.barclays
	}
	return !s.tenant && slices.Contains(b.labels, s.label) && !vocabulary().cheapSuffixes[top] &&
		(len(top) == 2 || top == "com" || top == "net" || top == "org" || top == "gov" || top == "app" || top == "dev")
}

// Letters of other scripts, and digits, that pass for the Latin letter below them.
const (
	confusables = "аеорсухіјѕԁһӏԛԝкмтвнпгьαορνικυτεχıɡłøđ01i35"
	plainLetter = "aeopcyxljsdhlqwkmtbhnrbaopvlkutexlglodolles"
)

// skeleton is equal for labels that look alike.
func skeleton(label string) string {
	label = strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		i := 0
		for _, c := range confusables {
			if c == r {
				return rune(plainLetter[i])
			}
			i++
		}
		return r
	}, norm.NFKD.String(label))
	return strings.ReplaceAll(strings.ReplaceAll(label, "rn", "m"), "vv", "w")
}

// oneSlipApart reports whether one added, dropped, changed or swapped letter turns a into b.
func oneSlipApart(a, b string) bool {
	if len(a) < len(b) {
		a, b = b, a
	}
	if len(a) > len(b)+1 || a == b {
		return false
	}
	i := 0
	for i < len(b) && a[i] == b[i] {
		i++
	}
	if len(a) > len(b) {
		return a[i+1:] == b[i:]
	}
	return a[i+1:] == b[i+1:] || (a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:])
}

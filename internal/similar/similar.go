// Package similar finds a site's nearest neighbours among the well-known sites and an account's own look-ups.
package similar

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/maypok86/otter/v2"

	"sitelens/internal/classify"
	"sitelens/internal/encoder"
	"sitelens/internal/knownsite"
	"sitelens/internal/taxonomy"
	"sitelens/internal/weburl"
)

// A neighbour's score is the cosine of the two descriptions plus a bonus for each thing they share.
const (
	sameCategory = 0.2
	sameField    = 0.13 // a tier-1 category, which says less
	nearCategory = 0.08
	sameCountry  = 0.08
	leastScore   = 0.64
	closeScore   = 0.8
	// Beside a close neighbour, a far one misleads.
	leastShare = 0.8

	maxRemembered = 500 // sites for each account
	maxAccounts   = 200
)

// Site is a site to find neighbours for, or one that was found.
type Site struct {
	Domain, Name string
	Countries    []string // ISO 3166-1 codes of its likely markets; at least one
	Industry     string
	Description  string
	Categories   []string // IAB v3 ids
	Vector       encoder.Vector
}

// Neighbour is a similar site, with the reason.
type Neighbour struct {
	Domain, Name, Reason string
	Industry             string // of an account's own look-up
	// Close marks a neighbour that describes itself much as the site does.
	Close bool
	score float32
}

// Finder is safe for concurrent use.
type Finder struct {
	known   func() *encoder.Matrix
	history *otter.Cache[string, []*Site]
}

// New returns a Finder that indexes the known sites on first use.
func New(enc *encoder.Encoder) *Finder {
	return &Finder{
		history: otter.Must(&otter.Options[string, []*Site]{MaximumSize: maxAccounts}),
		known: sync.OnceValue(func() *encoder.Matrix {
			var index encoder.Matrix
			for _, site := range knownsite.All() {
				vector := enc.Embed(site.Description)
				index.Append(&vector)
			}
			return &index
		}),
	}
}

// IDs returns the ids of the categories that are likely enough to compare sites by.
func IDs(categories []classify.Category) (ids []string) {
	for i, c := range categories {
		if i == 0 || c.Confidence >= 0.3 {
			ids = append(ids, c.ID)
		}
	}
	return ids
}

// Remember makes a site a possible neighbour for this account alone, until the process ends.
func (f *Finder) Remember(account string, site *Site) {
	f.history.Compute(account, func(sites []*Site, _ bool) ([]*Site, otter.ComputeOp) {
		sites = slices.DeleteFunc(slices.Clone(sites), func(s *Site) bool { return s.Domain == site.Domain })
		return append(sites[max(len(sites)+1-maxRemembered, 0):], site), otter.WriteOp
	})
}

// Near returns up to n neighbours, the nearest first, one for each brand and none of the site's own.
func (f *Finder) Near(account string, site *Site, n int) []Neighbour {
	var found []Neighbour
	consider := func(cosine float32, domain, name, industry, country, description string, categories []string, note string) {
		if cosine+sameCategory+sameCountry < leastScore {
			return
		}
		shared, bonus := common(site.Categories, categories)
		if slices.Contains(site.Countries, country) {
			bonus += sameCountry
		}
		if shared != "" && cosine+bonus >= leastScore {
			found = append(found, Neighbour{
				Domain: domain, Name: name, Industry: industry, Reason: strings.TrimSuffix(description, ".") + " (also in " + shared + note + ")",
				Close: cosine+bonus >= closeScore, score: cosine + bonus,
			})
		}
	}
	cosines := make([]float32, f.known().Len())
	f.known().Apply(&site.Vector, cosines)
	for i, s := range knownsite.All() {
		consider(cosines[i], s.Domain, s.Name, "", s.Country, s.Description, s.IAB, "")
	}
	own, _ := f.history.GetIfPresent(account)
	for _, s := range own {
		consider(s.Vector.Dot(&site.Vector), s.Domain, s.Name, s.Industry, s.Countries[0], s.Description, s.Categories, "; you looked it up earlier")
	}
	slices.SortStableFunc(found, func(a, b Neighbour) int { return cmp.Compare(b.score, a.score) })

	var near []Neighbour
	seen := map[string]bool{brand(site.Domain): true, strings.ToLower(site.Name): true}
	for _, candidate := range found {
		if len(near) == n || (len(near) > 0 && candidate.score < leastShare*near[0].score) {
			break
		}
		if b, name := brand(candidate.Domain), strings.ToLower(candidate.Name); !seen[b] && !seen[name] {
			near, seen[b], seen[name] = append(near, candidate), true, true
		}
	}
	return near
}

// common names a category that both lists have, or else a parent that they share.
func common(ours, theirs []string) (name string, bonus float32) {
	tree := taxonomy.IABv3()
	for _, a := range ours {
		our, _ := tree.ByID(a)
		for _, b := range theirs {
			their, _ := tree.ByID(b)
			switch {
			case a == b && our.Tier == 1:
				name, bonus = our.Name(), sameField
			case a == b:
				return our.Name(), sameCategory
			case name != "":
			case our.Within(their.Path):
				name, bonus = their.Name(), nearCategory
			case their.Within(our.Path):
				name, bonus = our.Name(), nearCategory
			case our.ParentID != "" && our.ParentID == their.ParentID:
				parent, _ := tree.ByID(our.ParentID)
				name = parent.Name()
			}
		}
	}
	return name, bonus
}

// brand is the same for a company's national domains.
func brand(domain string) string {
	label, _, _ := strings.Cut(weburl.Registrable(domain), ".")
	return label
}

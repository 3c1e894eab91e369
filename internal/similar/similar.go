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
	otherMarket  = 0.08 // only orders the neighbours of a domestic site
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
	Domestic     bool // its customers choose among the firms of their own country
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
	cosines := make([]float32, f.known().Len())
	f.known().Apply(&site.Vector, cosines)
	for i, row := range knownsite.All() {
		if near, ok := site.compare(cosines[i], row.Country, row.IAB); ok {
			found = append(found, near.of(row.Domain, row.Name, row.Description, ""))
		}
	}
	earlier, _ := f.history.GetIfPresent(account)
	for _, other := range earlier {
		if near, ok := site.compare(other.Vector.Dot(&site.Vector), other.Countries[0], other.Categories); ok {
			neighbour := near.of(other.Domain, other.Name, other.Description, "; you looked it up earlier")
			neighbour.Industry = other.Industry
			found = append(found, neighbour)
		}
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

// likeness is what two sites have in common.
type likeness struct {
	score    float32
	category string
	abroad   bool // in another market than a domestic site
}

// compare reports whether another site, whose description has this cosine with the site's, is near enough.
func (s *Site) compare(cosine float32, country string, categories []string) (likeness, bool) {
	if cosine+sameCategory+sameCountry < leastScore {
		return likeness{}, false
	}
	category, bonus := common(s.Categories, categories)
	atHome := slices.Contains(s.Countries, country)
	if atHome {
		bonus += sameCountry
	}
	return likeness{cosine + bonus, category, s.Domestic && !atHome}, category != "" && cosine+bonus >= leastScore
}

func (l likeness) of(domain, name, description, note string) Neighbour {
	reason := strings.TrimSuffix(description, ".") + " (also in " + l.category + note + ")"
	n := Neighbour{Domain: domain, Name: name, Reason: reason, Close: l.score >= closeScore, score: l.score}
	if l.abroad {
		n.score -= otherMarket
	}
	return n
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

package override

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"path"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"sitelens/internal/classify"
	"sitelens/internal/store"
	"sitelens/internal/taxonomy"
	"sitelens/internal/weburl"
)

// Scope says which addresses a rule's pattern covers.
type Scope string

// The scopes. In each, a leading "www." makes no difference.
const (
	Domain Scope = "domain" // a host and its subdomains
	Host   Scope = "host"   // one host
	Path   Scope = "path"   // a path on one host, and those below it
)

const (
	maxNoteRunes = 500
	maxPathBytes = 1000
)

// Draft is a rule as a person gives it.
type Draft struct {
	// Pattern is a host or URL, in any spelling that a query may have.
	Pattern string `json:"pattern"`
	// Scope may be empty: then it is Path if the pattern has one, and else Domain.
	Scope string `json:"scope"`
	// IAB (version 3) and Filtering hold ids, paths or names. One of them may be empty.
	IAB       []string `json:"categories"`
	Filtering []string `json:"filtering_categories"`
	Note      string   `json:"note"`
}

// Rule is a checked override. An empty category list leaves that taxonomy to the model.
type Rule struct {
	// ID is the same for all rules of one account, scope and pattern.
	ID string
	// Account is Everyone for a rule of the whole install.
	Account string
	Scope   Scope
	// Pattern is normalized: "paper.example" or "paper.example/food/".
	Pattern        string
	IAB, Filtering []taxonomy.Node
	Note           string
	Created        time.Time
}

func (d Draft) rule(account string) (r Rule, err error) {
	if r, err = place(account, d.Pattern, d.Scope); err != nil {
		return r, err
	}
	r.Note, r.Created = strings.Join(strings.Fields(d.Note), " "), time.Now().UTC()
	if utf8.RuneCountInString(r.Note) > maxNoteRunes || !utf8.ValidString(r.Note) || strings.ContainsFunc(r.Note, unicode.IsControl) {
		return r, fmt.Errorf("a note has at most %d characters, and no control codes", maxNoteRunes)
	}
	if r.IAB, err = findAll(taxonomy.IABv3(), d.IAB); err != nil {
		return r, fmt.Errorf("IAB v3: %w", err)
	}
	if r.Filtering, err = findAll(taxonomy.Filtering(), d.Filtering); err != nil {
		return r, fmt.Errorf("web filtering: %w", err)
	}
	if len(r.IAB)+len(r.Filtering) == 0 {
		return r, errors.New("give at least one IAB or filtering category")
	}
	return r, nil
}

// place returns a rule that has only what identifies it.
func place(account, pattern, scope string) (Rule, error) {
	pattern, wildcard := strings.CutPrefix(strings.TrimSpace(pattern), "*.")
	target, err := weburl.Parse(pattern)
	switch {
	case err != nil:
		return Rule{}, fmt.Errorf("the pattern is %w", err)
	case target.RawQuery != "" || target.Port() != "":
		return Rule{}, errors.New("a pattern takes no port or query: it covers them all")
	}
	folder, usual := folderOf(strings.TrimSuffix(target.Path, "*")), Domain
	if folder != "/" {
		usual = Path
	}
	r := Rule{Account: account, Scope: cmp.Or(Scope(strings.ToLower(strings.TrimSpace(scope))), usual), Pattern: hostOf(target.Hostname())}
	switch {
	case r.Scope != Domain && r.Scope != Host && r.Scope != Path:
		return r, errors.New("the scope must be domain, host or path")
	case (r.Scope == Path) != (usual == Path):
		return r, errors.New("the scope must be path if the pattern has one, and else domain or host")
	case strings.Contains(folder, "*") || (wildcard && r.Scope != Domain):
		return r, errors.New("a pattern takes no wildcard: a domain covers its subdomains, and a path those below it")
	case !utf8.ValidString(folder) || strings.ContainsFunc(folder, unicode.IsControl):
		return r, errors.New("the pattern's path is not text")
	case len(folder) > maxPathBytes:
		return r, fmt.Errorf("a pattern's path has at most %d bytes", maxPathBytes)
	case r.Scope == Path:
		r.Pattern += folder
	}
	sum := sha256.Sum256([]byte(account + " " + string(r.Scope) + " " + r.Pattern))
	r.ID = "ovr_" + hex.EncodeToString(sum[:12])
	return r, nil
}

// hostOf writes a normalized host as it stands in a pattern.
func hostOf(host string) string {
	if strings.Contains(host, ":") {
		return "[" + host + "]"
	}
	for weburl.Site(host) != host {
		host = weburl.Site(host)
	}
	return host
}

// folderOf ends a decoded path with a slash, so that only whole segments match.
// What would read as something else when the pattern is given again stays escaped.
func folderOf(decoded string) string {
	if strings.ContainsAny(decoded, `%?#\`) {
		decoded = strings.NewReplacer("%", "%25", "?", "%3F", "#", "%23", `\`, "%5C").Replace(decoded)
	}
	return strings.TrimSuffix(path.Clean("/"+decoded), "/") + "/"
}

// typed is the pattern as it must be given: a name with no dot needs a scheme.
func (r Rule) typed() string {
	if host, _, _ := strings.Cut(r.Pattern, "/"); !strings.ContainsAny(host, ".:") {
		return "http://" + r.Pattern
	}
	return r.Pattern
}

func findAll(tree *taxonomy.Tree, refs []string) ([]taxonomy.Node, error) {
	var nodes []taxonomy.Node
	for _, ref := range refs {
		if strings.TrimSpace(ref) == "" {
			continue
		}
		node, err := tree.Find(ref)
		if err != nil {
			return nil, err
		}
		if nodes = append(nodes, node); len(nodes) > classify.MostCategories {
			return nil, fmt.Errorf("give at most %d categories", classify.MostCategories)
		}
	}
	return taxonomy.Deepest(nodes), nil
}

func (r Rule) row() store.Override {
	id := func(n taxonomy.Node) string { return n.ID }
	return store.Override{
		AccountID: r.Account, ID: r.ID, Scope: string(r.Scope), Pattern: r.Pattern,
		IAB: join(r.IAB, id), Filtering: join(r.Filtering, id), Note: r.Note, CreatedAt: r.Created,
	}
}

func join(nodes []taxonomy.Node, text func(taxonomy.Node) string) string {
	texts := make([]string, len(nodes))
	for i, node := range nodes {
		texts[i] = text(node)
	}
	return strings.Join(texts, "|")
}

func ruleOf(row store.Override) Rule {
	nodes := func(tree *taxonomy.Tree, ids string) (found []taxonomy.Node) {
		for id := range strings.SplitSeq(ids, "|") {
			if node, ok := tree.ByID(id); ok {
				found = append(found, node)
			}
		}
		return found
	}
	return Rule{
		ID: row.ID, Account: row.AccountID, Scope: Scope(row.Scope), Pattern: row.Pattern, Note: row.Note, Created: row.CreatedAt,
		IAB: nodes(taxonomy.IABv3(), row.IAB), Filtering: nodes(taxonomy.Filtering(), row.Filtering),
	}
}

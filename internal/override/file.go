package override

import (
	"context"
	"errors"
	"io"
	"strings"

	"sitelens/internal/lookup"
	"sitelens/internal/store"
	"sitelens/internal/table"
	"sitelens/internal/taxonomy"
)

// Import saves every rule of a table, as Put does, and counts them. If a line
// is bad, the error gives its number and nothing changes.
func (s *Service) Import(ctx context.Context, account string, r io.Reader) (int, error) {
	var bad table.BadLines
	byID := map[string]store.Override{}
	for row, err := range table.Read(r,
		table.Column{Names: []string{"pattern", "url", "domain", "host", "site"}, NeedsHeader: true},
		table.Column{Names: []string{"scope"}, Optional: true},
		table.Column{Names: []string{"categories", "category", "iab", "iab_v3"}, Optional: true},
		table.Column{Names: []string{"filtering_categories", "filtering", "filtering_category", "web_filtering_category"}, Optional: true},
		table.Column{Names: []string{"note", "notes", "comment"}, Optional: true},
	) {
		if bad.Note(err) {
			continue
		} else if err != nil {
			return 0, lookup.Invalid("%v", err)
		}
		cell := row.Values
		rule, err := Draft{cell[0], cell[1], strings.Split(cell[2], "|"), strings.Split(cell[3], "|"), cell[4]}.rule(account)
		if earlier, twice := byID[rule.ID]; err == nil && twice && (earlier.IAB != rule.row().IAB || earlier.Filtering != rule.row().Filtering) {
			err = errors.New("an earlier line gives " + rule.Pattern + " other categories")
		}
		if err != nil {
			bad.Add(row.Line, err)
		} else {
			byID[rule.ID] = rule.row()
		}
		if len(byID)+bad.Count > MaxRules {
			return 0, tooMany()
		}
	}
	switch {
	case bad.Count > 0:
		return 0, lookup.Invalid("nothing was imported: %v", &bad)
	case len(byID) == 0:
		return 0, lookup.Invalid("the file has no overrides")
	}
	return len(byID), s.save(ctx, account, byID)
}

// WriteCSV writes the rules in the form that Import reads.
func (s *Set) WriteCSV(w io.Writer) error {
	out, name := table.NewWriter(w), func(n taxonomy.Node) string { return n.Path }
	_ = out.Write("pattern", "scope", "categories", "filtering_categories", "note") // Flush reports the first error
	for _, r := range s.Rules {
		_ = out.Write(r.typed(), string(r.Scope), join(r.IAB, name), join(r.Filtering, name), r.Note)
	}
	return out.Flush()
}

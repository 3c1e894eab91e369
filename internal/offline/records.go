// Package offline joins the offline database to the rest of sitelens: it makes
// records of results, answers look-ups from them, and writes block lists.
package offline

import (
	"context"
	"encoding/json"
	"log/slog"
	"slices"

	"sitelens/internal/classify"
	"sitelens/internal/domaindb"
	"sitelens/internal/lookup"
	"sitelens/internal/persona"
	"sitelens/internal/safety"
	"sitelens/internal/store"
	"sitelens/internal/taxonomy"
)

const (
	// keptConfidence is the least that a category after the first needs, since a block list acts on each one.
	keptConfidence = 0.5
	// importedConfidence is shown for a category that came with none.
	importedConfidence = 0.9
	maxPersonas        = 3
)

// ProfileOf returns what the database keeps of a home page's categories.
func ProfileOf(r lookup.Reading) *domaindb.Profile {
	personas := persona.Names(persona.Rank(r.V3))
	return &domaindb.Profile{V3: labels(r.V3), V2: labels(r.V2), Filtering: labels(r.Filtering), Language: r.Language, Personas: personas[:min(len(personas), maxPersonas)]}
}

func labels(categories []classify.Category) (kept []domaindb.Label) {
	for i, c := range categories {
		if i == 0 || c.Confidence >= keptConfidence {
			kept = append(kept, domaindb.Label{Name: c.Path, Confidence: max(c.Confidence, 0.05)}) // less would be stored as unknown
		}
	}
	return kept
}

// AddStored adds the public home pages among a store's cached results, and counts them.
// A cached category says nothing of threats, so checker adds those: a record is served with no fetch that could find them again.
func AddStored(ctx context.Context, db *store.DB, checker *safety.Checker, w *domaindb.Writer) (added int, err error) {
	threats, err := checker.StoredThreats(ctx, db)
	if err != nil {
		return 0, err
	}
	for result, err := range db.Results(ctx, lookup.CategoriesKind) {
		if err != nil {
			return added, err
		}
		var r lookup.Reading
		if json.Unmarshal(result.Value, &r) != nil || !r.Home {
			continue
		}
		name, notPublic := domaindb.Name(r.Domain)
		if notPublic != nil {
			continue
		}
		if danger, ok := threats[name]; ok {
			r.Filtering = safety.PutFirst(danger, r.Filtering)
		}
		if err := w.Add(domaindb.Record{Domain: name, Profile: ProfileOf(r)}); err != nil {
			return added, err
		}
		added++
	}
	return added, nil
}

// Layer answers for a home page from the database, without a fetch. If the file
// cannot be read, the page is fetched as if there were none.
func Layer(live *domaindb.Live, log *slog.Logger) lookup.Layer {
	return func(ctx context.Context, v *lookup.Visit, next func() (lookup.Result, error)) (lookup.Result, error) {
		if !v.Fetches() || v.Refresh || !v.Target.IsHome() || v.Target.Port() != "" {
			return next()
		}
		var (
			record domaindb.Record
			found  bool
		)
		db, err := live.Current()
		if db != nil {
			record, found, err = db.Lookup(v.Domain())
		}
		if err != nil {
			log.WarnContext(ctx, "cannot read the offline database", "error", err)
		}
		if !found {
			return next()
		}
		result := lookup.Result{Source: lookup.SourceDatabase, Freshness: lookup.Freshness{Cached: true, Updated: db.Built()}}
		result.Language = record.Language
		result.V3, result.V2 = categories(taxonomy.IABv3(), record.V3), categories(taxonomy.IABv2(), record.V2)
		result.Filtering = categories(taxonomy.Filtering(), record.Filtering)
		return result, nil
	}
}

// categories keeps a name that the tree lacks, with an empty id.
func categories(tree *taxonomy.Tree, labels []domaindb.Label) []classify.Category {
	var out []classify.Category
	for _, label := range labels {
		node, known := tree.ByPath(label.Name)
		if !known {
			node.Path = label.Name
			node.Tier = len(node.Tiers())
		}
		if label.Confidence == 0 {
			label.Confidence = importedConfidence
		}
		above := slices.ContainsFunc(labels, func(l domaindb.Label) bool {
			return l.Name != label.Name && taxonomy.Node{Path: l.Name}.Within(label.Name)
		})
		if !above && len(out) < classify.MostCategories {
			out = append(out, classify.Category{Node: node, Confidence: label.Confidence})
		}
	}
	return out
}

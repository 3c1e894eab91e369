package safety

import (
	"context"
	"encoding/json"
	"net/url"

	"sitelens/internal/classify"
	"sitelens/internal/store"
	"sitelens/internal/weburl"
)

// StoredThreats judges the home pages in a store's cache, with no fetch. It maps
// each malicious host, without "www.", to its Phishing / Suspicious category.
func (c *Checker) StoredThreats(ctx context.Context, db *store.DB) (map[string]classify.Category, error) {
	threats := map[string]classify.Category{}
	for result, err := range db.Results(ctx, sightingKind) {
		if err != nil {
			return nil, err
		}
		var seen sighting
		if json.Unmarshal(result.Value, &seen) != nil || seen.Home == "" {
			continue
		}
		report, err := c.weigh(ctx, &url.URL{Host: seen.Home}, seen)
		if err != nil {
			return nil, err
		}
		if len(report.Findings) > 0 {
			threats[weburl.Site(seen.Home)] = category(report, false)
		}
	}
	return threats, nil
}

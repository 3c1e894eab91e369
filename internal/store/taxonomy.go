package store

import "context"

// Taxonomy describes a custom taxonomy. An empty AccountID stands for the whole install.
type Taxonomy struct {
	AccountID, Name string
	// Version differs between different contents, and Format numbers their layout.
	Version    string
	Format     int
	Categories int
}

// Taxonomies lists an account's and the install's by name. Of two with one name, the account's comes first.
func (q Queries) Taxonomies(ctx context.Context, accountID string) ([]Taxonomy, error) {
	return queryAll(ctx, q, func(t *Taxonomy) []any { return []any{&t.AccountID, &t.Name, &t.Version, &t.Format, &t.Categories} },
		`SELECT account_id, name, version, format, categories FROM taxonomies WHERE account_id IN ($1, '') ORDER BY name, account_id DESC`, accountID)
}

// TaxonomyData reads the contents of that very version, or gives ErrNotFound.
func (q Queries) TaxonomyData(ctx context.Context, t Taxonomy) ([]byte, error) {
	return queryOne(ctx, q, column[[]byte], `SELECT data FROM taxonomies WHERE account_id = $1 AND name = $2 AND version = $3`, t.AccountID, t.Name, t.Version)
}

// PutTaxonomy saves a taxonomy in place of any of that account and name.
func (q Queries) PutTaxonomy(ctx context.Context, t Taxonomy, data []byte) error {
	return q.exec(ctx, `INSERT INTO taxonomies (account_id, name, version, format, categories, data) VALUES ($1, $2, $3, $4, $5, $6)
		ON CONFLICT (account_id, name) DO UPDATE SET version = $3, format = $4, categories = $5, data = $6`,
		t.AccountID, t.Name, t.Version, t.Format, t.Categories, data)
}

// DeleteTaxonomy removes a taxonomy, or gives ErrNotFound.
func (q Queries) DeleteTaxonomy(ctx context.Context, accountID, name string) error {
	return q.execOr(ctx, ErrNotFound, `DELETE FROM taxonomies WHERE account_id = $1 AND name = $2`, accountID, name)
}

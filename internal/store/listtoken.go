package store

import (
	"context"
	"time"
)

// ListToken lets one resolver download block lists.
type ListToken struct {
	Name      string
	CreatedAt time.Time
}

func listTokenFields(t *ListToken) []any { return []any{&t.Name, (*millis)(&t.CreatedAt)} }

// AddListToken saves a token's hash, or gives ErrExists if its name is in use.
func (q Queries) AddListToken(ctx context.Context, t ListToken, hash []byte) error {
	return q.execOr(ctx, ErrExists, `INSERT INTO list_tokens (name, hash, created_at) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`,
		t.Name, hash, millis(t.CreatedAt))
}

// ListTokenByHash finds a token, or gives ErrNotFound.
func (q Queries) ListTokenByHash(ctx context.Context, hash []byte) (ListToken, error) {
	return queryOne(ctx, q, listTokenFields, `SELECT name, created_at FROM list_tokens WHERE hash = $1`, hash)
}

// ListTokens reads all tokens.
func (q Queries) ListTokens(ctx context.Context) ([]ListToken, error) {
	return queryAll(ctx, q, listTokenFields, `SELECT name, created_at FROM list_tokens ORDER BY name`)
}

// DeleteListToken ends a token, or gives ErrNotFound.
func (q Queries) DeleteListToken(ctx context.Context, name string) error {
	return q.execOr(ctx, ErrNotFound, `DELETE FROM list_tokens WHERE name = $1`, name)
}

package store

import (
	"context"
	"time"
)

// Key describes an API key. The key itself is never stored.
type Key struct {
	ID        string
	AccountID string
	Name      string
	// Prefix is the key's first characters, by which its owner knows it.
	Prefix    string
	CreatedAt time.Time
	// ExpiresAt is zero unless the key has been rotated or revoked.
	ExpiresAt time.Time
	// Revoked is apart from ExpiresAt so that it holds whatever a node's clock says.
	Revoked bool
}

// Active reports whether the key works at the given time.
func (k Key) Active(now time.Time) bool {
	return !k.Revoked && (k.ExpiresAt.IsZero() || now.Before(k.ExpiresAt))
}

const selectKeys = `SELECT id, account_id, name, prefix, created_at, expires_at, revoked FROM api_keys `

func keyFields(k *Key) []any {
	return []any{&k.ID, &k.AccountID, &k.Name, &k.Prefix, (*millis)(&k.CreatedAt), (*millis)(&k.ExpiresAt), &k.Revoked}
}

// Keys lists an account's keys, oldest first, with those that no longer work.
func (q Queries) Keys(ctx context.Context, accountID string) ([]Key, error) {
	return queryAll(ctx, q, keyFields, selectKeys+`WHERE account_id = $1 ORDER BY created_at, id`, accountID)
}

// KeyByHash finds a key, working or not.
func (q Queries) KeyByHash(ctx context.Context, hash []byte) (Key, error) {
	return queryOne(ctx, q, keyFields, selectKeys+`WHERE hash = $1`, hash)
}

// InsertKey adds a key.
func (q Queries) InsertKey(ctx context.Context, k Key, hash []byte) error {
	return q.exec(ctx, `INSERT INTO api_keys (id, account_id, name, prefix, hash, created_at, expires_at, revoked)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`,
		k.ID, k.AccountID, k.Name, k.Prefix, hash, millis(k.CreatedAt), millis(k.ExpiresAt), k.Revoked)
}

// EndKey saves a key's ExpiresAt and Revoked.
func (q Queries) EndKey(ctx context.Context, k Key) error {
	return q.execOr(ctx, ErrNotFound, `UPDATE api_keys SET expires_at = $3, revoked = $4 WHERE account_id = $1 AND id = $2`,
		k.AccountID, k.ID, millis(k.ExpiresAt), k.Revoked)
}

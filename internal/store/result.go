package store

import (
	"bytes"
	"context"
	"slices"
	"time"
)

// CachedResult is an answer that all accounts and nodes share until it expires.
type CachedResult struct {
	// Key is a hash, since the URL behind it may hold a token.
	Key                  []byte
	Value                []byte
	CreatedAt, ExpiresAt time.Time
}

const selectResults = `SELECT key, value, created_at, expires_at FROM results `

func resultFields(r *CachedResult) []any {
	return []any{&r.Key, &r.Value, (*millis)(&r.CreatedAt), (*millis)(&r.ExpiresAt)}
}

// Result reads a cached result, or gives ErrNotFound if it is missing or expired.
func (q Queries) Result(ctx context.Context, key []byte) (CachedResult, error) {
	return queryOne(ctx, q, resultFields, selectResults+`WHERE key = $1 AND expires_at > $2`, key, millis(time.Now()))
}

// ResultsAfter walks the unexpired results in key order. Start with a nil key.
func (q Queries) ResultsAfter(ctx context.Context, key []byte, limit int) ([]CachedResult, error) {
	return queryAll(ctx, q, resultFields, selectResults+`WHERE key > $1 AND expires_at > $2 ORDER BY key LIMIT $3`,
		append([]byte{}, key...), millis(time.Now()), limit)
}

// PutResult saves a result in place of any under its key. Concurrent calls share a commit.
func (db *DB) PutResult(r CachedResult) error {
	_, err := db.results.Do(r)
	return err
}

func putResults(ctx context.Context, tx *Tx, results []CachedResult, _ []struct{}) error {
	// Key order keeps two nodes from deadlocking, and one statement may not
	// write a key twice, so only the latest of each is kept.
	slices.Reverse(results)
	slices.SortStableFunc(results, func(a, b CachedResult) int { return bytes.Compare(a.Key, b.Key) })
	results = slices.CompactFunc(results, func(a, b CachedResult) bool { return bytes.Equal(a.Key, b.Key) })
	return tx.execValues(ctx, `INSERT INTO results (key, value, created_at, expires_at) VALUES %s ON CONFLICT (key)
		DO UPDATE SET value = excluded.value, created_at = excluded.created_at, expires_at = excluded.expires_at`,
		len(results), func(i int) []any {
			r := results[i]
			return []any{r.Key, r.Value, millis(r.CreatedAt), millis(r.ExpiresAt)}
		})
}

// PruneResults deletes the results that have expired by now.
func (db *DB) PruneResults(ctx context.Context, now time.Time) error {
	return db.deleteInSteps(ctx, `DELETE FROM results WHERE expires_at <= $1 AND key IN
		(SELECT key FROM results WHERE expires_at <= $1 LIMIT 1000)`, millis(now))
}

// deleteInSteps repeats a limited DELETE until nothing is left, so that other
// writers get their turn in between.
func (db *DB) deleteInSteps(ctx context.Context, query string, args ...any) error {
	for {
		if n, err := db.execCount(ctx, query, args...); err != nil || n == 0 {
			return err
		}
	}
}

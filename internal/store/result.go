package store

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"iter"
	"slices"
	"time"
)

// Result is a cached answer that all accounts and nodes share.
type Result struct {
	Key []byte
	// Kind names the analysis, and so the format of Value.
	Kind     string
	Value    []byte
	StoredAt time.Time
}

// selectResult is prepared once, since every fetched page asks it and parsing is half its cost.
const selectResult = `SELECT value, stored_at FROM results WHERE key = $1`

func resultFields(r *Result) []any { return []any{&r.Key, &r.Kind, &r.Value, (*millis)(&r.StoredAt)} }

// CachedResult reads a result of any age. The value is nil if there is none.
func (db *DB) CachedResult(ctx context.Context, key []byte) (value []byte, storedAt time.Time, err error) {
	err = db.readResult.QueryRowContext(ctx, key).Scan(&value, (*millis)(&storedAt))
	if errors.Is(err, sql.ErrNoRows) {
		err = nil
	}
	return value, storedAt, err
}

// ResultsAfter walks the results of one kind in key order. Start with a nil key.
func (q Queries) ResultsAfter(ctx context.Context, kind string, key []byte, limit int) ([]Result, error) {
	return queryAll(ctx, q, resultFields, `SELECT key, kind, value, stored_at FROM results WHERE key > $1 AND kind = $2 ORDER BY key LIMIT $3`,
		append([]byte{}, key...), kind, limit)
}

// Results yields every result of one kind, a page at a time, so that no query stays open.
func (q Queries) Results(ctx context.Context, kind string) iter.Seq2[Result, error] {
	return func(yield func(Result, error) bool) {
		for after := []byte(nil); ; {
			page, err := q.ResultsAfter(ctx, kind, after, 1000)
			if err != nil {
				yield(Result{}, err)
			}
			if err != nil || len(page) == 0 {
				return
			}
			for _, r := range page {
				if after = r.Key; !yield(r, nil) {
					return
				}
			}
		}
	}
}

// CacheResult saves a result in place of any under its key. It does not wait
// for the disk, since losing one only costs a fetch; [DB.Close] does.
func (db *DB) CacheResult(_ context.Context, key []byte, kind string, value []byte, storedAt time.Time) error {
	if !db.results.offer(Result{Key: key, Kind: kind, Value: value, StoredAt: storedAt}) {
		return errors.New("the database is too far behind to cache the result")
	}
	return nil
}

func putResults(ctx context.Context, tx *Tx, results []Result, _ []struct{}) error {
	// Key order keeps two nodes from deadlocking, and one statement may not
	// write a key twice, so only the latest of each is kept.
	slices.Reverse(results)
	slices.SortStableFunc(results, func(a, b Result) int { return bytes.Compare(a.Key, b.Key) })
	results = slices.CompactFunc(results, func(a, b Result) bool { return bytes.Equal(a.Key, b.Key) })
	return tx.execValues(ctx, `INSERT INTO results (key, kind, value, stored_at) VALUES %s ON CONFLICT (key)
		DO UPDATE SET kind = excluded.kind, value = excluded.value, stored_at = excluded.stored_at`,
		len(results), func(i int) []any {
			r := results[i]
			return []any{r.Key, r.Kind, r.Value, millis(r.StoredAt)}
		})
}

// PruneResults deletes the results that were stored before t.
func (db *DB) PruneResults(ctx context.Context, t time.Time) error {
	return db.deleteInSteps(ctx, `DELETE FROM results WHERE stored_at < $1 AND key IN
		(SELECT key FROM results WHERE stored_at < $1 LIMIT 1000)`, millis(t))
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

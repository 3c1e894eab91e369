package store

import (
	"context"
	"errors"
	"time"
)

// Override is an override's row. An empty AccountID stands for the whole install.
type Override struct {
	AccountID, ID  string
	Scope, Pattern string
	// IAB and Filtering hold category ids, joined by "|".
	IAB, Filtering string
	Note           string
	CreatedAt      time.Time
}

// Overrides reads all of an account's overrides.
func (q Queries) Overrides(ctx context.Context, accountID string) ([]Override, error) {
	return queryAll(ctx, q, func(o *Override) []any {
		return []any{&o.AccountID, &o.ID, &o.Scope, &o.Pattern, &o.IAB, &o.Filtering, &o.Note, (*millis)(&o.CreatedAt)}
	}, `SELECT account_id, id, scope, pattern, iab, filtering, note, created_at FROM overrides WHERE account_id = $1`, accountID)
}

// CountOverrides counts an account's overrides.
func (q Queries) CountOverrides(ctx context.Context, accountID string) (int, error) {
	return queryOne(ctx, q, column[int], `SELECT COUNT(*) FROM overrides WHERE account_id = $1`, accountID)
}

// OverrideRevision is the time of the last change to an account's overrides, in
// Unix milliseconds and different for each change. It is 0 before the first.
func (q Queries) OverrideRevision(ctx context.Context, accountID string) (int64, error) {
	revision, err := queryOne(ctx, q, column[int64], `SELECT revision FROM override_revisions WHERE account_id = $1`, accountID)
	if errors.Is(err, ErrNotFound) {
		err = nil
	}
	return revision, err
}

// ReviseOverrides starts a change to an account's overrides, and makes other changes wait.
func (tx *Tx) ReviseOverrides(ctx context.Context, accountID string) error {
	return tx.exec(ctx, `INSERT INTO override_revisions (account_id, revision) VALUES ($1, $2) ON CONFLICT (account_id)
		DO UPDATE SET revision = CASE WHEN override_revisions.revision < $2 THEN $2 ELSE override_revisions.revision + 1 END`,
		accountID, millis(time.Now()))
}

// PutOverrides saves rows, which must differ in their ids, in place of any with the same id.
func (tx *Tx) PutOverrides(ctx context.Context, rows []Override) error {
	return tx.execValues(ctx, `INSERT INTO overrides (account_id, id, scope, pattern, iab, filtering, note, created_at) VALUES %s
		ON CONFLICT (account_id, id) DO UPDATE SET iab = excluded.iab, filtering = excluded.filtering,
		note = excluded.note, created_at = excluded.created_at`, len(rows), func(i int) []any {
		o := rows[i]
		return []any{o.AccountID, o.ID, o.Scope, o.Pattern, o.IAB, o.Filtering, o.Note, millis(o.CreatedAt)}
	})
}

// DeleteOverride removes one override, or gives ErrNotFound.
func (tx *Tx) DeleteOverride(ctx context.Context, accountID, id string) error {
	return tx.execOr(ctx, ErrNotFound, `DELETE FROM overrides WHERE account_id = $1 AND id = $2`, accountID, id)
}

package store

import (
	"context"
	"time"
)

// InsertSession signs a user in. It gives ErrNotFound if the password has changed
// since u was read, so that a sign-in in flight cannot outlive a reset.
func (tx *Tx) InsertSession(ctx context.Context, u User, hash []byte, expires time.Time) error {
	err := tx.execOr(ctx, ErrNotFound, `UPDATE users SET name = name WHERE id = $1 AND password_hash = $2`, u.ID, u.PasswordHash)
	if err != nil {
		return err
	}
	return tx.exec(ctx, `INSERT INTO sessions (hash, user_id, expires_at) VALUES ($1, $2, $3)`, hash, u.ID, millis(expires))
}

// UserBySession finds the user of a session that has not expired.
func (q Queries) UserBySession(ctx context.Context, hash []byte, now time.Time) (User, error) {
	return queryOne(ctx, q, userFields,
		selectUsers+`WHERE id = (SELECT user_id FROM sessions WHERE hash = $1 AND expires_at > $2)`, hash, millis(now))
}

// DeleteSession ends a session, if there is one.
func (q Queries) DeleteSession(ctx context.Context, hash []byte) error {
	return q.exec(ctx, `DELETE FROM sessions WHERE hash = $1`, hash)
}

// SignInCount counts the sign-ins that were tried in one window of time.
type SignInCount struct {
	Count  int
	EndsAt time.Time
}

// CountAttempt adds one to a counter, whose window starts with its first attempt.
func (tx *Tx) CountAttempt(ctx context.Context, nameHash, address string, now time.Time, window time.Duration) (SignInCount, error) {
	return queryOne(ctx, tx.Queries, func(a *SignInCount) []any { return []any{&a.Count, (*millis)(&a.EndsAt)} },
		`INSERT INTO sign_in_attempts (name_hash, address, attempts, ends_at) VALUES ($1, $2, 1, $4)
		ON CONFLICT (name_hash, address) DO UPDATE SET
			attempts = CASE WHEN sign_in_attempts.ends_at > $3 THEN sign_in_attempts.attempts + 1 ELSE 1 END,
			ends_at = CASE WHEN sign_in_attempts.ends_at > $3 THEN sign_in_attempts.ends_at ELSE $4 END
		RETURNING attempts, ends_at`, nameHash, address, millis(now), millis(now.Add(window)))
}

// ForgetAttempts clears a name's counters.
func (q Queries) ForgetAttempts(ctx context.Context, nameHash string) error {
	return q.exec(ctx, `DELETE FROM sign_in_attempts WHERE name_hash = $1`, nameHash)
}

// PruneSignIns deletes the sessions, invitations and counters that have ended.
func (q Queries) PruneSignIns(ctx context.Context, now time.Time) error {
	for _, ended := range []string{`sessions WHERE expires_at`, `invitations WHERE expires_at`, `sign_in_attempts WHERE ends_at`} {
		if err := q.exec(ctx, `DELETE FROM `+ended+` <= $1`, millis(now)); err != nil {
			return err
		}
	}
	return nil
}

package store

import (
	"context"
	"errors"
	"time"
)

// Credits is one account's spending in one UTC month.
type Credits struct {
	AccountID string
	Month     string // as in 2006-01
	// Limit is the account's present quota. It is read with the row, not saved.
	Limit int64
	// Used is settled for good; Reserved is held by batches that are still running.
	Used, Reserved int64
	// Warned and Exhausted record that the month's two quota events have been sent.
	Warned, Exhausted bool
}

// Usage is one line of the ledger: an account's calls to one endpoint on one UTC day.
type Usage struct {
	Day      string `json:"day"` // as in 2006-01-02
	Endpoint string `json:"endpoint"`
	Calls    int64  `json:"calls"`
	Credits  int64  `json:"credits"`
}

// Month names the UTC month of t.
func Month(t time.Time) string { return t.UTC().Format("2006-01") }

// Day names the UTC day of t.
func Day(t time.Time) string { return t.UTC().Format(time.DateOnly) }

const quotaOfAccount = `(SELECT COALESCE(a.monthly_credits, p.monthly_credits)` + accountTables + `WHERE a.id = $1)`

func creditFields(c *Credits) []any {
	return []any{&c.AccountID, &c.Month, &c.Used, &c.Reserved, &c.Warned, &c.Exhausted, &c.Limit}
}

const creditColumns = `account_id, month, used, reserved, warned, exhausted, ` + quotaOfAccount

// Credits reads an account's month, which is all zeros until something is spent.
func (q Queries) Credits(ctx context.Context, accountID, month string) (Credits, error) {
	c, err := queryOne(ctx, q, creditFields,
		`SELECT `+creditColumns+` FROM credits WHERE account_id = $1 AND month = $2`, accountID, month)
	if !errors.Is(err, ErrNotFound) {
		return c, err
	}
	a, err := q.Account(ctx, accountID)
	return Credits{AccountID: accountID, Month: month, Limit: a.MonthlyCredits()}, err
}

// LockCredits reads an account's month and keeps every other node from changing
// it until the transaction ends. To avoid deadlock, lock batches before credits,
// and several of either in ascending order. It gives ErrNotFound for a deleted account.
func (tx *Tx) LockCredits(ctx context.Context, accountID, month string) (Credits, error) {
	return queryOne(ctx, tx.Queries, creditFields, `INSERT INTO credits (account_id, month, used, reserved, warned, exhausted)
		SELECT id, $2, 0, 0, FALSE, FALSE FROM accounts WHERE id = $1
		ON CONFLICT (account_id, month) DO UPDATE SET used = credits.used
		RETURNING `+creditColumns, accountID, month)
}

// UpdateCredits saves what LockCredits read.
func (tx *Tx) UpdateCredits(ctx context.Context, c Credits) error {
	return tx.exec(ctx, `UPDATE credits SET used = $3, reserved = $4, warned = $5, exhausted = $6
		WHERE account_id = $1 AND month = $2`, c.AccountID, c.Month, c.Used, c.Reserved, c.Warned, c.Exhausted)
}

// AddUsage adds to a line of the ledger.
func (tx *Tx) AddUsage(ctx context.Context, accountID string, u Usage) error {
	return tx.exec(ctx, `INSERT INTO usage_days (account_id, day, endpoint, calls, credits) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (account_id, day, endpoint) DO UPDATE
		SET calls = usage_days.calls + excluded.calls, credits = usage_days.credits + excluded.credits`,
		accountID, u.Day, u.Endpoint, u.Calls, u.Credits)
}

// Usage lists the ledger from one day to another, both included, by day and endpoint.
func (q Queries) Usage(ctx context.Context, accountID string, from, to time.Time) ([]Usage, error) {
	return queryAll(ctx, q, func(u *Usage) []any { return []any{&u.Day, &u.Endpoint, &u.Calls, &u.Credits} },
		`SELECT day, endpoint, calls, credits FROM usage_days
		WHERE account_id = $1 AND day >= $2 AND day <= $3 ORDER BY day, endpoint`, accountID, Day(from), Day(to))
}

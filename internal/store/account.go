package store

import (
	"context"
	"time"
)

// Account is the owner of keys, credits, batches and webhook deliveries.
type Account struct {
	ID   string
	Name string
	Plan Plan
	// Credits replaces the plan's monthly credits unless it is nil.
	Credits *int64
	// Feed is the subscription to the phishing feed.
	Feed bool
	// Disabled stops all of the account's keys from working.
	Disabled bool
	// WebhookURL receives quota events. It may be empty.
	WebhookURL    string
	WebhookSecret string
	CreatedAt     time.Time
}

// MonthlyCredits is the account's quota.
func (a Account) MonthlyCredits() int64 {
	if a.Credits != nil {
		return *a.Credits
	}
	return a.Plan.MonthlyCredits
}

const (
	accountColumns = `a.id, a.name, a.monthly_credits, a.feed, a.disabled, a.webhook_url, a.webhook_secret, a.created_at, ` + planColumns
	accountTables  = ` FROM accounts a JOIN plans p ON p.name = a.plan `
)

func accountFields(a *Account) []any {
	return append([]any{&a.ID, &a.Name, &a.Credits, &a.Feed, &a.Disabled, &a.WebhookURL, &a.WebhookSecret,
		(*millis)(&a.CreatedAt)}, planFields(&a.Plan)...)
}

// Accounts lists all accounts by name.
func (q Queries) Accounts(ctx context.Context) ([]Account, error) {
	return queryAll(ctx, q, accountFields, `SELECT `+accountColumns+accountTables+`ORDER BY a.name`)
}

// Account finds an account by id.
func (q Queries) Account(ctx context.Context, id string) (Account, error) {
	return queryOne(ctx, q, accountFields, `SELECT `+accountColumns+accountTables+`WHERE a.id = $1`, id)
}

// AccountByName finds an account by name.
func (q Queries) AccountByName(ctx context.Context, name string) (Account, error) {
	return queryOne(ctx, q, accountFields, `SELECT `+accountColumns+accountTables+`WHERE a.name = $1`, name)
}

// InsertAccount adds an account, or gives ErrExists if its name or id is taken.
func (q Queries) InsertAccount(ctx context.Context, a Account) error {
	return q.execOr(ctx, ErrExists, `INSERT INTO accounts
		(id, name, plan, monthly_credits, feed, disabled, webhook_url, webhook_secret, created_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) ON CONFLICT DO NOTHING`,
		a.ID, a.Name, a.Plan.Name, a.Credits, a.Feed, a.Disabled, a.WebhookURL, a.WebhookSecret, millis(a.CreatedAt))
}

// LockAccount reads an account and keeps others from changing it until the transaction ends.
func (tx *Tx) LockAccount(ctx context.Context, id string) (Account, error) {
	if err := tx.exec(ctx, `UPDATE accounts SET feed = feed WHERE id = $1`, id); err != nil {
		return Account{}, err
	}
	return tx.Account(ctx, id)
}

// UpdateAccount saves all but the id, name and creation time.
func (tx *Tx) UpdateAccount(ctx context.Context, a Account) error {
	return tx.execOr(ctx, ErrNotFound, `UPDATE accounts SET plan = $2, monthly_credits = $3, feed = $4, disabled = $5,
		webhook_url = $6, webhook_secret = $7 WHERE id = $1`,
		a.ID, a.Plan.Name, a.Credits, a.Feed, a.Disabled, a.WebhookURL, a.WebhookSecret)
}

// DeleteAccount removes an account with all that it owns.
func (tx *Tx) DeleteAccount(ctx context.Context, id string) error {
	// Batches go first, as LockCredits asks. The others have no foreign key,
	// since the install has rows there too. All else cascades.
	for _, table := range []string{"batches", "overrides", "override_revisions", "taxonomies"} {
		if err := tx.exec(ctx, `DELETE FROM `+table+` WHERE account_id = $1`, id); err != nil {
			return err
		}
	}
	// A charge locks its month and then needs the account. Locking also makes the month's
	// row if there is none yet, so that no first charge can come in between and deadlock.
	if _, err := tx.LockCredits(ctx, id, Month(time.Now())); err != nil {
		return err
	}
	return tx.execOr(ctx, ErrNotFound, `DELETE FROM accounts WHERE id = $1`, id)
}

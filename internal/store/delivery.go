package store

import (
	"context"
	"time"
)

// The states of a webhook delivery.
const (
	DeliveryPending   = "pending"
	DeliveryDelivered = "delivered"
	DeliveryFailed    = "failed"
)

// Delivery is one event on its way to one webhook URL.
type Delivery struct {
	ID        string // the payload's webhook_id
	AccountID string
	Event     string
	URL       string
	Secret    string // empty: the account's, as it is when sending
	Payload   string
	Status    string
	// Round is raised by each resend; Attempts counts within the round.
	Round, Attempts          int
	NextAttemptAt, CreatedAt time.Time
}

// Attempt is one line of the delivery log.
type Attempt struct {
	SentAt     time.Time
	DurationMS int64
	StatusCode int    // 0 if there was no answer
	Error      string // empty if the receiver acknowledged
}

const deliveryColumns = `id, account_id, event, url, secret, payload, status, round, attempts, next_attempt_at, created_at`

func deliveryFields(d *Delivery) []any {
	return []any{&d.ID, &d.AccountID, &d.Event, &d.URL, &d.Secret, &d.Payload, &d.Status, &d.Round, &d.Attempts,
		(*millis)(&d.NextAttemptAt), (*millis)(&d.CreatedAt)}
}

// Delivery finds one of an account's deliveries.
func (q Queries) Delivery(ctx context.Context, accountID, id string) (Delivery, error) {
	return queryOne(ctx, q, deliveryFields,
		`SELECT `+deliveryColumns+` FROM deliveries WHERE account_id = $1 AND id = $2`, accountID, id)
}

// Deliveries lists an account's deliveries, newest first.
func (q Queries) Deliveries(ctx context.Context, accountID string, page Page) ([]Delivery, error) {
	return queryAll(ctx, q, deliveryFields, `SELECT `+deliveryColumns+accountPage("deliveries"), accountID, page.After, page.Size())
}

// Attempts lists a delivery's attempts in all rounds, oldest first.
func (q Queries) Attempts(ctx context.Context, deliveryID string) ([]Attempt, error) {
	return queryAll(ctx, q, func(a *Attempt) []any { return []any{(*millis)(&a.SentAt), &a.DurationMS, &a.StatusCode, &a.Error} },
		`SELECT sent_at, duration_ms, status_code, error FROM delivery_attempts WHERE delivery_id = $1 ORDER BY round, number`, deliveryID)
}

// InsertDelivery adds a delivery.
func (tx *Tx) InsertDelivery(ctx context.Context, d Delivery) error {
	return tx.exec(ctx, `INSERT INTO deliveries (`+deliveryColumns+`) VALUES `+placeholders(1, 11),
		d.ID, d.AccountID, d.Event, d.URL, d.Secret, d.Payload, d.Status, d.Round, d.Attempts, millis(d.NextAttemptAt), millis(d.CreatedAt))
}

// RestartDelivery begins a new round, due at once.
func (tx *Tx) RestartDelivery(ctx context.Context, accountID, id string, now time.Time) (Delivery, error) {
	return queryOne(ctx, tx.Queries, deliveryFields, `UPDATE deliveries SET status = 'pending', round = round + 1, attempts = 0,
		next_attempt_at = $3 WHERE account_id = $1 AND id = $2 RETURNING `+deliveryColumns, accountID, id, millis(now))
}

// RecordAttempt logs attempt number d.Attempts and saves the state that it led
// to, unless a resend or another node has moved the delivery on meanwhile.
func (tx *Tx) RecordAttempt(ctx context.Context, d Delivery, a Attempt) error {
	err := tx.exec(ctx, `UPDATE deliveries SET status = $4, attempts = $3, next_attempt_at = $5
		WHERE id = $1 AND round = $2 AND attempts < $3`, d.ID, d.Round, d.Attempts, d.Status, millis(d.NextAttemptAt))
	if err != nil {
		return err
	}
	return tx.exec(ctx, `INSERT INTO delivery_attempts (delivery_id, round, number, sent_at, duration_ms, status_code, error)
		VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING`,
		d.ID, d.Round, d.Attempts, millis(a.SentAt), a.DurationMS, a.StatusCode, Text(a.Error))
}

// PruneDeliveries deletes the finished deliveries that were created before t.
func (db *DB) PruneDeliveries(ctx context.Context, t time.Time) error {
	return db.deleteInSteps(ctx, `DELETE FROM deliveries WHERE id IN
		(SELECT id FROM deliveries WHERE status <> 'pending' AND created_at < $1 LIMIT 1000)`, millis(t))
}

package store

import (
	"context"
	"strings"
	"time"
)

// The states of a batch. It ends as completed even if some of its rows failed.
const (
	BatchQueued    = "queued"
	BatchRunning   = "running"
	BatchCompleted = "completed"
	BatchFailed    = "failed"
)

// The states of one row of a batch.
const (
	RowPending = "pending"
	RowOK      = "ok"
	RowFailed  = "failed"
)

// Batch is a list of URLs to categorize in the background.
type Batch struct {
	ID        string
	AccountID string
	// Name is a label for people, such as the uploaded file's name. It may be empty.
	Name                      string
	Status                    string
	Total, Successful, Failed int
	// ErrorCode and ErrorMessage say why a failed batch stopped.
	ErrorCode, ErrorMessage string
	// Taxonomies names those that the rows get besides the built-in ones.
	Taxonomies                []string
	ResultsURL                string
	WebhookURL, WebhookSecret string
	IdempotencyKey            string
	// RequestHash tells a repeat of a request from another one under the same IdempotencyKey.
	RequestHash           string
	CreatedAt, FinishedAt time.Time
}

// Pending counts the rows that have no outcome yet.
func (b Batch) Pending() int { return b.Total - b.Successful - b.Failed }

// Finished reports whether the batch has reached its last state.
func (b Batch) Finished() bool { return !b.FinishedAt.IsZero() }

// BatchRow is one input of a batch with its outcome.
type BatchRow struct {
	Number int // place in the input, from 0
	Lane   int // rows of one lane are worked one after another
	Input  string
	Status string
	Result []byte // JSON; empty while pending
}

const batchColumns = `id, account_id, name, status, total, successful, failed, error_code, error_message,
	taxonomies, results_url, webhook_url, webhook_secret, idempotency_key, request_hash, created_at, finished_at`

func batchFields(b *Batch) []any {
	return []any{&b.ID, &b.AccountID, &b.Name, &b.Status, &b.Total, &b.Successful, &b.Failed, &b.ErrorCode, &b.ErrorMessage,
		(*commaList)(&b.Taxonomies), &b.ResultsURL, &b.WebhookURL, &b.WebhookSecret, &b.IdempotencyKey, &b.RequestHash,
		(*millis)(&b.CreatedAt), (*millis)(&b.FinishedAt)}
}

// Batch finds one of an account's batches.
func (q Queries) Batch(ctx context.Context, accountID, id string) (Batch, error) {
	return queryOne(ctx, q, batchFields, `SELECT `+batchColumns+` FROM batches WHERE account_id = $1 AND id = $2`, accountID, id)
}

// BatchByIdempotencyKey finds the batch that an account created under key.
func (q Queries) BatchByIdempotencyKey(ctx context.Context, accountID, key string) (Batch, error) {
	return queryOne(ctx, q, batchFields, `SELECT `+batchColumns+` FROM batches
		WHERE account_id = $1 AND idempotency_key = $2 AND idempotency_key <> ''`, accountID, key)
}

// Batches lists an account's batches, newest first.
func (q Queries) Batches(ctx context.Context, accountID string, page Page) ([]Batch, error) {
	return queryAll(ctx, q, batchFields, `SELECT `+batchColumns+accountPage("batches"), accountID, page.After, page.Size())
}

// CountOpenBatches counts an account's unfinished batches.
func (q Queries) CountOpenBatches(ctx context.Context, accountID string) (int, error) {
	return queryOne(ctx, q, column[int], `SELECT COUNT(*) FROM batches WHERE finished_at = 0 AND account_id = $1`, accountID)
}

// OpenBatchesBefore lists the unfinished batches of all accounts that were created before t.
func (q Queries) OpenBatchesBefore(ctx context.Context, t time.Time) ([]Batch, error) {
	return queryAll(ctx, q, batchFields, `SELECT `+batchColumns+` FROM batches WHERE finished_at = 0 AND created_at < $1`, millis(t))
}

// InsertBatch adds a batch with its rows, all pending.
func (tx *Tx) InsertBatch(ctx context.Context, b Batch, rows []BatchRow) error {
	err := tx.exec(ctx, `INSERT INTO batches (`+batchColumns+`) VALUES `+placeholders(1, 17),
		b.ID, b.AccountID, b.Name, b.Status, b.Total, b.Successful, b.Failed, b.ErrorCode, b.ErrorMessage,
		strings.Join(b.Taxonomies, ","), b.ResultsURL, b.WebhookURL, b.WebhookSecret, b.IdempotencyKey, b.RequestHash,
		millis(b.CreatedAt), millis(b.FinishedAt))
	if err != nil {
		return err
	}
	return tx.execValues(ctx, `INSERT INTO batch_rows (batch_id, number, lane, input, status, result) VALUES %s`,
		len(rows), func(i int) []any {
			return []any{b.ID, rows[i].Number, rows[i].Lane, []byte(rows[i].Input), RowPending, ""}
		})
}

// LockBatch reads a batch and keeps others from changing it or its rows until the transaction ends.
func (tx *Tx) LockBatch(ctx context.Context, id string) (Batch, error) {
	return queryOne(ctx, tx.Queries, batchFields, `UPDATE batches SET status = status WHERE id = $1 RETURNING `+batchColumns, id)
}

// UpdateBatch saves a locked batch's progress.
func (tx *Tx) UpdateBatch(ctx context.Context, b Batch) error {
	return tx.exec(ctx, `UPDATE batches SET status = $2, successful = $3, failed = $4, error_code = $5, error_message = $6,
		finished_at = $7 WHERE id = $1`, b.ID, b.Status, b.Successful, b.Failed, b.ErrorCode, b.ErrorMessage, millis(b.FinishedAt))
}

// StartBatch moves a queued batch to running.
func (q Queries) StartBatch(ctx context.Context, id string) error {
	return q.exec(ctx, `UPDATE batches SET status = 'running' WHERE id = $1 AND status = 'queued'`, id)
}

// PruneBatches deletes the batches that finished before t, with their rows.
func (db *DB) PruneBatches(ctx context.Context, t time.Time) error {
	return db.deleteInSteps(ctx, `DELETE FROM batches WHERE id IN
		(SELECT id FROM batches WHERE finished_at > 0 AND finished_at < $1 LIMIT 1)`, millis(t))
}

const selectRows = `SELECT number, lane, input, status, result FROM batch_rows `

func rowFields(r *BatchRow) []any { return []any{&r.Number, &r.Lane, &r.Input, &r.Status, &r.Result} }

// BatchRows reads rows in input order, from the given number on.
func (q Queries) BatchRows(ctx context.Context, batchID string, from, limit int) ([]BatchRow, error) {
	return queryAll(ctx, q, rowFields, selectRows+`WHERE batch_id = $1 AND number >= $2 ORDER BY number LIMIT $3`, batchID, from, limit)
}

// PendingRows reads the next rows of one lane.
func (q Queries) PendingRows(ctx context.Context, batchID string, lane, limit int) ([]BatchRow, error) {
	// With no statistics SQLite would walk the whole batch by its primary key to
	// spare a sort; a row comparison can only be served by the lane index.
	return queryAll(ctx, q, rowFields, selectRows+`WHERE batch_id = $1 AND lane = $2 AND (lane, number) >= ($2, 0)
		AND status = 'pending' ORDER BY lane, number LIMIT $3`, batchID, lane, limit)
}

// SettleRows saves the Status and Result of those rows that are still pending,
// and counts them. A row that was worked twice is thus counted once.
func (tx *Tx) SettleRows(ctx context.Context, batchID string, rows []BatchRow) (ok, failed int, err error) {
	stmt, err := tx.tx.PrepareContext(ctx,
		`UPDATE batch_rows SET status = $3, result = $4 WHERE batch_id = $1 AND number = $2 AND status = 'pending'`)
	if err != nil {
		return 0, 0, err
	}
	defer stmt.Close()
	settled := map[string]int{}
	for _, row := range rows {
		result, err := stmt.ExecContext(ctx, batchID, row.Number, row.Status, string(row.Result))
		if err != nil {
			return 0, 0, err
		}
		n, err := result.RowsAffected()
		if err != nil {
			return 0, 0, err
		}
		settled[row.Status] += int(n)
	}
	return settled[RowOK], settled[RowFailed], nil
}

// FailPendingRows gives every pending row the same failed result, and counts them.
func (tx *Tx) FailPendingRows(ctx context.Context, batchID string, result []byte) (int, error) {
	n, err := tx.execCount(ctx, `UPDATE batch_rows SET status = 'failed', result = $2 WHERE batch_id = $1 AND status = 'pending'`,
		batchID, string(result))
	return int(n), err
}

// Package batch categorizes lists of URLs in the background. A batch that was
// accepted finishes whatever process dies, and each row is charged at most once.
package batch

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"iter"
	"log/slog"
	"time"

	"sitelens/internal/scored"
	"sitelens/internal/store"
)

const (
	// DefaultConcurrency is how many rows a process works at once. Real sites take
	// seconds, so it is high; each row may hold a page of up to 5 MiB in memory.
	DefaultConcurrency = 256
	// Retention is how long a finished batch's results are kept.
	Retention = 30 * 24 * time.Hour
	// Deadline is how long a batch may stay unfinished before it fails and frees its credits.
	Deadline = 7 * 24 * time.Hour
)

// Result is a row's outcome. It is stored as JSON, so fields may be added but never renamed.
type Result struct {
	Categories []scored.Category `json:"categories"`
	Filtering  []scored.Category `json:"filtering_categories"`
	// Further has a list for each of the batch's Taxonomies, in their order.
	Further [][]scored.Category `json:"further,omitempty"`
	// Source says where the answer came from, such as "page" or "override".
	Source string `json:"source,omitempty"`
	// Error is set if the row failed.
	Error *Failure `json:"error"`
}

// Failure says why a row or a whole batch failed.
type Failure struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	// Reason narrows Code where the cause is known, as in "dns" or "bot_wall".
	Reason string `json:"reason,omitempty"`
}

// Row is one input with its outcome so far.
type Row struct {
	Domain string `json:"domain"` // as it was sent
	Status string `json:"status"` // store.RowPending, RowOK or RowFailed
	Result
}

// Config connects the service to the rest of the product.
type Config struct {
	// Categorize answers one row. A site that cannot be read is a Result with Error
	// set. An error is for faults of our own, and the row is then tried again.
	Categorize func(ctx context.Context, b store.Batch, input string) (Result, error)
	// CheckTaxonomies refuses those that an account cannot use, and returns the names to keep.
	CheckTaxonomies func(ctx context.Context, accountID string, names []string) ([]string, error)
	// CheckWebhook refuses a webhook URL that could not be delivered to.
	CheckWebhook func(ctx context.Context, url string) error
	// Concurrency is the most rows that this process works at once. Zero means DefaultConcurrency.
	Concurrency int
	// Logger receives faults in Categorize. Nil discards them.
	Logger *slog.Logger
}

// Service creates, works and reports batches.
type Service struct {
	db       *store.DB
	cfg      Config
	outcomes *store.Group[outcome, bool]
}

// New returns a Service. Rows are worked wherever its [Service.Queues] are.
func New(db *store.DB, cfg Config) *Service {
	cfg.Concurrency = cmp.Or(cfg.Concurrency, DefaultConcurrency)
	cfg.Logger = cmp.Or(cfg.Logger, slog.New(slog.DiscardHandler))
	return &Service{db: db, cfg: cfg, outcomes: store.NewGroup(db, settleOutcomes)}
}

// Get returns one of an account's batches, or store.ErrNotFound.
func (s *Service) Get(ctx context.Context, accountID, id string) (store.Batch, error) {
	return s.db.Batch(ctx, accountID, id)
}

// List returns an account's batches, newest first.
func (s *Service) List(ctx context.Context, accountID string, page store.Page) ([]store.Batch, error) {
	return s.db.Batches(ctx, accountID, page)
}

// Rows yields a batch's rows in input order. It reads a page at a time, so a
// slow consumer holds neither a connection nor much memory.
func (s *Service) Rows(ctx context.Context, b store.Batch) iter.Seq2[Row, error] {
	const page = 1000
	return func(yield func(Row, error) bool) {
		for from := 0; from < b.Total; from += page {
			rows, err := s.db.BatchRows(ctx, b.ID, from, page)
			if err == nil && len(rows) == 0 {
				err = errors.New("the batch was deleted while it was being read")
			}
			if err != nil {
				yield(Row{}, err)
				return
			}
			for _, stored := range rows {
				if row, err := decodeRow(stored, len(b.Taxonomies)); !yield(row, err) || err != nil {
					return
				}
			}
		}
	}
}

// decodeRow gives a row that is pending or has failed empty lists.
func decodeRow(stored store.BatchRow, further int) (row Row, err error) {
	row = Row{Domain: stored.Input, Status: stored.Status}
	if len(stored.Result) > 0 {
		err = json.Unmarshal(stored.Result, &row.Result)
	}
	if row.Categories == nil {
		row.Categories = []scored.Category{}
	}
	if row.Filtering == nil {
		row.Filtering = []scored.Category{}
	}
	for len(row.Further) < further {
		row.Further = append(row.Further, []scored.Category{})
	}
	return row, err
}

// Cancel fails an unfinished batch and returns the credits of its pending rows.
// Finished rows keep their results, and a finished batch is returned as it is.
func (s *Service) Cancel(ctx context.Context, accountID, id string) (store.Batch, error) {
	if b, err := s.db.Batch(ctx, accountID, id); err != nil || b.Finished() {
		return b, err
	}
	return s.abort(ctx, id, Failure{Code: "cancelled", Message: "the batch was cancelled"})
}

// Prune fails the batches that are past their Deadline, and deletes those past Retention.
func (s *Service) Prune(ctx context.Context, now time.Time) error {
	overdue, err := s.db.OpenBatchesBefore(ctx, now.Add(-Deadline))
	if err != nil {
		return err
	}
	for _, b := range overdue {
		if _, err := s.abort(ctx, b.ID, Failure{Code: "expired", Message: "the batch did not finish within 7 days"}); err != nil {
			return err
		}
	}
	return s.db.PruneBatches(ctx, now.Add(-Retention))
}

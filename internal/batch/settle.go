package batch

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"time"

	"sitelens/internal/account"
	"sitelens/internal/store"
	"sitelens/internal/webhook"
)

type outcome struct {
	batchID string
	row     store.BatchRow
}

// progress is what one transaction adds to a locked batch.
type progress struct {
	batch      store.Batch
	ok, failed int
}

// settleOutcomes saves rows together with their charges, counts and events, and
// tells each lane whether its batch is still open.
func settleOutcomes(ctx context.Context, tx *store.Tx, outcomes []outcome, open []bool) error {
	rows := map[string][]store.BatchRow{}
	for _, o := range outcomes {
		rows[o.batchID] = append(rows[o.batchID], o.row)
	}
	var all []progress
	for _, id := range slices.Sorted(maps.Keys(rows)) {
		b, err := tx.LockBatch(ctx, id)
		if errors.Is(err, store.ErrNotFound) || (err == nil && b.Finished()) {
			continue
		}
		if err != nil {
			return err
		}
		ok, failed, err := tx.SettleRows(ctx, id, rows[id])
		if err != nil {
			return err
		}
		all = append(all, progress{batch: b, ok: ok, failed: failed})
	}

	// Ledgers are locked after all the batches, and in order, as on every node.
	slices.SortFunc(all, func(a, b progress) int {
		return cmp.Or(cmp.Compare(a.batch.AccountID, b.batch.AccountID), a.batch.CreatedAt.Compare(b.batch.CreatedAt))
	})
	unfinished := map[string]bool{}
	for _, p := range all {
		b, err := p.save(ctx, tx)
		if err != nil {
			return err
		}
		unfinished[b.ID] = !b.Finished()
	}
	for i, o := range outcomes {
		open[i] = unfinished[o.batchID]
	}
	return nil
}

// abort fails a batch with all of its pending rows.
func (s *Service) abort(ctx context.Context, id string, why Failure) (b store.Batch, err error) {
	result, err := json.Marshal(Result{Error: &why})
	if err != nil {
		return b, err
	}
	err = s.db.Write(ctx, func(tx *store.Tx) error {
		if b, err = tx.LockBatch(ctx, id); err != nil || b.Finished() {
			return err
		}
		failed, err := tx.FailPendingRows(ctx, id, result)
		if err != nil {
			return err
		}
		b.ErrorCode, b.ErrorMessage = why.Code, why.Message
		b, err = progress{batch: b, failed: failed}.save(ctx, tx)
		return err
	})
	return b, err
}

func (p progress) save(ctx context.Context, tx *store.Tx) (store.Batch, error) {
	b := p.batch
	// Charges and refunds belong to the month that holds the reservation.
	ledger, err := account.OpenLedger(ctx, tx, b.AccountID, b.CreatedAt)
	if err != nil {
		return b, err
	}
	ledger.Settle(account.Batch, int64(p.ok), int64(p.ok))
	ledger.Release(int64(p.failed))
	if err := ledger.Save(ctx); err != nil {
		return b, err
	}

	b.Status, b.Successful, b.Failed = store.BatchRunning, b.Successful+p.ok, b.Failed+p.failed
	if b.Pending() == 0 {
		b.Status, b.FinishedAt = store.BatchCompleted, time.Now().UTC()
		if b.ErrorCode != "" {
			b.Status = store.BatchFailed
		}
		if err := announce(ctx, tx, b); err != nil {
			return b, err
		}
	}
	return b, tx.UpdateBatch(ctx, b)
}

// FailureOf says why a batch failed, or is nil.
func FailureOf(b store.Batch) *Failure {
	if b.ErrorCode == "" {
		return nil
	}
	return &Failure{Code: b.ErrorCode, Message: b.ErrorMessage}
}

func announce(ctx context.Context, tx *store.Tx, b store.Batch) error {
	if b.WebhookURL == "" {
		return nil
	}
	name := webhook.BatchCompleted
	if b.Status == store.BatchFailed {
		name = webhook.BatchFailed
	}
	seconds := max(int(b.FinishedAt.Sub(b.CreatedAt).Round(time.Second).Seconds()), 0)
	_, err := webhook.Emit(ctx, tx, webhook.Event{
		Name: name, AccountID: b.AccountID, URL: b.WebhookURL, Secret: b.WebhookSecret,
		Data: struct {
			BatchID    string   `json:"batch_id"`
			Total      int      `json:"total_domains"`
			Successful int      `json:"successful"`
			Failed     int      `json:"failed"`
			Seconds    int      `json:"processing_time_seconds"`
			ResultsURL string   `json:"results_url"`
			Error      *Failure `json:"error,omitempty"`
		}{b.ID, b.Total, b.Successful, b.Failed, seconds, b.ResultsURL, FailureOf(b)},
	})
	return err
}

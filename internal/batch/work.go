package batch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"sitelens/internal/store"
)

const (
	// turn is how long a lane keeps its worker before it lets waiting lanes in.
	// Rejoining the queue takes about 0.2 s, so much shorter turns would cost throughput.
	turn = 3 * time.Second
	// rowTimeout backs up the look-up's own, shorter limit.
	rowTimeout = 30 * time.Second
	// rowTries is how often a fault of our own is tried before the row fails.
	rowTries = 3
)

// Queues are the job queues that work the rows.
func (s *Service) Queues() []store.Queue {
	return []store.Queue{
		{Name: largeQueue, Workers: s.cfg.Concurrency, Handle: s.workLane},
		{Name: smallQueue, Workers: max(1, s.cfg.Concurrency/4), Handle: s.workLane},
	}
}

// workLane takes one turn. All progress is in the rows, so after a crash the
// lane goes on from its first pending row.
func (s *Service) workLane(ctx context.Context, ref string) error {
	var (
		accountID, id string
		lane          int
	)
	if _, err := fmt.Sscanf(ref, refFormat, &accountID, &id, &lane); err != nil {
		return err
	}
	b, err := s.db.Batch(ctx, accountID, id)
	switch {
	case errors.Is(err, store.ErrNotFound):
		return nil
	case err == nil && b.Status == store.BatchQueued && lane == 0: // it is first in the queue, so one write marks the start
		err = s.db.StartBatch(ctx, id)
	}
	if err != nil {
		return err
	}
	const page = 32
	for began := time.Now(); ; {
		rows, err := s.db.PendingRows(ctx, id, lane, page)
		if err != nil {
			return err
		}
		for _, row := range rows {
			if time.Since(began) > turn {
				return store.RunAgain(0)
			}
			if open, err := s.workRow(ctx, b, row); err != nil || !open {
				return err
			}
		}
		if len(rows) < page {
			return nil
		}
	}
}

// workRow settles one row and reports whether its batch is still open.
func (s *Service) workRow(ctx context.Context, b store.Batch, row store.BatchRow) (open bool, err error) {
	result, err := s.categorize(ctx, b, row.Input)
	for try := 1; err != nil && try < rowTries && ctx.Err() == nil; try++ {
		time.Sleep(time.Duration(try) * 500 * time.Millisecond)
		result, err = s.categorize(ctx, b, row.Input)
	}
	if ctx.Err() != nil {
		return false, ctx.Err() // a shutdown is no verdict on the site
	}
	if store.IsUnavailable(err) {
		return false, err // nor is an outage of the database, even one that has just ended
	}
	if err == nil {
		row.Result, err = json.Marshal(result)
	}
	if err != nil {
		if down := s.db.Ping(ctx); down != nil {
			return false, down
		}
		s.cfg.Logger.Error("batch row failed", "batch", b.ID, "row", row.Number, "error", err)
		result = Result{Error: &Failure{Code: "internal_error", Message: "the row could not be processed"}}
		if row.Result, err = json.Marshal(result); err != nil {
			return false, err
		}
	}
	row.Status = store.RowOK
	if result.Error != nil {
		row.Status = store.RowFailed
	}
	return s.outcomes.Do(outcome{batchID: b.ID, row: row})
}

// categorize turns a panic into an error: a page that trips a bug must fail its
// own row, not block the lane for good.
func (s *Service) categorize(ctx context.Context, b store.Batch, input string) (result Result, err error) {
	ctx, cancel := context.WithTimeout(ctx, rowTimeout)
	defer cancel()
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	return s.cfg.Categorize(ctx, b, input)
}

package batch

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"sitelens/internal/account"
	"sitelens/internal/store"
)

const (
	// MaxRows is the most inputs in one batch.
	MaxRows = 50_000
	// maxFieldLength bounds a request's name, secret and idempotency key, in bytes.
	maxFieldLength = 255
)

var (
	// ErrInvalid is wrapped by errors that name a mistake in a request.
	ErrInvalid = errors.New("invalid batch")
	// ErrKeyReused means that an idempotency key came with another request than the first time.
	ErrKeyReused = errors.New("this Idempotency-Key was already used for a different request")
)

// Request describes a new batch. Only AccountID and Inputs are required.
type Request struct {
	AccountID string
	// Inputs are domains or URLs. A malformed one fails its own row only.
	Inputs []string
	// Name is a label for people, such as the uploaded file's name.
	Name                      string
	WebhookURL, WebhookSecret string
	// Taxonomies names those to add to the built-in ones.
	Taxonomies []string
	// IdempotencyKey makes a repeat of the request return the first batch, at no cost.
	IdempotencyKey string
	// BaseURL is where callers reach this service, for the link to the results.
	BaseURL string
}

// Create reserves a credit for each input and queues the batch. A refusal costs nothing,
// and wraps ErrInvalid, ErrKeyReused, account.ErrQuota or the error of one of Config's checks.
func (s *Service) Create(ctx context.Context, req Request) (store.Batch, error) {
	err := s.check(ctx, req)
	if err == nil && len(req.Taxonomies) > 0 {
		req.Taxonomies, err = s.cfg.CheckTaxonomies(ctx, req.AccountID, req.Taxonomies)
	}
	if err != nil {
		return store.Batch{}, err
	}
	b := store.Batch{
		ID: store.NewID("batch"), AccountID: req.AccountID, Name: req.Name, Status: store.BatchQueued, Total: len(req.Inputs),
		Taxonomies: req.Taxonomies, WebhookURL: req.WebhookURL, WebhookSecret: req.WebhookSecret,
		IdempotencyKey: req.IdempotencyKey, RequestHash: req.hash(), CreatedAt: time.Now().UTC(),
	}
	b.ResultsURL = strings.TrimSuffix(req.BaseURL, "/") + "/v1/batch/" + b.ID + "/results"
	rows, lanes := assignLanes(req.Inputs)

	err = s.db.Write(ctx, func(tx *store.Tx) error {
		// The ledger's lock also puts racing repeats of one request in line.
		ledger, err := account.OpenLedger(ctx, tx, b.AccountID, b.CreatedAt)
		if err != nil {
			return err
		}
		switch first, err := tx.BatchByIdempotencyKey(ctx, b.AccountID, b.IdempotencyKey); {
		case err == nil && first.RequestHash != b.RequestHash:
			return ErrKeyReused
		case !errors.Is(err, store.ErrNotFound):
			b = first
			return err
		}
		if err := ledger.Reserve(int64(b.Total)); err != nil {
			return err
		}
		open, err := tx.CountOpenBatches(ctx, b.AccountID)
		if err != nil {
			return err
		}
		if err := tx.InsertBatch(ctx, b, rows); err != nil {
			return err
		}
		if err := tx.Enqueue(ctx, laneJobs(b, lanes, open)...); err != nil {
			return err
		}
		return ledger.Save(ctx)
	})
	if err != nil {
		return store.Batch{}, err
	}
	return b, nil
}

func (s *Service) check(ctx context.Context, req Request) error {
	switch n := len(req.Inputs); {
	case n == 0:
		return fmt.Errorf("%w: it has no domains", ErrInvalid)
	case n > MaxRows:
		return fmt.Errorf("%w: it has %d domains and the limit is %d", ErrInvalid, n, MaxRows)
	}
	for name, value := range map[string]string{"the name": req.Name, "webhook_secret": req.WebhookSecret, "Idempotency-Key": req.IdempotencyKey} {
		if len(value) > maxFieldLength || !utf8.ValidString(value) || strings.ContainsFunc(value, unicode.IsControl) {
			return fmt.Errorf("%w: %s must be one line of text, of at most %d bytes", ErrInvalid, name, maxFieldLength)
		}
	}
	if req.WebhookURL == "" {
		return nil
	}
	return s.cfg.CheckWebhook(ctx, req.WebhookURL)
}

func (req Request) hash() string {
	if req.IdempotencyKey == "" {
		return ""
	}
	digest := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q", req.WebhookURL, req.WebhookSecret, req.Taxonomies, req.Inputs))
	return hex.EncodeToString(digest[:])
}

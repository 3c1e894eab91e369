package webhook

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"sitelens/internal/store"
	"sitelens/internal/weburl"
)

// Retention is how long a finished delivery stays in the log.
const Retention = 30 * 24 * time.Hour

var (
	// ErrInvalidURL is wrapped by every refusal of a webhook URL.
	ErrInvalidURL = errors.New("webhook_url is not usable")
	// ErrNoURL means that the account has no webhook URL to test.
	ErrNoURL = errors.New("the account has no webhook URL")
)

// Network is the guarded way out.
type Network interface {
	// Guarded returns a client that reaches allowed addresses only and follows no redirect.
	Guarded() *http.Client
	// CheckURL refuses what that client would, so that a caller hears of it at once.
	CheckURL(ctx context.Context, u *url.URL) error
}

// Config connects the service to the network.
type Config struct {
	Network Network
	// Delays are the waits after each failed attempt. Nil means 30 s, 2 min,
	// 10 min and 1 h, which receivers rely on.
	Delays []time.Duration
}

// Service delivers events and keeps their log.
type Service struct {
	db  *store.DB
	cfg Config
}

// New returns a Service. Nothing is sent until its [Service.Queue] is worked.
func New(db *store.DB, cfg Config) *Service {
	if cfg.Delays == nil {
		cfg.Delays = []time.Duration{30 * time.Second, 2 * time.Minute, 10 * time.Minute, time.Hour}
	}
	return &Service{db: db, cfg: cfg}
}

// CheckURL says why events could not be sent to raw. Its errors wrap ErrInvalidURL.
func (s *Service) CheckURL(ctx context.Context, raw string) error {
	if len(raw) > weburl.MaxLength {
		return fmt.Errorf("%w: it is longer than %d bytes", ErrInvalidURL, weburl.MaxLength)
	}
	u, err := url.Parse(raw)
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Hostname() == "" || strings.ToValidUTF8(raw, "") != raw {
		return fmt.Errorf("%w: it must be a full URL that starts with https:// or http://", ErrInvalidURL)
	}
	target, err := weburl.Parse(raw)
	if err == nil {
		err = s.cfg.Network.CheckURL(ctx, target.URL)
	}
	if err != nil {
		return fmt.Errorf("%w: %w", ErrInvalidURL, err)
	}
	return nil
}

// SetURL sets where an account's quota events go. An empty URL turns them off.
func (s *Service) SetURL(ctx context.Context, accountID, raw string) (store.Account, error) {
	if raw != "" {
		if err := s.CheckURL(ctx, raw); err != nil {
			return store.Account{}, err
		}
	}
	return s.changeAccount(ctx, accountID, func(a *store.Account) { a.WebhookURL = raw })
}

// RotateSecret gives an account a new signing secret, which also signs pending retries.
func (s *Service) RotateSecret(ctx context.Context, accountID string) (store.Account, error) {
	return s.changeAccount(ctx, accountID, func(a *store.Account) { a.WebhookSecret = NewSecret() })
}

// NewSecret returns a random signing secret.
func NewSecret() string { return store.NewID("whsec") }

func (s *Service) changeAccount(ctx context.Context, id string, change func(*store.Account)) (a store.Account, err error) {
	err = s.db.Write(ctx, func(tx *store.Tx) error {
		if a, err = tx.LockAccount(ctx, id); err != nil {
			return err
		}
		change(&a)
		return tx.UpdateAccount(ctx, a)
	})
	return a, err
}

// SendTest queues a test event to the account's webhook URL.
func (s *Service) SendTest(ctx context.Context, accountID string) (d store.Delivery, err error) {
	a, err := s.db.Account(ctx, accountID)
	if err != nil {
		return d, err
	}
	if a.WebhookURL == "" {
		return d, ErrNoURL
	}
	err = s.db.Write(ctx, func(tx *store.Tx) error {
		d, err = Emit(ctx, tx, Event{Name: Test, AccountID: a.ID, URL: a.WebhookURL, Data: map[string]string{"account": a.Name}})
		return err
	})
	return d, err
}

// List returns an account's deliveries, newest first.
func (s *Service) List(ctx context.Context, accountID string, page store.Page) ([]store.Delivery, error) {
	return s.db.Deliveries(ctx, accountID, page)
}

// Get returns one of an account's deliveries with its attempts, or store.ErrNotFound.
func (s *Service) Get(ctx context.Context, accountID, id string) (store.Delivery, []store.Attempt, error) {
	d, err := s.db.Delivery(ctx, accountID, id)
	if err != nil {
		return d, nil, err
	}
	attempts, err := s.db.Attempts(ctx, id)
	return d, attempts, err
}

// Resend sends the same payload again now, with a fresh schedule of retries.
func (s *Service) Resend(ctx context.Context, accountID, id string) (d store.Delivery, err error) {
	err = s.db.Write(ctx, func(tx *store.Tx) error {
		if d, err = tx.RestartDelivery(ctx, accountID, id, time.Now()); err != nil {
			return err
		}
		return tx.Enqueue(ctx, jobFor(d))
	})
	return d, err
}

// Prune deletes the finished deliveries that are older than Retention.
func (s *Service) Prune(ctx context.Context, now time.Time) error {
	return s.db.PruneDeliveries(ctx, now.Add(-Retention))
}

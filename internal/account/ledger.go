package account

import (
	"context"
	"errors"
	"fmt"
	"time"

	"sitelens/internal/store"
	"sitelens/internal/webhook"
)

// Balance is an account's credits in one UTC month.
type Balance struct {
	Total, Used int64
	// Reserved is held by running batches, and either used or returned row by row.
	Reserved int64
	ResetsAt time.Time
}

// Remaining is what can still be spent.
func (b Balance) Remaining() int64 { return max(b.Total-b.Used-b.Reserved, 0) }

func (b Balance) check(cost int64) error {
	if cost <= b.Remaining() {
		return nil
	}
	return fmt.Errorf("%w: this call costs %d and %d of %d credits are left until %s",
		ErrQuota, cost, b.Remaining(), b.Total, store.Day(b.ResetsAt))
}

// MonthStart is the first instant of t's UTC month.
func MonthStart(t time.Time) time.Time {
	year, month, _ := t.UTC().Date()
	return time.Date(year, month, 1, 0, 0, 0, 0, time.UTC)
}

func balanceOf(c store.Credits, at time.Time) Balance {
	return Balance{Total: c.Limit, Used: c.Used, Reserved: c.Reserved, ResetsAt: MonthStart(at).AddDate(0, 1, 0)}
}

// orDeleted refuses a call that was admitted just before its account was deleted.
func orDeleted(err error) error {
	if errors.Is(err, store.ErrNotFound) {
		return ErrInvalidKey
	}
	return err
}

// Balance reads an account's credits for this month.
func (s *Service) Balance(ctx context.Context, accountID string) (Balance, error) {
	now := time.Now()
	c, err := s.db.Credits(ctx, accountID, store.Month(now))
	return balanceOf(c, now), orDeleted(err)
}

// Usage lists an account's charged calls by UTC day and endpoint, both end days included.
func (s *Service) Usage(ctx context.Context, accountID string, from, to time.Time) ([]store.Usage, error) {
	return s.db.Usage(ctx, accountID, from, to)
}

// Ledger is one account's month, locked within a transaction. Every change to
// credits goes through it, and counts once [Ledger.Save] is called.
type Ledger struct {
	tx      *store.Tx
	at      time.Time
	credits store.Credits
	balance Balance
	usage   []store.Usage
}

// OpenLedger locks the month of at, and books on the day of at. See
// [store.Tx.LockCredits] for the order in which to take locks.
func OpenLedger(ctx context.Context, tx *store.Tx, accountID string, at time.Time) (*Ledger, error) {
	credits, err := tx.LockCredits(ctx, accountID, store.Month(at))
	if err != nil {
		return nil, orDeleted(err)
	}
	return &Ledger{tx: tx, at: at, credits: credits, balance: balanceOf(credits, at)}, nil
}

// Reserve holds credits for work to come, all or none. Its error wraps ErrQuota.
func (l *Ledger) Reserve(credits int64) error {
	if err := l.balance.check(credits); err != nil {
		return err
	}
	l.balance.Reserved += credits
	return nil
}

// Release returns reserved credits.
func (l *Ledger) Release(credits int64) { l.balance.Reserved -= credits }

// Settle turns reserved credits into used ones.
func (l *Ledger) Settle(endpoint Endpoint, calls, credits int64) {
	if calls == 0 {
		return
	}
	l.balance.Reserved -= credits
	l.balance.Used += credits
	for i := range l.usage {
		if line := &l.usage[i]; line.Endpoint == string(endpoint) {
			line.Calls += calls
			line.Credits += credits
			return
		}
	}
	l.usage = append(l.usage, store.Usage{Day: store.Day(l.at), Endpoint: string(endpoint), Calls: calls, Credits: credits})
}

// Save writes the changes, and queues each quota event that they bring about.
func (l *Ledger) Save(ctx context.Context) error {
	c := l.credits
	c.Used, c.Reserved = l.balance.Used, l.balance.Reserved
	if c.Used > l.credits.Used {
		if err := l.announce(ctx, webhook.QuotaWarning, 80, &c.Warned); err != nil {
			return err
		}
		if err := l.announce(ctx, webhook.QuotaExceeded, 100, &c.Exhausted); err != nil {
			return err
		}
	}
	for _, line := range l.usage {
		if err := l.tx.AddUsage(ctx, c.AccountID, line); err != nil {
			return err
		}
	}
	if c == l.credits {
		return nil // a refusal writes nothing
	}
	return l.tx.UpdateCredits(ctx, c)
}

// announce sends event if use has reached percent of the quota and it has not
// been sent. With no URL it stays unsent, so a URL that is set later still gets it.
func (l *Ledger) announce(ctx context.Context, event string, percent int64, sent *bool) error {
	if *sent || l.balance.Used*100 < l.balance.Total*percent {
		return nil
	}
	a, err := l.tx.Account(ctx, l.credits.AccountID)
	if err != nil || a.WebhookURL == "" {
		return err
	}
	*sent = true
	_, err = webhook.Emit(ctx, l.tx, webhook.Event{Name: event, AccountID: a.ID, URL: a.WebhookURL, Data: struct {
		TotalCredits int64  `json:"total_credits"`
		UsedCredits  int64  `json:"used_credits"`
		ResetsAt     string `json:"resets_at"`
	}{l.balance.Total, l.balance.Used, l.balance.ResetsAt.Format(time.RFC3339)}})
	return err
}

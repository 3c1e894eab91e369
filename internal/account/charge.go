package account

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"sitelens/internal/store"
)

type charge struct {
	accountID string
	endpoint  Endpoint
	cost      int64
}

type receipt struct {
	balance Balance
	refusal error
}

// Spend runs work and, if it succeeds, charges for it. When Spend returns nil
// the charge is on disk. Otherwise nothing was charged and work's result must
// be withheld: the error is work's own, one that wraps ErrQuota, or the database's.
//
// Charging afterwards means that neither a failed call nor a crash needs a refund.
func (c *Caller) Spend(ctx context.Context, endpoint Endpoint, cost int, work func() error) error {
	if err := c.afford(ctx, int64(cost)); err != nil {
		return err
	}
	c.balance = nil
	if err := work(); err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err // the caller has left and will not get the result
	}
	r, err := c.service.charges.Do(charge{accountID: c.Account.ID, endpoint: endpoint, cost: int64(cost)})
	if err != nil {
		return fmt.Errorf("charge credits: %w", err)
	}
	c.remember(r.balance)
	return r.refusal
}

// afford spares the work of a call that could not be paid for.
func (c *Caller) afford(ctx context.Context, cost int64) error {
	if known := c.meter.balance.Load(); known != nil && cost <= known.Remaining() {
		return nil
	}
	fresh, err := c.service.Balance(ctx, c.Account.ID)
	if err != nil {
		return fmt.Errorf("read credits: %w", err)
	}
	c.remember(fresh)
	return fresh.check(cost)
}

// applyCharges books a group of charges, with the same few statements for an
// account however many of its calls are waiting.
func applyCharges(ctx context.Context, tx *store.Tx, charges []charge, receipts []receipt) error {
	byAccount := map[string][]int{}
	for i, c := range charges {
		byAccount[c.accountID] = append(byAccount[c.accountID], i)
	}
	now := time.Now()
	for _, id := range slices.Sorted(maps.Keys(byAccount)) {
		ledger, err := OpenLedger(ctx, tx, id, now)
		if errors.Is(err, ErrInvalidKey) {
			for _, i := range byAccount[id] {
				receipts[i] = receipt{refusal: err}
			}
			continue
		}
		if err != nil {
			return err
		}
		for _, i := range byAccount[id] {
			refusal := ledger.Reserve(charges[i].cost)
			if refusal == nil {
				ledger.Settle(charges[i].endpoint, 1, charges[i].cost)
			}
			receipts[i] = receipt{balance: ledger.balance, refusal: refusal}
		}
		if err := ledger.Save(ctx); err != nil {
			return err
		}
	}
	return nil
}

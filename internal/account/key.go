package account

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"slices"
	"time"

	"sitelens/internal/store"
)

// DefaultGrace is how long a rotated key goes on working, unless the owner says otherwise.
const DefaultGrace = 24 * time.Hour

const (
	keyPrefix   = "sl_"
	shownLength = len(keyPrefix) + 6
)

// Keys lists an account's keys, oldest first, with those that no longer work.
func (s *Service) Keys(ctx context.Context, accountID string) ([]store.Key, error) {
	return s.db.Keys(ctx, accountID)
}

// CreateKey adds a key beside the account's others. The secret cannot be read again.
func (s *Service) CreateKey(ctx context.Context, accountID, name string) (key store.Key, secret string, err error) {
	if err := checkName("key", name); err != nil {
		return key, "", err
	}
	err = s.changeKeys(ctx, accountID, name, func(tx *store.Tx, same []store.Key) error {
		if slices.ContainsFunc(same, isCurrent) {
			return named("key", name, store.ErrExists)
		}
		key, secret, err = insertKey(ctx, tx, accountID, name)
		return err
	})
	return key, secret, err
}

// RotateKey replaces the key with the given name or id by a new one of the same
// name. Both work until grace has passed, so callers can switch with no gap.
func (s *Service) RotateKey(ctx context.Context, accountID, ref string, grace time.Duration) (key store.Key, secret string, err error) {
	if grace < 0 {
		return key, "", invalid("the grace period cannot be negative")
	}
	err = s.changeKeys(ctx, accountID, ref, func(tx *store.Tx, same []store.Key) error {
		i := slices.IndexFunc(same, isCurrent)
		if i < 0 {
			return named("key", ref, store.ErrNotFound)
		}
		old := same[i]
		old.ExpiresAt = time.Now().Add(grace)
		if err := tx.EndKey(ctx, old); err != nil {
			return err
		}
		key, secret, err = insertKey(ctx, tx, accountID, old.Name)
		return err
	})
	return key, secret, err
}

// RevokeKey ends the key with the given id, or every working key with the given name.
func (s *Service) RevokeKey(ctx context.Context, accountID, ref string) error {
	return s.changeKeys(ctx, accountID, ref, func(tx *store.Tx, same []store.Key) error {
		if len(same) == 0 {
			return named("key", ref, store.ErrNotFound)
		}
		for _, key := range same {
			key.Revoked, key.ExpiresAt = true, time.Now()
			if err := tx.EndKey(ctx, key); err != nil {
				return err
			}
		}
		return nil
	})
}

// isCurrent tells a working key from one that is being rotated out.
func isCurrent(k store.Key) bool { return k.ExpiresAt.IsZero() }

// changeKeys locks the account and gives fn its working keys whose name or id is ref.
func (s *Service) changeKeys(ctx context.Context, accountID, ref string, fn func(*store.Tx, []store.Key) error) error {
	return s.change(ctx, func(tx *store.Tx) error {
		if _, err := tx.LockAccount(ctx, accountID); err != nil {
			return err
		}
		keys, err := tx.Keys(ctx, accountID)
		if err != nil {
			return err
		}
		return fn(tx, slices.DeleteFunc(keys, func(k store.Key) bool {
			return !k.Active(time.Now()) || (k.ID != ref && k.Name != ref)
		}))
	})
}

func insertKey(ctx context.Context, tx *store.Tx, accountID, name string) (store.Key, string, error) {
	var random [24]byte
	_, _ = rand.Read(random[:]) // documented never to fail
	secret := keyPrefix + hex.EncodeToString(random[:])
	key := store.Key{ID: store.NewID("key"), AccountID: accountID, Name: name, Prefix: secret[:shownLength], CreatedAt: time.Now()}
	hash := hashKey(secret)
	return key, secret, tx.InsertKey(ctx, key, hash[:])
}

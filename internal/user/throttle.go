package user

import (
	"context"
	"encoding/hex"
	"fmt"
	"math"
	"net/netip"
	"time"

	"sitelens/internal/store"
)

// The most attempts in one window. The tight limit is for one name from one
// address, so that a stranger's guesses elsewhere do not lock the user out.
const (
	attemptWindow         = 15 * time.Minute
	attemptsOfNameAndPeer = 5
	attemptsOfName        = 30
	attemptsOfPeer        = 100
)

// Throttled is the refusal of a sign-in after too many wrong passwords.
type Throttled struct{ Wait time.Duration }

func (t Throttled) Error() string {
	return fmt.Sprintf("too many attempts; try again in %.0f min", math.Ceil(t.Wait.Minutes()))
}

// nameHash keeps a password that was typed into the wrong field out of the store.
func nameHash(name string) string {
	clean, _ := cleanName(name)
	return hex.EncodeToString(store.HashToken(clean))
}

// admit counts an attempt before its password is checked, so that parallel guesses get no further than serial ones.
func (s *Service) admit(ctx context.Context, name string, peer netip.Addr) error {
	type counter struct {
		name, address string
		most          int
	}
	peer = peer.Unmap()
	address := peer.String()
	if peer.Is6() {
		address = netip.PrefixFrom(peer, 64).Masked().String() // one subscriber holds a whole /64
	}
	var counters []counter
	// A private address is most often a proxy, which all users share.
	if peer.IsGlobalUnicast() && !peer.IsPrivate() {
		counters = append(counters, counter{"", address, attemptsOfPeer})
	}
	counters = append(counters, counter{nameHash(name), address, attemptsOfNameAndPeer}, counter{nameHash(name), "", attemptsOfName})
	now := s.now()
	for _, c := range counters {
		var tried store.SignInCount
		err := s.db.Write(ctx, func(tx *store.Tx) (err error) {
			tried, err = tx.CountAttempt(ctx, c.name, c.address, now, attemptWindow)
			return err
		})
		if err != nil {
			return err
		}
		if tried.Count > c.most {
			return Throttled{tried.EndsAt.Sub(now)}
		}
	}
	return nil
}

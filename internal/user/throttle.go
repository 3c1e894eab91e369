package user

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"math"
	"net/netip"
	"strings"
	"time"

	"sitelens/internal/store"
)

// The most attempts in one window. The tight limit is for one name from one
// address, so that a stranger's guesses elsewhere do not lock the user out. A
// browser that the user has signed in with has only a tight limit, of its own.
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

// Visitor is where a password came from.
type Visitor struct {
	Address netip.Addr
	// Pass is what [Session.BrowserPass] once gave this browser, or "".
	Pass string
}

// BrowserPass returns a proof that this user has signed in, which ends with their password.
// It opens nothing, but spares its holder the waits that others' guesses cause.
func (s Session) BrowserPass() string { return pass(s.User, rand.Text()) }

func pass(u store.User, browser string) string {
	mac := hmac.New(sha256.New, []byte(u.PasswordHash))
	mac.Write([]byte(browser))
	return browser + "." + hex.EncodeToString(mac.Sum(nil))
}

// counter limits attempts. An empty name or address stands for all.
type counter struct {
	name, address string
	most          int
}

// counters lists the limits on an attempt at name. u is zero if nobody has that name.
func (v Visitor) counters(name string, u store.User) []counter {
	if browser, _, _ := strings.Cut(v.Pass, "."); hmac.Equal([]byte(v.Pass), []byte(pass(u, browser))) && u.ID != "" {
		return []counter{{nameHash(name), browser, attemptsOfNameAndPeer}}
	}
	peer := v.Address.Unmap()
	address := peer.String()
	if peer.Is6() {
		address = netip.PrefixFrom(peer, 64).Masked().String() // one subscriber holds a whole /64
	}
	var counters []counter
	// A private address is most often a proxy, which all users share.
	if peer.IsGlobalUnicast() && !peer.IsPrivate() {
		counters = append(counters, counter{"", address, attemptsOfPeer})
	}
	return append(counters, counter{nameHash(name), address, attemptsOfNameAndPeer}, counter{nameHash(name), "", attemptsOfName})
}

// nameHash keeps a password that was typed into the wrong field out of the store.
func nameHash(name string) string {
	clean, _ := cleanName(name)
	return hex.EncodeToString(store.HashToken(clean))
}

// admit counts an attempt before its password is checked, so that parallel guesses get no further than serial ones.
func (s *Service) admit(ctx context.Context, counters []counter) error {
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

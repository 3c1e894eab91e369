package user

import (
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"sitelens/internal/account"
	"sitelens/internal/store"
	"sitelens/internal/store/storetest"
	"sitelens/internal/testenv"
)

const password = "correct horse battery"

// peer returns addresses that are kept for documentation. Nothing dials them.
func peer(n int) Visitor { return Visitor{Address: netip.AddrFrom4([4]byte{192, 0, 2, byte(n)})} }

func newService(t *testing.T, db *store.DB) *Service {
	accounts, err := account.New(t.Context(), db, account.Config{})
	testenv.Check(t, err)
	return New(db, accounts)
}

func (s *Service) skip(d time.Duration) { s.now = func() time.Time { return time.Now().Add(d) } }

func join(t *testing.T, s *Service, name string) Session {
	t.Helper()
	link, err := s.Invite(t.Context(), storetest.Account(t, s.db, name).ID, false)
	testenv.Check(t, err)
	token, err := s.Accept(t.Context(), link, name, password)
	testenv.Check(t, err)
	session, err := s.Resume(t.Context(), token)
	testenv.Check(t, err)
	return session
}

func expect(t *testing.T, want error) func(any, error) {
	return func(_ any, err error) {
		t.Helper()
		if !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

func TestOneOfSeveralSetupLinksWorksOnce(t *testing.T) {
	storetest.EachConfig(t, func(t *testing.T, cfg store.Config) {
		nodes := []*Service{newService(t, storetest.Open(t, cfg)), newService(t, storetest.Open(t, cfg))}
		storetest.Account(t, nodes[0].db, "a customer")
		var links []string
		for _, node := range nodes {
			link, err := node.Setup(t.Context())
			testenv.Check(t, err)
			links = append(links, link, link)
		}
		var racers sync.WaitGroup
		for i, link := range links {
			racers.Go(func() {
				if _, err := nodes[i%2].Accept(t.Context(), link, fmt.Sprint("user", i), password); err != nil && !errors.Is(err, ErrBadLink) {
					t.Error(err)
				}
			})
		}
		racers.Wait()
		users, err := nodes[0].List(t.Context())
		if err != nil || len(users) != 1 || !users[0].Operator {
			t.Fatalf("users: %+v, %v", users, err)
		}
		if owner, _ := nodes[0].db.Account(t.Context(), users[0].AccountID); owner.Name != account.FirstName {
			t.Errorf("the operator joined %q", owner.Name)
		}
		if link, err := nodes[1].Setup(t.Context()); link != "" || err != nil {
			t.Errorf("a later start offers %q, %v", link, err)
		}
	})
}

func TestInvitationOutlivesMistakesButNotItsTime(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		s, ctx := newService(t, db), t.Context()
		first := join(t, s, "first")
		link, err := s.Invite(ctx, first.Account.ID, false)
		testenv.Check(t, err)
		for _, bad := range [][2]string{{" FIRST ", password}, {"", password}, {"a\x00b", password}, {"second", "short"}, {"second", strings.Repeat("x", 257)}} {
			if _, err := s.Accept(ctx, link, bad[0], bad[1]); !errors.As(err, new(Mistake)) || errors.Is(err, ErrBadLink) {
				t.Errorf("%q: %v", bad, err)
			}
		}
		s.skip(InvitationLife)
		expect(t, ErrBadLink)(s.Accept(ctx, link, "second", password))
		s.skip(0)
		expect(t, nil)(s.Accept(ctx, link, "second", "caf\u00e9 au lait chaud"))
		expect(t, ErrBadLink)(s.Accept(ctx, link, "third", password))
		expect(t, nil)(s.SignIn(ctx, "Second", "cafe\u0301 au lait chaud", peer(1)))
	})
}

func TestWhatEndsASession(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		for name, end := range map[string]func(*Service, Session) error{
			"signing out": func(s *Service, in Session) error { return s.SignOut(t.Context(), in.Token) },
			"removal":     func(s *Service, in Session) error { return s.Remove(t.Context(), in.User.ID) },
			"age":         func(s *Service, _ Session) error { s.skip(SessionLife); return nil },
			"pruning":     func(s *Service, _ Session) error { return s.Prune(t.Context(), time.Now().Add(SessionLife)) },
			"a disabled account": func(s *Service, in Session) error {
				_, err := s.accounts.Update(t.Context(), in.Account.ID, account.Settings{Disabled: new(true)})
				expect(t, ErrDisabled)(s.SignIn(t.Context(), in.User.Name, password, peer(1)))
				return err
			},
			"a new password": func(s *Service, in Session) error {
				_, err := s.ChangePassword(t.Context(), in.User.Name, password, password+"!", peer(1))
				expect(t, ErrWrongPassword)(s.SignIn(t.Context(), in.User.Name, password, peer(1)))
				return err
			},
			"a reset": func(s *Service, in Session) error {
				spare, _ := s.Reset(t.Context(), in.User.ID)
				link, _ := s.Reset(t.Context(), in.User.ID)
				_, err := s.Accept(t.Context(), link, "", password+"!")
				expect(t, ErrBadLink)(s.Accept(t.Context(), link, "", password))
				expect(t, ErrBadLink)(s.Accept(t.Context(), spare, "", password))
				return err
			},
		} {
			s := newService(t, db)
			session := join(t, s, name)
			testenv.Check(t, end(s, session))
			if _, err := s.Resume(t.Context(), session.Token); !errors.Is(err, ErrSignedOut) {
				t.Errorf("after %s: %v", name, err)
			}
		}
	})
}

func TestGuessesAreThrottledAcrossNodes(t *testing.T) {
	storetest.EachConfig(t, func(t *testing.T, cfg store.Config) {
		nodes, ctx := []*Service{newService(t, storetest.Open(t, cfg)), newService(t, storetest.Open(t, cfg))}, t.Context()
		s := nodes[0]
		join(t, s, "known")
		for _, name := range []string{"known", "unknown"} {
			var checked atomic.Int32
			var guesses sync.WaitGroup
			for i := range 12 {
				guesses.Go(func() {
					if _, err := nodes[i%2].SignIn(ctx, name, "a wrong guess", peer(1)); errors.Is(err, ErrWrongPassword) {
						checked.Add(1)
					} else if !errors.As(err, new(Throttled)) {
						t.Error(err)
					}
				})
			}
			guesses.Wait()
			if checked.Load() != attemptsOfNameAndPeer {
				t.Errorf("%d guesses for %s were checked", checked.Load(), name)
			}
		}
		if _, err := s.SignIn(ctx, "known", password, peer(1)); !errors.As(err, new(Throttled)) {
			t.Errorf("the right password, too late: %v", err)
		}
		expect(t, nil)(s.SignIn(ctx, "known", password, peer(2)))
		s.skip(attemptWindow)
		expect(t, ErrWrongPassword)(s.SignIn(ctx, "unknown", password, peer(1)))
	})
}

func TestSpreadOutGuessesAreThrottled(t *testing.T) {
	s := newService(t, storetest.SQLite(t))
	admitted := func(try func(i int) (string, netip.Addr)) (n int) {
		for i := range attemptsOfPeer + 10 {
			if name, from := try(i); s.admit(t.Context(), Visitor{Address: from}.counters(name, store.User{})) == nil {
				n++
			}
		}
		return n
	}
	if n := admitted(func(i int) (string, netip.Addr) { return "one name", peer(i).Address }); n != attemptsOfName {
		t.Errorf("one name from many addresses: %d", n)
	}
	if n := admitted(func(i int) (string, netip.Addr) {
		return fmt.Sprint(i), netip.MustParseAddr(fmt.Sprint("2001:db8::", i))
	}); n != attemptsOfPeer {
		t.Errorf("many names from one network: %d", n)
	}
	if n := admitted(func(i int) (string, netip.Addr) { return fmt.Sprint(i), netip.IPv6Loopback() }); n <= attemptsOfPeer {
		t.Errorf("many users behind a proxy: %d", n)
	}
}

func TestKnownBrowserHasALimitOfItsOwn(t *testing.T) {
	s, ctx := newService(t, storetest.SQLite(t)), t.Context()
	known, stranger := join(t, s, "known"), join(t, s, "stranger")
	for i := range attemptsOfName {
		testenv.Check(t, s.admit(ctx, peer(i).counters("known", known.User)))
	}
	for _, pass := range []string{"", "made.up", stranger.BrowserPass(), Session{}.BrowserPass()} {
		if _, err := s.SignIn(ctx, "known", password, Visitor{Pass: pass}); !errors.As(err, new(Throttled)) {
			t.Errorf("with the pass %q: %v", pass, err)
		}
	}
	browser := Visitor{Pass: known.BrowserPass()}
	expect(t, nil)(s.SignIn(ctx, "known", password, browser))
	for range attemptsOfNameAndPeer {
		expect(t, ErrWrongPassword)(s.SignIn(ctx, "known", "a wrong guess", browser))
	}
	if _, err := s.SignIn(ctx, "known", password, browser); !errors.As(err, new(Throttled)) {
		t.Errorf("after its own guesses: %v", err)
	}
}

func TestStoredHashIsSaltedArgon2id(t *testing.T) {
	s := newService(t, storetest.SQLite(t))
	a, b := join(t, s, "a").User.PasswordHash, join(t, s, "b").User.PasswordHash
	if a == b || !strings.HasPrefix(a, "$argon2id$v=19$m=19456,t=2,p=1$") {
		t.Errorf("hashes: %s and %s", a, b)
	}
	cheaper, err := s.hash(t.Context(), password, []byte("some salt"), 64, 1)
	testenv.Check(t, err)
	if ok, err := s.matches(t.Context(), password, cheaper); !ok {
		t.Errorf("a hash of another cost does not verify: %v", err)
	}
}

package account

import (
	"bytes"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"sitelens/internal/store"
	"sitelens/internal/store/storetest"
	"sitelens/internal/testenv"
)

func newService(tb testing.TB, db *store.DB) *Service {
	tb.Helper()
	s, err := New(tb.Context(), db, Config{})
	testenv.Check(tb, err)
	return s
}

func create(tb testing.TB, s *Service, name string, set Settings) (store.Account, string) {
	tb.Helper()
	a, key, err := s.Create(tb.Context(), name, set)
	testenv.Check(tb, err)
	return a, key
}

func signIn(tb testing.TB, s *Service, key string) *Caller {
	tb.Helper()
	c, err := s.Authenticate(tb.Context(), key)
	testenv.Check(tb, err)
	return c
}

func works(t *testing.T, s *Service, key string) bool {
	t.Helper()
	_, err := s.Authenticate(t.Context(), key)
	if err != nil && !errors.Is(err, ErrInvalidKey) {
		t.Fatal(err)
	}
	return err == nil
}

func TestKeysRotateWithNoGapAndRevokeOnEveryNode(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		ctx, here, there := t.Context(), newService(t, db), newService(t, db)
		a, first := create(t, here, "acme", Settings{})
		other, _ := create(t, here, "other", Settings{})
		staging, stagingKey, err := here.CreateKey(ctx, a.ID, "staging")
		testenv.Check(t, err)
		if _, _, err := here.CreateKey(ctx, a.ID, "staging"); !errors.Is(err, store.ErrExists) {
			t.Errorf("a second key of one name: %v", err)
		}
		if err := here.RevokeKey(ctx, other.ID, staging.ID); !errors.Is(err, store.ErrNotFound) {
			t.Errorf("revoking another account's key: %v", err)
		}

		_, second, err := here.RotateKey(ctx, a.ID, FirstName, time.Hour)
		testenv.Check(t, err)
		if !works(t, there, first) || !works(t, there, second) || works(t, there, second+"0") {
			t.Error("during the grace period exactly the old and new keys should work")
		}
		_, third, err := here.RotateKey(ctx, a.ID, FirstName, 0)
		testenv.Check(t, err)
		if works(t, here, second) || !works(t, here, third) {
			t.Error("with no grace period only the new key should work")
		}

		testenv.Check(t, here.RevokeKey(ctx, a.ID, FirstName))
		if works(t, here, first) || works(t, here, third) || !works(t, here, stagingKey) {
			t.Error("revoking a name should end its keys at once, and no others")
		}
		time.Sleep(keyCacheAge)
		if works(t, there, first) {
			t.Error("the other node still takes the revoked key")
		}

		_, err = here.Update(ctx, a.ID, Settings{Disabled: new(true)})
		if err != nil || works(t, here, stagingKey) {
			t.Errorf("a disabled account's key works, %v", err)
		}
	})
}

func TestKeysAreNotStored(t *testing.T) {
	dir := t.TempDir()
	s, err := New(t.Context(), storetest.Open(t, store.Config{Dir: dir}), Config{OperatorKey: "the-fixed-key"})
	testenv.Check(t, err)
	_, key := create(t, s, "findable", Settings{})
	files, _ := filepath.Glob(filepath.Join(dir, "*"))
	var all []byte
	for _, file := range files {
		data, _ := os.ReadFile(file)
		all = append(all, data...)
	}
	if !bytes.Contains(all, []byte("findable")) || bytes.Contains(all, []byte(key)) || bytes.Contains(all, []byte("the-fixed-key")) {
		t.Error("the files should hold the account's name and neither key")
	}
}

func TestOperatorKeyAndFirstStart(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		ctx := t.Context()
		fixed, err := New(ctx, db, Config{OperatorKey: "fixed"})
		testenv.Check(t, err)
		operator := signIn(t, fixed, "fixed")
		for range 2000 {
			testenv.Check(t, errors.Join(operator.Admit(Feed), operator.Admit(Batch)))
		}
		if key, err := fixed.Bootstrap(ctx); key != "" || err != nil {
			t.Errorf("with an operator key: %q, %v", key, err)
		}

		plain := newService(t, db)
		key, err := plain.Bootstrap(ctx)
		if err != nil || !works(t, plain, key) || works(t, plain, "fixed") {
			t.Errorf("without it: %q, %v", key, err)
		}
		if again, err := plain.Bootstrap(ctx); again != "" || err != nil {
			t.Errorf("second start: %q, %v", again, err)
		}
	})
}

func TestAdmitFollowsThePlan(t *testing.T) {
	ctx, s := t.Context(), newService(t, storetest.SQLite(t))
	a, key := create(t, s, "acme", Settings{Plan: new("free")})
	for endpoint, want := range map[Endpoint]error{Categorize: nil, Manage: nil, Batch: ErrNotInPlan, Enrich: ErrNotInPlan, Feed: ErrNoSubscription} {
		if err := signIn(t, s, key).Admit(endpoint); !errors.Is(err, want) {
			t.Errorf("%s: %v, want %v", endpoint, err, want)
		}
	}

	testenv.Check(t, s.PutPlan(ctx, store.Plan{Name: "slow", MonthlyCredits: 7, RateLimit: 1}))
	_, err := s.Update(ctx, a.ID, Settings{Plan: new("slow"), Feed: new(true)})
	testenv.Check(t, err)
	c := signIn(t, s, key)
	testenv.Check(t, c.Admit(Feed))
	if err := c.Admit(Feed); !errors.Is(err, ErrRateLimited) {
		t.Errorf("second request: %v", err)
	}
	header := http.Header{}
	c.SetHeaders(ctx, header)
	for name, want := range map[string]string{"X-RateLimit-Limit": "1", "X-RateLimit-Remaining": "0", "Retry-After": "1", "X-Monthly-Remaining": "7"} {
		if got := header[name]; len(got) != 1 || got[0] != want {
			t.Errorf("%s = %v, want %s", name, got, want)
		}
	}
}

func TestRateLimitRefills(t *testing.T) {
	var m meter
	start, admitted := time.Unix(1000, 0), 0
	for ms := range 3001 {
		if !m.take(10, start.Add(time.Duration(ms)*time.Millisecond)).refused {
			admitted++
		}
	}
	if admitted < 39 || admitted > 40 {
		t.Errorf("%d requests in 3 s, want a burst of 10 and 10 a second", admitted)
	}
}

func TestBadSettingsAreRefused(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		ctx, s := t.Context(), newService(t, db)
		create(t, s, "acme", Settings{Plan: new("free")})
		creating := func(name string, set Settings) error {
			_, _, err := s.Create(ctx, name, set)
			return err
		}
		for name, err := range map[string]error{
			"no name":          creating("", Settings{}),
			"two lines":        creating("a\nb", Settings{}),
			"reserved name":    creating(OperatorID, Settings{}),
			"unknown plan":     creating("b", Settings{Plan: new("gold")}),
			"negative credits": creating("b", Settings{Credits: new(int64(-5))}),
			"unknown endpoint": s.PutPlan(ctx, store.Plan{Name: "p", Endpoints: []string{"bach"}}),
			"plan in use":      s.DeletePlan(ctx, "free"),
			"default plan":     s.DeletePlan(ctx, DefaultPlan),
		} {
			if !errors.Is(err, ErrInvalid) {
				t.Errorf("%s: %v", name, err)
			}
		}
		if err := creating("acme", Settings{}); !errors.Is(err, store.ErrExists) {
			t.Errorf("name taken: %v", err)
		}
		testenv.Check(t, s.DeletePlan(ctx, "starter"))
	})
}

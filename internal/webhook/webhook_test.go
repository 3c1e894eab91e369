package webhook

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"sitelens/internal/egress"
	"sitelens/internal/store"
	"sitelens/internal/store/storetest"
	"sitelens/internal/testenv"
)

func TestEnvelopeAndSignature(t *testing.T) {
	d := store.Delivery{ID: "wh_1", Event: Test, CreatedAt: time.Date(2026, 3, 4, 5, 6, 7, 8, time.UTC)}
	got, err := envelope(d, map[string]string{"text": "Tea & <cake> é\u2028 \\u2028"})
	want := `{"event":"webhook.test","timestamp":"2026-03-04T05:06:07Z","webhook_id":"wh_1","data":{"text":"Tea & <cake> é` + "\u2028" + ` \\u2028"}}`
	if got != want || err != nil {
		t.Errorf("envelope = %s, %v", got, err)
	}
	// printf '1700000000.{}' | openssl dgst -sha256 -hmac secret
	if got := sign("secret", "1700000000", "{}"); got != "sha256=b8569b78799ff9e3cbff0fc2d63a33a2b57f3282abd07c37ae5e8e7d79a5f163" {
		t.Errorf("signature = %s", got)
	}
}

// receiver answers each request with the next of its statuses, and then with 200.
type receiver struct {
	*httptest.Server
	mu     sync.Mutex
	bodies []string
	times  []time.Time
}

func newReceiver(t *testing.T, secret string, statuses ...int) *receiver {
	t.Helper()
	r := &receiver{}
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		body, _ := io.ReadAll(req.Body)
		if req.URL.Path != "/" || req.Header.Get("X-Webhook-Signature") != sign(secret, req.Header.Get("X-Webhook-Timestamp"), string(body)) {
			t.Errorf("%s %s with %v", req.Method, req.URL, req.Header)
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		if len(r.bodies) < len(statuses) {
			w.Header().Set("Location", "/moved")
			w.WriteHeader(statuses[len(r.bodies)])
		}
		r.bodies, r.times = append(r.bodies, string(body)), append(r.times, time.Now())
	}))
	t.Cleanup(r.Close)
	return r
}

func (r *receiver) seen() ([]string, []time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.bodies), slices.Clone(r.times)
}

func newService(t *testing.T, db *store.DB, delays []time.Duration, allow ...string) *Service {
	t.Helper()
	network, err := egress.New(egress.Config{Offline: true, AllowNetworks: allow})
	testenv.Check(t, err)
	return New(db, Config{Network: network, Delays: delays})
}

func sendTest(t *testing.T, s *Service, owner store.Account, url string) store.Delivery {
	t.Helper()
	_, err := s.SetURL(t.Context(), owner.ID, url)
	testenv.Check(t, err)
	d, err := s.SendTest(t.Context(), owner.ID)
	testenv.Check(t, err)
	return d
}

func awaitAttempts(t *testing.T, s *Service, d store.Delivery, n int) (store.Delivery, []store.Attempt) {
	t.Helper()
	testenv.Eventually(t, "the attempts are logged", func() bool {
		_, log, err := s.Get(t.Context(), d.AccountID, d.ID)
		return err == nil && len(log) >= n
	})
	d, log, err := s.Get(t.Context(), d.AccountID, d.ID)
	testenv.Check(t, err)
	return d, log
}

func TestFiveAttemptsAcrossRestartsThenResend(t *testing.T) {
	storetest.EachConfig(t, func(t *testing.T, cfg store.Config) {
		delays := []time.Duration{200 * time.Millisecond, 400 * time.Millisecond, 600 * time.Millisecond, 800 * time.Millisecond}
		s := newService(t, storetest.Open(t, cfg), delays, "127.0.0.0/8")
		owner := storetest.Account(t, s.db, "acme")
		r := newReceiver(t, owner.WebhookSecret, 500, 302, 307, 401, 503)
		d := sendTest(t, s, owner, r.URL)

		var log []store.Attempt
		for attempts := 1; attempts <= 5; attempts++ {
			s = newService(t, storetest.Open(t, cfg), delays, "127.0.0.0/8")
			stop := storetest.Work(t, s.db, s.Queue())
			d, log = awaitAttempts(t, s, d, attempts)
			stop()
		}
		bodies, times := r.seen()
		if d.Status != store.DeliveryFailed || len(bodies) != 5 || !strings.Contains(log[1].Error, "redirects are not followed") {
			t.Fatalf("%s after %d requests: %+v", d.Status, len(bodies), log)
		}
		for i, delay := range delays {
			if gap := times[i+1].Sub(times[i]); gap < delay-time.Millisecond || bodies[i+1] != d.Payload {
				t.Errorf("attempt %d came after %v with %s", i+2, gap, bodies[i+1])
			}
		}

		if _, err := s.Resend(t.Context(), storetest.Account(t, s.db, "other").ID, d.ID); !errors.Is(err, store.ErrNotFound) {
			t.Errorf("another account's resend: %v", err)
		}
		_, err := s.Resend(t.Context(), owner.ID, d.ID)
		testenv.Check(t, err)
		storetest.Work(t, s.db, s.Queue())
		if d, log = awaitAttempts(t, s, d, 6); d.Status != store.DeliveryDelivered || log[5].StatusCode != 200 {
			t.Errorf("after a resend: %s, %+v", d.Status, log)
		}

		testenv.Check(t, s.Prune(t.Context(), time.Now().Add(Retention+time.Hour)))
		if left, err := s.List(t.Context(), owner.ID, store.Page{}); len(left) != 0 || err != nil {
			t.Errorf("after pruning: %v, %v", left, err)
		}
	})
}

func TestDefaultSchedule(t *testing.T) {
	s := newService(t, storetest.SQLite(t), nil, "127.0.0.0/8")
	owner := storetest.Account(t, s.db, "acme")
	d := sendTest(t, s, owner, newReceiver(t, owner.WebhookSecret, 500, 500, 500, 500).URL)
	for _, want := range []time.Duration{30 * time.Second, 2 * time.Minute, 10 * time.Minute, time.Hour} {
		for range 2 { // the second call is early, and must not send
			if err := s.deliver(t.Context(), jobFor(d).Ref); err == nil {
				t.Fatal("the job ended")
			}
		}
		var log []store.Attempt
		d, log = awaitAttempts(t, s, d, 1)
		if wait := d.NextAttemptAt.Sub(log[len(log)-1].SentAt); wait < want || wait > want+sendTimeout {
			t.Errorf("after attempt %d: wait %v, want %v", d.Attempts, wait, want)
		}
		// Let the time pass.
		testenv.Check(t, s.db.Write(t.Context(), func(tx *store.Tx) error {
			d.ID, d.NextAttemptAt = store.NewID("wh"), time.Now()
			return tx.InsertDelivery(t.Context(), d)
		}))
	}
}

func TestGuardHoldsWhenSettingAndWhenSending(t *testing.T) {
	db := storetest.SQLite(t)
	owner := storetest.Account(t, db, "acme")
	r := newReceiver(t, owner.WebhookSecret)
	guarded := newService(t, db, nil)
	for _, url := range []string{r.URL, "http://localhost/", "ftp://127.0.0.1/", "127.0.0.1/hook", "https://", "http://a b/"} {
		if _, err := guarded.SetURL(t.Context(), owner.ID, url); !errors.Is(err, ErrInvalidURL) {
			t.Errorf("%s: %v", url, err)
		}
	}

	d := sendTest(t, newService(t, db, nil, "127.0.0.0/8"), owner, r.URL)
	storetest.Work(t, db, guarded.Queue())
	_, log := awaitAttempts(t, guarded, d, 1)
	if bodies, _ := r.seen(); len(bodies) != 0 || !strings.Contains(log[0].Error, egress.ErrRefused.Error()) {
		t.Errorf("%d requests, log %+v", len(bodies), log)
	}
}

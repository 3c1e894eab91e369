package e2e

import (
	"io"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"sitelens/internal/testenv"
)

// webhookLog is a receiver that acknowledges everything.
type webhookLog struct {
	t      testing.TB
	url    string
	mu     sync.Mutex
	bodies []string
}

func (in *install) receiveWebhooks() *webhookLog {
	log := &webhookLog{t: in.t, url: "http://hooks.example/in"}
	in.web.Handle(log.url, func(_ http.ResponseWriter, r *http.Request) {
		if body, err := io.ReadAll(r.Body); err == nil {
			log.mu.Lock()
			defer log.mu.Unlock()
			log.bodies = append(log.bodies, string(body))
		}
	})
	return log
}

func (l *webhookLog) count() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.bodies)
}

// await returns the event with this name, about this batch if batchID is set.
// A repeat is allowed, since a crash may cause one, but must be the very same.
func (l *webhookLog) await(name, batchID string) reply {
	l.t.Helper()
	var found []string
	testenv.Eventually(l.t, name+" "+batchID, func() bool {
		l.mu.Lock()
		defer l.mu.Unlock()
		found = slices.DeleteFunc(slices.Clone(l.bodies), func(body string) bool {
			return !strings.Contains(body, `"event":"`+name+`"`) || !strings.Contains(body, batchID)
		})
		return len(found) > 0
	})
	if len(slices.Compact(found)) > 1 {
		l.t.Errorf("different events: %v", found)
	}
	return reply{t: l.t, body: found[0]}
}

// startNodeReceiver runs the example receiver, which prints only events whose signature holds.
func startNodeReceiver(t *testing.T, secret string) (*process, *url.URL) {
	t.Helper()
	cmd := exec.Command(testenv.Program(t, "node"), filepath.Join(testenv.Root(t), "examples", "webhook-receiver.mjs"))
	p := &process{t: t, cmd: cmd, exited: make(chan struct{})}
	cmd.Env, cmd.Stdout, cmd.Stderr = append(cmd.Environ(), "PORT=0", "WEBHOOK_SECRET="+secret), p, p
	testenv.Check(t, cmd.Start())
	go func() {
		_ = cmd.Wait()
		close(p.exited)
	}()
	t.Cleanup(p.kill)
	return p, &url.URL{Scheme: "http", Host: p.await(`http://(127\.0\.0\.1:\d+)/`)}
}

func TestNodeReceiverVerifiesEveryEvent(t *testing.T) {
	t.Parallel()
	const name = "Tea & <cake> é"
	in := newInstall(t)
	n := in.serve().as(in.unlimitedAccount(name, 2))
	receiver, address := startNodeReceiver(t, n.get("/v1/webhook").at("webhook_secret"))
	verified := func(event string) reply {
		return reply{t: t, body: receiver.await(`\{"event":"` + event + `".*\n`)}
	}
	// The stand-in web passes the account's webhooks on to the receiver.
	in.web.Handle("http://hooks.example", httputil.NewSingleHostReverseProxy(address).ServeHTTP)
	const hook = "http://hooks.example/"
	in.web.Handle("http://slow.example", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	in.hostSites(2, 0)

	n.call("POST", "/v1/webhook/test", "").expect(400, "error", "invalid_request")
	n.call("PUT", "/v1/webhook", `{"webhook_url":"`+hook+`"}`).expect(200, "webhook_url", hook)
	n.call("POST", "/v1/webhook/test", "").expect(202)
	verified("webhook.test").has("data.account", name).hasOnly("data", "event", "timestamp", "webhook_id")

	id := n.createBatch([]string{"http://slow.example"}, "webhook_url", hook, "webhook_secret", "not the receiver's").at("batch_id")
	n.call("DELETE", "/v1/batch/"+id, "").expect(200, "status", "failed")
	rejected := "/v1/webhook/deliveries/" + n.get("/v1/webhook/deliveries?limit=1").at("next")
	testenv.Eventually(t, "the wrong secret's rejection", func() bool { return n.get(rejected).at("attempts.0.status_code") == "401" })
	n.get(rejected).expect(200, "status", "pending", "next_attempt_at", "20*")

	id = n.createBatch([]string{"http://slow.example"}, "webhook_url", hook).at("batch_id")
	n.call("DELETE", "/v1/batch/"+id, "")
	verified("batch.failed").has("data.batch_id", id, "data.failed", 1, "data.error.code", "cancelled")

	id = n.createBatch(numberedSites(2), "webhook_url", hook).at("batch_id")
	data := reply{t: t, body: verified("batch.completed").at("data")}
	data.has("batch_id", id, "successful", 2, "results_url", n.url+"/v1/batch/"+id+"/results").
		hasOnly("batch_id", "failed", "processing_time_seconds", "results_url", "successful", "total_domains")
	verified("quota.warning").has("data.total_credits", 2)
	exceeded := verified("quota.exceeded").has("data.used_credits", 2).at("webhook_id")

	n.call("POST", "/v1/webhook/deliveries/"+exceeded+"/resend", "").expect(202)
	receiver.await(`(?s)` + exceeded + `.*` + exceeded)
}

func TestWebhookRetryOutlivesAKill(t *testing.T) {
	t.Parallel()
	in := newInstall(t)
	n := in.serve()
	in.run("accounts", "webhook", "operator", "http://hooks.example/in") // nothing listens yet
	id := n.call("POST", "/v1/webhook/test", "").expect(202).at("webhook_id")
	attempt := func(field string) string { return n.get("/v1/webhook/deliveries/" + id).at("attempts." + field) }
	testenv.Eventually(t, "the first attempt", func() bool { return attempt("0.status_code") == "502" })
	n.kill()

	events := in.receiveWebhooks()
	n = in.serve()
	events.await("webhook.test", "").has("webhook_id", id)
	testenv.Eventually(t, "the second attempt", func() bool { return attempt("1.status_code") == "200" })
	first, _ := time.Parse(time.RFC3339, attempt("0.sent_at"))
	second, _ := time.Parse(time.RFC3339, attempt("1.sent_at"))
	if gap := second.Sub(first); gap < 30*time.Second {
		t.Errorf("the retry came after %v", gap)
	} else {
		t.Logf("the retry came after %v", gap)
	}
}

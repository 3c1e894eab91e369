package e2e

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
	"time"

	"sitelens/internal/testenv"
)

const crashSites = 40

// batchAudit sends batches to nodes that may die, and then checks that nothing was lost or repeated.
type batchAudit struct {
	t      *testing.T
	key    string
	events *webhookLog
	sent   [][]string
	// accepted holds the id of each request that got its 202.
	accepted map[int]string
}

func newBatchAudit(t *testing.T, in *install) *batchAudit {
	t.Helper()
	in.hostSites(crashSites, 60*time.Millisecond)
	return &batchAudit{t: t, key: in.unlimitedAccount("acme", 1_000_000), events: in.receiveWebhooks(), accepted: map[int]string{}}
}

// send offers a new batch, whose last row fails, and reports whether it was accepted.
func (a *batchAudit) send(n *node) (accepted bool) {
	domains := numberedSites(crashSites)
	for i := range domains {
		domains[i] += fmt.Sprint("/", len(a.sent))
	}
	a.sent = append(a.sent, append(domains, "http://down.example/"))
	request, _ := http.NewRequest(http.MethodPost, n.url+"/v1/batch/categorize", strings.NewReader(a.body(len(a.sent)-1)))
	request.Header.Set("Authorization", "Bearer "+a.key)
	request.Header.Set("Idempotency-Key", fmt.Sprint(len(a.sent)-1))
	response, err := n.client.Do(request)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	var created struct {
		ID string `json:"batch_id"`
	}
	if json.NewDecoder(response.Body).Decode(&created) != nil || response.StatusCode != http.StatusAccepted {
		return false
	}
	a.accepted[len(a.sent)-1] = created.ID
	return true
}

func (a *batchAudit) body(i int) string { return batchBody(a.sent[i], "webhook_url", a.events.url) }

// check repeats every request, as a client that missed a reply would, and audits
// the outcome. otherCredits were spent outside the batches.
func (a *batchAudit) check(n *node, otherCredits int) {
	a.t.Helper()
	n = n.as(a.key)
	ids := make([]string, len(a.sent))
	for i := range a.sent {
		ids[i] = n.call("POST", "/v1/batch/categorize", a.body(i), "Idempotency-Key", fmt.Sprint(i)).expect(202).at("batch_id")
		if first, ok := a.accepted[i]; ok && first != ids[i] {
			a.t.Errorf("the accepted batch %s was lost", first)
		}
	}
	for i, domains := range a.sent {
		var got struct {
			Results []struct{ Domain, Status string }
		}
		results := n.awaitBatch(ids[i]).expect(200, "status", "completed", "successful", crashSites, "failed", 1)
		testenv.Check(a.t, json.Unmarshal([]byte(results.body), &got))
		if len(got.Results) != len(domains) {
			a.t.Fatalf("batch %d has %d rows", i, len(got.Results))
		}
		for j, row := range got.Results {
			if row.Domain != domains[j] || (row.Status == "ok") != (j < crashSites) {
				a.t.Errorf("batch %d, row %d: %+v", i, j, row)
			}
		}
		a.events.await("batch.completed", ids[i]).has("data.successful", crashSites, "data.failed", 1)
	}
	charged := len(a.sent) * crashSites
	n.get("/v1/usage").expect(200, "used_credits", charged+otherCredits, "reserved_credits", 0)
	n.get("/v1/webhook/deliveries?limit=1000").has(fmt.Sprint("deliveries.", len(a.sent)), "absent")
}

// killAtRandom starts a server, gives it batches and kills it at a random moment, again and again.
func (a *batchAudit) killAtRandom(in *install, times int) {
	random := rand.New(rand.NewPCG(1, 2))
	for range times {
		n := in.serve()
		if !a.send(n) {
			a.t.Fatalf("a healthy server refused a batch:\n%s", n.output())
		}
		// Squaring puts more kills early, inside the second batch's creation.
		delay := time.Duration(float64(400*time.Millisecond) * math.Pow(random.Float64(), 2))
		time.AfterFunc(delay, n.kill)
		a.send(n)
		<-n.exited
	}
}

func TestKillAtTwentyRandomMomentsLosesNothing(t *testing.T) {
	t.Parallel()
	onBothDatabases(t, func(t *testing.T, in *install) {
		audit := newBatchAudit(t, in)
		audit.killAtRandom(in, 20)
		audit.check(in.serve(), 0)
	})
}

func TestSurvivingNodeFinishesADeadOnesWork(t *testing.T) {
	t.Parallel()
	in := newInstall(t).onPostgres()
	audit := newBatchAudit(t, in)
	survivor := in.serve("--batch-concurrency", "64") // few workers, so that the other node gets most rows
	audit.killAtRandom(in, 5)
	audit.check(survivor, 0)
	survivor.await("took over interrupted jobs")
}

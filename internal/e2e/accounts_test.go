package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"sitelens/internal/testenv"
)

// onBothDatabases runs test in parallel on SQLite and on PostgreSQL.
func onBothDatabases(t *testing.T, test func(t *testing.T, in *install)) {
	t.Helper()
	t.Run("sqlite", func(t *testing.T) {
		t.Parallel()
		test(t, newInstall(t))
	})
	t.Run("postgres", func(t *testing.T) {
		t.Parallel()
		test(t, newInstall(t).onPostgres())
	})
}

func (in *install) onPostgres() *install {
	in.env["SITELENS_DATABASE"] = testenv.Postgres(in.t)
	return in
}

// unlimitedAccount returns the key of an account with a quota and no rate limit.
func (in *install) unlimitedAccount(name string, credits int) string {
	return in.run("accounts", "create", name, "--plan", "operator", "--credits", fmt.Sprint(credits))
}

// hasOnly checks that the reply is an object with just these members, given in alphabetical order.
func (r reply) hasOnly(members ...string) {
	r.t.Helper()
	var object map[string]json.RawMessage
	if err := json.Unmarshal([]byte(r.body), &object); err != nil || !slices.Equal(slices.Sorted(maps.Keys(object)), members) {
		r.t.Errorf("want just %v in %s", members, r.body)
	}
}

func TestRacingCallersGetExactlyTheirCredits(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, in *install) {
		in.web.HTML("https://soup.example", soupPage())
		key := in.unlimitedAccount("acme", 1000)
		events := in.receiveWebhooks()
		in.run("accounts", "webhook", "acme", events.url)
		nodes := []*node{in.serve().as(key)}
		if in.env["SITELENS_DATABASE"] != "" {
			nodes = append(nodes, in.serve().as(key))
		}

		var (
			successes atomic.Int32
			callers   sync.WaitGroup
		)
		for i := range 500 {
			n := nodes[i%len(nodes)]
			callers.Go(func() {
				for _, r := range []reply{n.get("/v1/categorize?domain=soup.example"), n.categorizeText(soupText), n.categorizeURL("soup.example")} {
					if r.status == http.StatusOK {
						successes.Add(1)
					} else {
						r.expect(http.StatusForbidden)
					}
				}
			})
		}
		callers.Wait()
		if successes.Load() != 1000 {
			t.Errorf("%d successes", successes.Load())
		}
		nodes[0].get("/v1/usage").expect(200, "used_credits", 1000, "remaining_credits", 0, "usage.0.endpoint", "categorize", "usage.0.calls", 1000)
		events.await("quota.warning", "").has("data.total_credits", 1000, "data.resets_at", "20*")
		events.await("quota.exceeded", "").has("data.used_credits", 1000)
		nodes[0].get("/v1/webhook/deliveries").expect(200, "deliveries.1.event", "quota.*", "deliveries.2", "absent")
		if got := events.count(); got != 2 {
			t.Errorf("%d webhook requests, want one for each event", got)
		}
	})
}

func TestRefusalsOfBothFamilies(t *testing.T) {
	t.Parallel()
	in := newInstall(t)
	in.run("plans", "set", "slow", "--credits", "5", "--rate", "1")
	in.run("plans", "set", "nothing", "--credits", "5", "--rate", "0", "--endpoints", "mfa")
	n := in.serve()
	const call = "/v1/categorize?domain=soup.example"
	form := func(r reply, status int, fields ...any) {
		t.Helper()
		r.expect(status, append(fields, "status", status, "classification", "*")...)
	}

	for _, stranger := range []*node{n.as(""), n.as("sl_unknown")} {
		stranger.get(call).expect(401, "error", "unauthorized").hasOnly("error", "message")
		form(stranger.categorizeText(soupText), 401, "total_credits", "absent")
	}

	outside := n.as(in.run("accounts", "create", "outside", "--plan", "nothing"))
	outside.get(call).expect(403, "error", "forbidden").hasOnly("error", "message")
	outside.createBatch(numberedSites(1)).expect(403, "error", "forbidden")
	form(outside.categorizeText(soupText), 401, "remaining_credits", 5)

	broke := n.as(in.run("accounts", "create", "broke", "--credits", "1"))
	broke.get(call).expect(422) // the site is down, which costs nothing
	broke.categorizeText(soupText).expect(200, "total_credits", 1, "remaining_credits", 0)
	broke.get(call).expect(403, "error", "quota_exceeded").hasOnly("error", "message")
	form(broke.categorizeText(soupText), 403, "total_credits", 1, "remaining_credits", 0)

	hasty := n.as(in.run("accounts", "create", "hasty", "--plan", "slow"))
	limited := func(try func() reply) (r reply) {
		testenv.Eventually(t, "the rate limit", func() bool { r = try(); return r.status == http.StatusTooManyRequests })
		for name, want := range map[string]string{"Retry-After": "1", "X-RateLimit-Limit": "1", "X-RateLimit-Remaining": "0", "X-Monthly-Limit": "5"} {
			if got := r.header.Get(name); got != want || r.header.Get("X-RateLimit-Reset") == "" {
				t.Errorf("%s = %q, want %q, in %v", name, got, want, r.header)
			}
		}
		return r
	}
	limited(func() reply { return hasty.get(call) }).has("error", "rate_limited").hasOnly("error", "message")
	form(limited(func() reply { return hasty.categorizeText(soupText) }), 429, "total_credits", 5)
}

func TestKeyCommandsReachARunningServer(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, in *install) {
		n := in.serve()
		first := in.run("accounts", "create", "acme", "--plan", "free")
		staging := in.run("keys", "create", "acme", "staging")
		second := in.run("keys", "rotate", "acme", "default")
		for _, key := range []string{first, staging, second} {
			n.as(key).get("/v1/usage").expect(200, "account", "acme", "total_credits", 1000, "rate_limit", 10)
			if list := in.run("keys", "list", "acme"); strings.Contains(list, key) || !strings.Contains(list, key[:9]) {
				t.Errorf("the list should show each key's start only:\n%s", list)
			}
		}

		in.run("keys", "revoke", "acme", "staging")
		in.run("accounts", "set", "acme", "--plan", "operator", "--credits", "7", "--feed")
		testenv.Eventually(t, "the revocation", func() bool { return n.as(staging).get("/v1/usage").status == http.StatusUnauthorized })
		testenv.Eventually(t, "the new plan", func() bool { return n.as(second).get("/v1/usage").at("feed_subscription") == "true" })
		n.as(first).categorizeText(soupText).expect(200, "remaining_credits", 6)
		if usage := in.run("accounts", "usage", "acme"); !strings.Contains(usage, "categorize") {
			t.Errorf("usage:\n%s", usage)
		}

		for command, want := range map[string]string{
			"accounts create acme":           "already exists",
			"accounts create b --plan gold":  "the plans are free",
			"accounts create b --credits -1": "0 or more",
			"keys list nobody":               `account "nobody": not found`,
			"plans set new --credits 5":      "--rate",
		} {
			if r := in.try("", strings.Fields(command)...); r.code == 0 || r.stdout != "" || !strings.Contains(r.stderr, want) {
				t.Errorf("%s: %+v", command, r)
			}
		}
	})
}

func TestAccountsSeeNothingOfEachOther(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, in *install) {
		in.hostSites(3, 0)
		n, events := in.serve(), in.receiveWebhooks()
		owner, other := n.as(in.unlimitedAccount("owner", 10)), n.as(in.unlimitedAccount("other", 10))
		id := owner.createBatch(numberedSites(3), "webhook_url", events.url).at("batch_id")
		delivery := "/v1/webhook/deliveries/" + events.await("batch.completed", id).at("webhook_id")

		for _, call := range [][2]string{
			{"GET", "/v1/batch/" + id}, {"GET", "/v1/batch/" + id + "/results"}, {"GET", "/v1/batch/" + id + "/results?format=csv"},
			{"DELETE", "/v1/batch/" + id}, {"GET", delivery}, {"POST", delivery + "/resend"},
		} {
			other.call(call[0], call[1], "").expect(404, "error", "not_found").hasOnly("error", "message")
			if r := owner.call(call[0], call[1], ""); r.status/100 != 2 {
				t.Errorf("the owner's %v: %d", call, r.status)
			}
		}
		other.get("/v1/batch/%00%ff").expect(404)
		other.get("/v1/batch").expect(200, "batches", "[]")
		other.get("/v1/batch?after="+id).expect(200, "batches", "[]")
		other.get("/v1/webhook/deliveries").expect(200, "deliveries", "[]")
		other.get("/v1/usage").expect(200, "usage", "[]", "used_credits", 0)
		owner.get("/v1/usage").expect(200, "usage.0.endpoint", "batch", "used_credits", 3)
	})
}

func TestStoredResultsSpareASecondFetch(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, in *install) {
		in.web.HTML("https://soup.example", soupPage())
		for _, cached := range []bool{false, true} {
			n := in.serve()
			n.get("/v1/categorize?domain=soup.example").expect(200, "meta.cached", cached)
			if code := n.stop(); code != 0 {
				t.Errorf("exit code %d:\n%s", code, n.output())
			}
		}
		if hits := in.web.Hits("https://soup.example/"); hits != 1 {
			t.Errorf("%d fetches", hits)
		}
	})
}

func TestDeletedAccountLeavesNothingBehind(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, in *install) {
		n := in.serve("--batch-concurrency", "0").as(in.run("accounts", "create", "acme"))
		n.categorizeText(soupText).expect(200)
		n.createBatch([]string{"acme-row.example"}, "webhook_url", "https://acme-hook.example/").expect(202)
		joined(t, n, in.run("users", "invite", "acme"), "acme-user")
		in.run("overrides", "set", "acme-rule.example", "--filtering", "Food", "--account", "acme")
		in.run("overrides", "set", "shared-rule.example", "--filtering", "Food")
		n.call("PUT", "/v1/taxonomies/acme", "path\nTea\nCoffee\n", "Content-Type", "text/csv").expect(200)
		for _, refused := range [][]string{{"acme"}, {"operator", "--yes"}, {"nobody", "--yes"}} {
			if r := in.try("", append([]string{"accounts", "delete"}, refused...)...); r.code == 0 {
				t.Errorf("delete %s: %+v", refused, r)
			}
		}
		in.run("accounts", "delete", "acme", "--yes")
		n.categorizeText(soupText).expect(401)
		n.get("/v1/usage").expect(401)
		in.run("backup", "after.db")
		if all := in.read("after.db"); strings.Contains(all, "acme") || !strings.Contains(all, "shared-rule.example") {
			t.Error("the database still names the account, or has lost the install's override")
		}
	})
}

package e2e

import (
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"sitelens/internal/testenv"
)

// visitor uses the dashboard as a browser without scripts would.
type visitor struct {
	t      *testing.T
	url    string
	client *http.Client
	csrf   string // from the last page that had one
}

func newVisitor(t *testing.T, n *node) *visitor {
	jar, _ := cookiejar.New(nil)
	return &visitor{t: t, url: n.url, client: &http.Client{Transport: n.client.Transport, Jar: jar}}
}

// joined returns a visitor who has used a link, whichever address it was printed with.
func joined(t *testing.T, n *node, link, name string) *visitor {
	t.Helper()
	v := newVisitor(t, n)
	_, page, _ := strings.Cut(link, "/dashboard/")
	shows(v.post(page, "name", name, "password", password, "again", password), 200, "Welcome")
	return v
}

func (v *visitor) get(page string) reply { return v.send(http.MethodGet, page, nil) }

func (v *visitor) post(page string, fields ...string) reply {
	form := url.Values{"csrf": {v.csrf}}
	for i := 0; i < len(fields); i += 2 {
		form.Set(fields[i], fields[i+1])
	}
	return v.send(http.MethodPost, page, form)
}

func (v *visitor) send(method, page string, form url.Values, headers ...string) reply {
	v.t.Helper()
	req, err := http.NewRequest(method, v.url+"/dashboard/"+page, strings.NewReader(form.Encode()))
	testenv.Check(v.t, err)
	req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	res, err := v.client.Do(req)
	testenv.Check(v.t, err)
	defer res.Body.Close()
	body, err := io.ReadAll(res.Body)
	testenv.Check(v.t, err)
	if match := regexp.MustCompile(`name="csrf" value="(\w+)"`).FindSubmatch(body); match != nil {
		v.csrf = string(match[1])
	}
	return reply{t: v.t, status: res.StatusCode, header: res.Header, body: string(body)}
}

func shows(r reply, status int, text string) reply {
	r.t.Helper()
	if _, main, _ := strings.Cut(r.body, "<main"); r.status != status || !strings.Contains(r.body, text) {
		r.t.Errorf("want %d and %q, got %d: %.900s", status, text, r.status, main)
	}
	return r
}

func firstMatch(r reply, pattern string) string {
	r.t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(r.body)
	if match == nil {
		r.t.Fatalf("nothing matches %s in %s", pattern, r.body)
	}
	return match[1]
}

func TestDashboardKeepsAccountsApart(t *testing.T) {
	t.Parallel()
	in := newInstall(t)
	n := in.serve()
	api := n.as(in.run("accounts", "create", "owner"))
	in.run("accounts", "create", "other", "--plan", "free", "--credits", "1")
	owner, other := joined(t, n, in.run("users", "invite", "owner"), "one"), joined(t, n, in.run("users", "invite", "other"), "two")

	in.web.HTML("https://private.example/in", "ok")
	key := firstMatch(owner.post("keys", "name", "private-key"), `keys/(key_\w+)/revoke`)
	batch := firstMatch(owner.post("batches/upload", "list", "private.example"), `batches/(batch_\w+)/csv`)
	rule := firstMatch(owner.post("overrides", "pattern", "private.example", "filtering", "Food"), `overrides/(\w+)/delete`)
	owner.post("webhooks", "url", "https://private.example/in")
	delivery := firstMatch(owner.post("webhooks/test"), `webhooks/(\w+)/resend`)
	owner.post("explore", "query", "How to bake bread")

	for _, page := range []string{"keys", "batches", "overrides", "webhooks", "usage", "profile", "batches?after=" + batch} {
		if r := other.get(page); r.status != 200 || regexp.MustCompile(`private[.-]|Pasted list|<rect class="series`).MatchString(r.body) {
			t.Errorf("%s: %d %s", page, r.status, r.body)
		}
	}
	for _, page := range []string{"batches/" + batch, "batches/" + batch + "/csv", "webhooks/" + delivery} {
		shows(owner.get(page), 200, "private.example")
		shows(other.get(page), 404, "not in this account")
	}
	for _, form := range []string{"keys/" + key + "/revoke", "keys/" + key + "/rotate", "batches/" + batch + "/cancel", "overrides/" + rule + "/delete", "webhooks/" + delivery + "/resend"} {
		shows(other.post(form, "grace", "0s"), 404, "not in this account")
	}
	api.get("/v1/categorize?domain=private.example").expect(200, "meta.source", "override")

	for _, page := range []string{"accounts", "accounts/operator", "plans", "overrides", "sources"} {
		shows(other.get("operator/"+page), 403, "for operators")
		shows(newVisitor(t, n).get("operator/"+page), 200, "<title>Sign in")
	}
	for _, form := range []string{
		"accounts", "accounts/operator", "accounts/operator/delete", "accounts/operator/invite",
		"accounts/operator/withdraw", "accounts/operator/reset", "accounts/operator/remove",
		"plans", "plans/delete", "overrides", "overrides/x/delete", "sources/rank/refresh",
	} {
		shows(other.post("operator/"+form), 403, "for operators")
	}

	// The plan and the quota hold here as in the APIs, and a session is no key.
	shows(other.post("batches/upload", "list", "a.example"), 403, "not part of the free plan")
	shows(shows(other.post("explore", "query", "How to bake bread"), 200, `id="categories"`), 200, "Monthly quota used up")
	shows(other.post("explore", "query", "How to bake bread"), 200, "No answer for: Categories")
	res, err := owner.client.Get(n.url + "/v1/usage")
	if err != nil || res.StatusCode != 401 {
		t.Errorf("the API with a cookie: %v, %v", res, err)
	}
}

func TestDashboardRefusesForgedForms(t *testing.T) {
	t.Parallel()
	in := newInstall(t)
	n := in.serve()
	v := joined(t, n, n.await(setupLink), "admin")
	form := url.Values{"name": {"forged"}, "csrf": {v.csrf}}
	shows(v.send(http.MethodPost, "keys", form, "Origin", "https://elsewhere.example"), 403, "another site")
	shows(v.send(http.MethodPost, "keys", form, "Sec-Fetch-Site", "same-site"), 403, "another site")
	shows(v.send(http.MethodPost, "sign-in", form, "Sec-Fetch-Site", "cross-site"), 403, "another site")
	shows(v.post("keys", "name", "forged", "csrf", ""), 403, "another site")
	shows(v.post("keys", "name", "forged", "csrf", joined(t, n, in.run("users", "invite", "operator"), "second").csrf), 403, "another site")
	page := shows(v.get("keys"), 200, "No working key")
	if policy := page.header.Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") ||
		page.header.Get("Cache-Control") != "no-store" || page.header.Get("Access-Control-Allow-Origin") != "" {
		t.Errorf("headers: %v", page.header)
	}
	shows(v.post("operator/accounts/operator", "plan", "operator", "disabled", "on"), 400, "cannot disable your own account")
	shows(v.post("operator/plans", "name", "free", "credits", "1", "rate", "1"), 400, "already exists")
	shows(v.post("explore", "query", strings.Repeat("word ", 2<<20)), 413, "larger than 6 MiB")

	outsider := newVisitor(t, n)
	outsider.client.Jar, outsider.client.CheckRedirect = nil, func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	for _, next := range []string{"//elsewhere.example", "https://elsewhere", `..\..\elsewhere`, "%2e%2e/%2e%2e//elsewhere", "\r\nX: y"} {
		r := outsider.send(http.MethodPost, "sign-in", url.Values{"name": {"admin"}, "password": {password}, "next": {next}}, "X-Forwarded-Proto", "https")
		if to := r.header.Get("Location"); !strings.HasPrefix(to, "/dashboard/") || strings.Contains(strings.ReplaceAll(to, "%2e", "."), "..") {
			t.Errorf("next=%q leads to %q", next, to)
		}
		cookie, err := http.ParseSetCookie(r.header.Get("Set-Cookie"))
		if err != nil || cookie.Name != "__Host-sitelens" || !cookie.Secure || !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode {
			t.Fatalf("cookie: %v, %v", cookie, err)
		}
	}
	if strings.Contains(n.output(), password) || strings.Count(n.output(), n.await(`join/(\w+)`)) != 1 {
		t.Errorf("the log holds a secret:\n%s", n.output())
	}
}

func TestDashboardOnTwoNodes(t *testing.T) {
	t.Parallel()
	in := newInstall(t)
	in.env["SITELENS_DATABASE"] = testenv.Postgres(t)
	first, second := in.serve(), in.serve()
	v := joined(t, second, first.await(setupLink), "admin")
	shows(v.get("join/"+second.await(`join/(\w+)`)), 404, "no longer works")
	v.url = first.url // cookies do not tell ports apart, so this is what a load balancer does
	shows(v.post("keys", "name", "made \x00on\xff one"), 200, "New key")
	for _, page := range []string{"batches/%00%ff", "webhooks/%00", "operator/accounts/%ff", "join/%00", "taxonomies?name=%ff", "nothing"} {
		shows(v.get(page), 404, "<h1>")
	}
	shows(v.get("batches?after=%00%ff"), 200, "No batches yet")

	guesser := newVisitor(t, first)
	for i := range 5 {
		guesser.url = []string{first.url, second.url}[i%2]
		shows(guesser.post("sign-in", "name", "admin", "password", "a wrong guess"), 400, "is wrong")
	}
	shows(guesser.post("sign-in", "name", "admin", "password", password), 429, "Too many attempts")

	joined(t, second, in.run("users", "reset", "ADMIN"), "")
	shows(v.get("keys"), 200, "<title>Sign in")
	shows(v.post("sign-in", "name", "admin", "password", password), 200, "<title>Explore")
	if list := in.run("users", "list"); !regexp.MustCompile(`admin +operator +operator`).MatchString(list) {
		t.Errorf("users list:\n%s", list)
	}
	if r := in.try("", "users", "setup"); r.code == 0 || !strings.Contains(r.stderr, "operator already") {
		t.Errorf("users setup: %+v", r)
	}
	in.run("users", "remove", "admin")
	shows(v.get("keys"), 200, "Create the operator first")
	joined(t, first, in.run("users", "setup"), "admin")
}

func TestDashboardGuessesBehindAProxyBlockOnlyTheGuesser(t *testing.T) {
	t.Parallel()
	n := newInstall(t).serve()
	owner := joined(t, n, n.await(setupLink), "admin")
	owner.post("sign-out")
	signIn := func(v *visitor, password, from string) reply {
		return v.send(http.MethodPost, "sign-in", url.Values{"name": {"admin"}, "password": {password}}, "X-Forwarded-For", from)
	}
	// With no header the proxy's one address is blocked, and the owner's browser is known by its cookie.
	for from, user := range map[string]*visitor{"": owner, "192.0.2.1": newVisitor(t, n)} {
		guesser := newVisitor(t, n)
		for range 5 {
			shows(signIn(guesser, "a wrong guess", from), 400, "is wrong")
		}
		shows(signIn(guesser, password, from), 429, "Too many attempts")
		shows(signIn(user, password, strings.Replace(from, ".1", ".2", 1)), 200, "<title>Explore")
	}
}

func TestDashboardUndoesThings(t *testing.T) {
	t.Parallel()
	in := newInstall(t)
	n := in.serve("--batch-concurrency", "0") // so that a batch stays unfinished
	admin := joined(t, n, n.await(setupLink), "admin")
	account := firstMatch(admin.post("operator/accounts", "name", "acme", "plan", "starter"), `(operator/accounts/acct_\w+)`)

	invited := admin.post(account + "/invite")
	shows(admin.post(account+"/withdraw", "invitation", firstMatch(invited, `(inv_\w+)`)), 200, "Nobody signs in")
	shows(admin.get(firstMatch(invited, `(join/\w+)`)), 404, "no longer works")
	member := joined(t, n, firstMatch(admin.post(account+"/invite"), setupLink), "member")

	batch := firstMatch(member.post("batches/upload", "list", "a.example\nb.example"), `(batches/batch_\w+)/csv`)
	shows(member.get("usage"), 200, "2 more held by batches")
	shows(member.post(batch+"/cancel"), 200, "The batch is stopped")
	shows(member.get("usage"), 200, "<b>50,000</b>")
	if old := firstMatch(member.get("webhooks"), `(whsec_\w+)`); strings.Contains(shows(member.post("webhooks/secret"), 200, "whsec_").body, old) {
		t.Error("the signing secret was not replaced")
	}

	id := firstMatch(admin.get(account), `(user_\w+)`)
	again := joined(t, n, firstMatch(admin.post(account+"/reset", "user", id), setupLink), "")
	shows(member.get("keys"), 200, "<title>Sign in")
	shows(admin.post(account+"/remove", "user", id), 200, "Nobody signs in")
	shows(again.get("keys"), 200, "<title>Sign in")
	shows(admin.post("operator/plans/delete", "plan", "starter"), 400, "still on the plan")
	shows(admin.post("operator/plans/delete", "plan", "free"), 200, "Removed.")

	// Users and sessions come back from a backup.
	in.run("backup", "copy.db")
	in.env["SITELENS_DATA_DIR"] += "-restored"
	in.run("restore", "copy.db")
	admin.url = in.serve().url
	shows(admin.get("operator/accounts"), 200, "acme")

	shows(admin.post("operator/accounts/operator/delete"), 400, "your own account")
	shows(admin.post(account+"/delete"), 200, "Removed.")
	shows(admin.get(account), 404, "there no longer")
}

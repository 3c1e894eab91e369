package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"
)

const (
	urlEndpoint  = "/api/iab/iab_web_content_filtering.php"
	textEndpoint = "/api/iab/iab_content_filtering.php"
)

// node is a running "sitelens serve" and a client for it.
type node struct {
	*process
	url    string
	key    string // sent with every call
	client *http.Client
}

// serve starts a server on a free port, with further flags.
func (in *install) serve(flags ...string) *node {
	in.t.Helper()
	p := in.start(append([]string{"serve", "--listen", "127.0.0.1:0"}, flags...)...)
	transport := &http.Transport{MaxIdleConnsPerHost: 512}
	in.t.Cleanup(transport.CloseIdleConnections)
	return &node{process: p, url: p.await(`listening.*?(http://127\.0\.0\.1:\d+)`), key: operatorKey, client: &http.Client{Transport: transport}}
}

// as returns the same server, called with another key.
func (n *node) as(key string) *node {
	other := *n
	other.key = key
	return &other
}

// form posts to the form API. params are names and values in turn.
func (n *node) form(path string, params ...string) reply {
	n.t.Helper()
	values := url.Values{"api_key": {n.key}}
	for i := 0; i < len(params); i += 2 {
		values.Set(params[i], params[i+1])
	}
	return n.call(http.MethodPost, path, values.Encode(), "Content-Type", "application/x-www-form-urlencoded")
}

func (n *node) categorizeURL(query string, params ...string) reply {
	n.t.Helper()
	return n.form(urlEndpoint, append(params, "query", query, "data_type", "url")...)
}

func (n *node) categorizeText(query string, params ...string) reply {
	n.t.Helper()
	return n.form(textEndpoint, append(params, "query", query, "data_type", "text")...)
}

func (n *node) get(path string) reply {
	n.t.Helper()
	return n.call(http.MethodGet, path, "")
}

// call sends the key as a Bearer token, and a body as JSON unless headers (names
// and values in turn) say otherwise. It may be used from any goroutine.
func (n *node) call(method, path, body string, headers ...string) reply {
	n.t.Helper()
	req, err := http.NewRequest(method, n.url+path, strings.NewReader(body))
	if err != nil {
		panic(err)
	}
	req.Header.Set("Authorization", "Bearer "+n.key)
	if body != "" {
		req.Header.Set("Content-Type", "application/json")
	}
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	res, err := n.client.Do(req)
	if err != nil {
		n.t.Errorf("%s %s: %v", method, path, err)
		return reply{t: n.t}
	}
	defer res.Body.Close()
	data, err := io.ReadAll(res.Body)
	if err != nil {
		n.t.Errorf("%s %s: %v", method, path, err)
	}
	r := reply{t: n.t, status: res.StatusCode, header: res.Header, body: string(data)}
	checkAgainstOpenAPI(n.t, req, r)
	return r
}

// reply is an HTTP response, or any JSON document.
type reply struct {
	t      testing.TB
	status int
	header http.Header
	body   string
}

// jsonLines reads a command's output.
func jsonLines(t testing.TB, output string) []reply {
	var rows []reply
	for line := range strings.Lines(output) {
		rows = append(rows, reply{t: t, body: line})
	}
	return rows
}

// at returns the value at a path such as "categories.0.name" as text: a string as
// it is, "absent" if there is none, and anything else as JSON.
func (r reply) at(path string) string {
	value := json.RawMessage(r.body)
	for step := range strings.SplitSeq(path, ".") {
		var (
			object map[string]json.RawMessage
			list   []json.RawMessage
		)
		if i, err := strconv.Atoi(step); err == nil && json.Unmarshal(value, &list) == nil && i < len(list) {
			value = list[i]
		} else if json.Unmarshal(value, &object) == nil && object[step] != nil {
			value = object[step]
		} else {
			return "absent"
		}
	}
	text := string(value)
	_ = json.Unmarshal(value, &text)
	return text
}

// expect checks the HTTP status, and then paths and values in turn. A value that
// ends in "*" is a prefix.
func (r reply) expect(status int, fields ...any) reply {
	r.t.Helper()
	if r.status != status {
		r.t.Errorf("status %d, want %d: %.600s", r.status, status, r.body)
		return r
	}
	return r.has(fields...)
}

// has is expect without the status.
func (r reply) has(fields ...any) reply {
	r.t.Helper()
	for i := 0; i < len(fields); i += 2 {
		got, want := r.at(fields[i].(string)), fmt.Sprint(fields[i+1])
		if prefix, open := strings.CutSuffix(want, "*"); got != want && (!open || got == "absent" || !strings.HasPrefix(got, prefix)) {
			r.t.Errorf("%s is %.200s, want %s, in %.600s", fields[i], got, want, r.body)
		}
	}
	return r
}

package dashboard

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"sitelens/internal/wire"
)

const (
	urlPath  = "/api/iab/iab_web_content_filtering.php"
	textPath = "/api/iab/iab_content_filtering.php"
	// keyVariable stands for the key in curl lines, since stored keys cannot be read back.
	keyVariable = "$SITELENS_KEY"
)

// apiCall is a request to either API, without its key.
type apiCall struct {
	path   string
	params url.Values
}

func (c apiCall) isV1() bool { return strings.HasPrefix(c.path, "/v1/") }

// curl returns the command for a POSIX shell. key may name a variable.
func (c apiCall) curl(baseURL, key string) string {
	lines := []string{"curl " + shellQuote(baseURL+c.path), `-d "api_key=` + key + `"`}
	if c.isV1() {
		lines = []string{"curl -G " + shellQuote(baseURL+c.path), `-H "Authorization: Bearer ` + key + `"`}
	}
	for _, name := range slices.Sorted(maps.Keys(c.params)) {
		value, option := c.params.Get(name), "-d "
		if value != url.QueryEscape(value) {
			option = "--data-urlencode "
		}
		lines = append(lines, option+shellQuote(name+"="+value))
	}
	return strings.Join(lines, " \\\n  ")
}

func shellQuote(text string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:="
	if strings.Trim(text, plain) == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// exchange is a call that was made, and its reply.
type exchange struct {
	Curl, JSON string
	Status     int
	// Refusal is the message of a reply that is not a success. Reason is its code, if the page could not be read.
	Refusal, Reason string
	Meta            wire.Meta
}

// call sends c to the API, inside this process, for the account of r. A success is decoded into reply.
func (d *dashboard) call(r *request, c apiCall, reply any) (exchange, error) {
	method, target, body := http.MethodPost, c.path, c.params.Encode()
	if c.isV1() {
		method, target, body = http.MethodGet, c.path+"?"+body, ""
	}
	req, err := http.NewRequestWithContext(wire.AsAccount(r.ctx, r.Account.ID), method, target, strings.NewReader(body))
	if err != nil {
		return exchange{}, err
	}
	out := &replyBuffer{header: http.Header{}, status: http.StatusOK}
	d.API.ServeHTTP(out, req)

	var (
		success struct{ Meta wire.Meta }
		refusal struct{ Message, Classification, Reason string }
	)
	if out.status == http.StatusOK {
		err = errors.Join(json.Unmarshal(out.Bytes(), &success), json.Unmarshal(out.Bytes(), reply))
	} else {
		err = json.Unmarshal(out.Bytes(), &refusal)
	}
	if err != nil {
		return exchange{}, fmt.Errorf("read the reply of %s: %w", c.path, err)
	}
	return exchange{
		Curl: c.curl(r.BaseURL, keyVariable), JSON: out.String(), Status: out.status,
		Refusal: cmp.Or(refusal.Message, refusal.Classification), Reason: refusal.Reason, Meta: success.Meta,
	}, nil
}

// replyBuffer is an http.ResponseWriter that keeps the reply.
type replyBuffer struct {
	bytes.Buffer
	header http.Header
	status int
}

func (b *replyBuffer) Header() http.Header    { return b.header }
func (b *replyBuffer) WriteHeader(status int) { b.status = status }

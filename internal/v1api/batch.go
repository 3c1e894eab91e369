package v1api

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"time"

	"sitelens/internal/account"
	"sitelens/internal/batch"
	"sitelens/internal/lookup"
	"sitelens/internal/store"
	"sitelens/internal/webhook"
	"sitelens/internal/wire"
)

// maxDomains is the limit of a JSON request. An upload takes batch.MaxRows.
const maxDomains = 1000

type batchAPI struct {
	batches   *batch.Service
	publicURL string
}

// AddBatches registers the batch endpoints. publicURL is the base of links to
// results; if it is empty, each request's own address is used.
func (a *API) AddBatches(batches *batch.Service, publicURL string) {
	b := batchAPI{batches: batches, publicURL: publicURL}
	a.handle("POST /v1/batch/categorize", account.Batch, b.create)
	a.handle("POST /v1/batch/upload", account.Batch, b.upload)
	// Results that were paid for stay readable after a change of plan.
	a.handle("GET /v1/batch", account.Manage, b.list)
	a.handle("GET /v1/batch/{id}", account.Manage, b.progress)
	a.handle("DELETE /v1/batch/{id}", account.Manage, b.cancel)
	a.handle("GET /v1/batch/{id}/results", account.Manage, b.results)
}

type batchReply struct {
	ID         string         `json:"batch_id"`
	Name       *string        `json:"name"`
	Status     string         `json:"status"`
	Total      int            `json:"total_domains"`
	Successful int            `json:"successful"`
	Failed     int            `json:"failed"`
	Pending    int            `json:"pending"`
	ResultsURL string         `json:"results_url"`
	CreatedAt  *string        `json:"created_at"`
	FinishedAt *string        `json:"finished_at"`
	Failure    *batch.Failure `json:"failure"`
}

func batchReplyOf(b store.Batch) batchReply {
	return batchReply{
		ID: b.ID, Name: wire.OrNull(b.Name), Status: b.Status, Total: b.Total, Successful: b.Successful, Failed: b.Failed,
		Pending: b.Pending(), ResultsURL: b.ResultsURL, CreatedAt: timeOrNull(b.CreatedAt), FinishedAt: timeOrNull(b.FinishedAt),
		Failure: batch.FailureOf(b),
	}
}

func timeOrNull(t time.Time) *string {
	if t.IsZero() {
		return nil
	}
	return new(t.UTC().Format(time.RFC3339))
}

// nameList reads a JSON list of names, or one string of them as a query string has it.
type nameList []string

func (l *nameList) UnmarshalJSON(data []byte) error {
	var joined string
	if json.Unmarshal(data, &joined) != nil {
		return json.Unmarshal(data, (*[]string)(l))
	}
	*l = strings.Split(joined, ",")
	return nil
}

// create takes its options in the body or, as upload does, in the query string.
func (b batchAPI) create(ctx context.Context, c *wire.Call) (any, error) {
	var body struct {
		Domains       []string `json:"domains"`
		Name          string   `json:"name"`
		Taxonomies    nameList `json:"taxonomies"`
		WebhookURL    string   `json:"webhook_url"`
		WebhookSecret string   `json:"webhook_secret"`
	}
	if err := readJSON(c, &body); err != nil {
		return nil, err
	}
	switch n := len(body.Domains); {
	case n == 0:
		return nil, lookup.Invalid("domains must be a list of at least one domain")
	case n > maxDomains:
		return nil, lookup.Invalid("domains has %d entries and the limit is %d; POST /v1/batch/upload takes up to %d", n, maxDomains, batch.MaxRows)
	}
	return b.accept(ctx, c, batch.Request{
		Inputs: body.Domains, Name: body.Name, Taxonomies: body.Taxonomies, WebhookURL: body.WebhookURL, WebhookSecret: body.WebhookSecret,
	})
}

// upload takes its options in the query string or as the form's other fields.
func (b batchAPI) upload(ctx context.Context, c *wire.Call) (any, error) {
	file, err := readUpload(c)
	if err != nil {
		return nil, err
	}
	inputs, err := batch.ReadInputs(bytes.NewReader(file), c.Params["column"])
	if err != nil {
		return nil, asRefusal(err)
	}
	return b.accept(ctx, c, batch.Request{Inputs: inputs})
}

// accept completes req from the call, and starts the batch.
func (b batchAPI) accept(ctx context.Context, c *wire.Call, req batch.Request) (any, error) {
	req.Name, req.Taxonomies = cmp.Or(req.Name, c.Params["name"]), append(req.Taxonomies, c.Params.List("taxonomies")...)
	req.WebhookURL, req.WebhookSecret = cmp.Or(req.WebhookURL, c.Params["webhook_url"]), cmp.Or(req.WebhookSecret, c.Params["webhook_secret"])
	req.AccountID, req.IdempotencyKey, req.BaseURL = c.Caller.Account.ID, c.Request.Header.Get("Idempotency-Key"), wire.BaseURL(c.Request, b.publicURL)
	created, err := b.batches.Create(ctx, req)
	if err != nil {
		return nil, asRefusal(err)
	}
	return wire.JSON{Status: http.StatusAccepted, Body: batchReplyOf(created)}, nil
}

// asRefusal turns the mistakes that batches and webhooks report into a 400.
func asRefusal(err error) error {
	for _, mistake := range []error{batch.ErrInvalid, batch.ErrKeyReused, webhook.ErrInvalidURL, webhook.ErrNoURL} {
		if errors.Is(err, mistake) {
			return lookup.Invalid("%v", err)
		}
	}
	return err
}

func (b batchAPI) progress(ctx context.Context, c *wire.Call) (any, error) {
	found, err := b.batches.Get(ctx, c.Caller.Account.ID, pathID(c))
	return batchReplyOf(found), noSuch("batch", err)
}

func (b batchAPI) cancel(ctx context.Context, c *wire.Call) (any, error) {
	found, err := b.batches.Cancel(ctx, c.Caller.Account.ID, pathID(c))
	return batchReplyOf(found), noSuch("batch", err)
}

func (b batchAPI) list(ctx context.Context, c *wire.Call) (any, error) {
	return listPage(ctx, c, "batches", b.batches.List, func(one store.Batch) (string, any) { return one.ID, batchReplyOf(one) })
}

package v1api

import (
	"context"
	"encoding/json"
	"net/http"

	"sitelens/internal/account"
	"sitelens/internal/lookup"
	"sitelens/internal/store"
	"sitelens/internal/webhook"
	"sitelens/internal/wire"
)

type webhookAPI struct {
	webhooks *webhook.Service
	accounts *account.Service
}

// AddWebhooks registers an account's webhook settings and delivery log.
func (a *API) AddWebhooks(webhooks *webhook.Service) {
	h := webhookAPI{webhooks: webhooks, accounts: a.accounts}
	a.handle("GET /v1/webhook", account.Manage, h.settings)
	a.handle("PUT /v1/webhook", account.Manage, h.setURL)
	a.handle("POST /v1/webhook/secret", account.Manage, h.rotateSecret)
	a.handle("POST /v1/webhook/test", account.Manage, h.test)
	a.handle("GET /v1/webhook/deliveries", account.Manage, h.list)
	a.handle("GET /v1/webhook/deliveries/{id}", account.Manage, h.show)
	a.handle("POST /v1/webhook/deliveries/{id}/resend", account.Manage, h.resend)
}

func settingsReply(a store.Account, err error) (any, error) {
	return struct {
		URL    *string `json:"webhook_url"`
		Secret string  `json:"webhook_secret"`
	}{wire.OrNull(a.WebhookURL), a.WebhookSecret}, asRefusal(err)
}

func (h webhookAPI) settings(ctx context.Context, c *wire.Call) (any, error) {
	return settingsReply(h.accounts.Get(ctx, c.Caller.Account.ID))
}

func (h webhookAPI) setURL(ctx context.Context, c *wire.Call) (any, error) {
	var body struct {
		URL *string `json:"webhook_url"`
	}
	if err := readJSON(c, &body); err != nil {
		return nil, err
	}
	if body.URL == nil {
		return nil, lookup.Invalid(`webhook_url is missing; send "" to turn quota events off`)
	}
	return settingsReply(h.webhooks.SetURL(ctx, c.Caller.Account.ID, *body.URL))
}

func (h webhookAPI) rotateSecret(ctx context.Context, c *wire.Call) (any, error) {
	return settingsReply(h.webhooks.RotateSecret(ctx, c.Caller.Account.ID))
}

type deliveryReply struct {
	ID            string          `json:"webhook_id"`
	Event         string          `json:"event"`
	URL           string          `json:"url"`
	Status        string          `json:"status"`
	CreatedAt     *string         `json:"created_at"`
	NextAttemptAt *string         `json:"next_attempt_at"`
	Payload       json.RawMessage `json:"payload"`
}

type attemptReply struct {
	SentAt     *string `json:"sent_at"`
	DurationMS int64   `json:"duration_ms"`
	StatusCode *int    `json:"status_code"`
	Error      *string `json:"error"`
}

func deliveryReplyOf(d store.Delivery) deliveryReply {
	return deliveryReply{
		ID: d.ID, Event: d.Event, URL: d.URL, Status: d.Status,
		CreatedAt: timeOrNull(d.CreatedAt), NextAttemptAt: timeOrNull(d.NextAttemptAt), Payload: json.RawMessage(d.Payload),
	}
}

func (h webhookAPI) test(ctx context.Context, c *wire.Call) (any, error) {
	d, err := h.webhooks.SendTest(ctx, c.Caller.Account.ID)
	return wire.JSON{Status: http.StatusAccepted, Body: deliveryReplyOf(d)}, asRefusal(err)
}

func (h webhookAPI) resend(ctx context.Context, c *wire.Call) (any, error) {
	d, err := h.webhooks.Resend(ctx, c.Caller.Account.ID, pathID(c))
	return wire.JSON{Status: http.StatusAccepted, Body: deliveryReplyOf(d)}, noSuch("delivery", err)
}

func (h webhookAPI) show(ctx context.Context, c *wire.Call) (any, error) {
	d, attempts, err := h.webhooks.Get(ctx, c.Caller.Account.ID, pathID(c))
	log := make([]attemptReply, len(attempts))
	for i, a := range attempts {
		log[i] = attemptReply{timeOrNull(a.SentAt), a.DurationMS, wire.OrNull(a.StatusCode), wire.OrNull(a.Error)}
	}
	return struct {
		deliveryReply
		Attempts []attemptReply `json:"attempts"`
	}{deliveryReplyOf(d), log}, noSuch("delivery", err)
}

func (h webhookAPI) list(ctx context.Context, c *wire.Call) (any, error) {
	return listPage(ctx, c, "deliveries", h.webhooks.List, func(d store.Delivery) (string, any) { return d.ID, deliveryReplyOf(d) })
}

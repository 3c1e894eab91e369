// Package webhook signs events and delivers them, at least once, across restarts.
package webhook

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"strings"
	"time"

	"sitelens/internal/store"
)

// The names of the events.
const (
	BatchCompleted = "batch.completed"
	BatchFailed    = "batch.failed"
	QuotaWarning   = "quota.warning"
	QuotaExceeded  = "quota.exceeded"
	// Test is sent only on request, to try a receiver.
	Test = "webhook.test"
)

// Event is something to tell a receiver.
type Event struct {
	Name      string
	AccountID string
	URL       string
	// Secret signs the deliveries. Empty means the account's secret.
	Secret string
	// Data becomes the payload's "data" object.
	Data any
}

// Emit queues an event in the transaction that makes it true, so that the two
// are saved together or not at all.
func Emit(ctx context.Context, tx *store.Tx, e Event) (store.Delivery, error) {
	now := time.Now().UTC()
	d := store.Delivery{
		ID: store.NewID("wh"), AccountID: e.AccountID, Event: e.Name, URL: e.URL, Secret: e.Secret,
		Status: store.DeliveryPending, NextAttemptAt: now, CreatedAt: now,
	}
	var err error
	if d.Payload, err = envelope(d, e.Data); err != nil {
		return d, err
	}
	if err := tx.InsertDelivery(ctx, d); err != nil {
		return d, err
	}
	return d, tx.Enqueue(ctx, jobFor(d))
}

// envelope writes the payload exactly as JavaScript's JSON.stringify would, since
// many receivers check the signature over the body that they parsed and wrote again.
func envelope(d store.Delivery, data any) (string, error) {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(struct {
		Event     string `json:"event"`
		Timestamp string `json:"timestamp"`
		WebhookID string `json:"webhook_id"`
		Data      any    `json:"data"`
	}{d.Event, d.CreatedAt.Format(time.RFC3339), d.ID, data})
	// Go always escapes these three. The first pair steps over an escaped backslash.
	literal := strings.NewReplacer(`\\`, `\\`, `\u2028`, "\u2028", `\u2029`, "\u2029", `\ufffd`, "\ufffd")
	return literal.Replace(strings.TrimSuffix(body.String(), "\n")), err
}

// sign returns the X-Webhook-Signature for a payload sent with the given X-Webhook-Timestamp.
func sign(secret, timestamp, payload string) string {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(timestamp + "." + payload))
	return "sha256=" + hex.EncodeToString(mac.Sum(nil))
}

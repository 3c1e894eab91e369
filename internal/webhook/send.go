package webhook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"sitelens/internal/store"
)

const (
	queueName = "webhooks"
	// senders is high because a dead receiver holds one for the whole sendTimeout.
	senders     = 64
	sendTimeout = 10 * time.Second
	refFormat   = "%s %s %d" // account, delivery, round
)

// Queue is the job queue that sends the deliveries.
func (s *Service) Queue() store.Queue {
	return store.Queue{Name: queueName, Workers: senders, Handle: s.deliver}
}

func jobFor(d store.Delivery) store.Job {
	return store.Job{Queue: queueName, Ref: fmt.Sprintf(refFormat, d.AccountID, d.ID, d.Round)}
}

// deliver makes a delivery's next attempt. Count and schedule are kept in the
// delivery's own row, so an attempt cut short by a crash is not one of the five.
func (s *Service) deliver(ctx context.Context, ref string) error {
	var (
		accountID, id string
		round         int
	)
	if _, err := fmt.Sscanf(ref, refFormat, &accountID, &id, &round); err != nil {
		return err
	}
	d, err := s.db.Delivery(ctx, accountID, id)
	switch {
	case errors.Is(err, store.ErrNotFound):
		return nil
	case err != nil:
		return err
	case d.Status != store.DeliveryPending || d.Round != round:
		return nil
	case d.Attempts > 0 && time.Now().Before(d.NextAttemptAt):
		return store.RunAgain(time.Until(d.NextAttemptAt))
	}
	owner, err := s.db.Account(ctx, accountID)
	if err != nil {
		return err
	}

	attempt := s.send(ctx, d, cmp.Or(d.Secret, owner.WebhookSecret))
	d.Attempts++
	d.NextAttemptAt = time.Time{}
	switch {
	case attempt.Error == "":
		d.Status = store.DeliveryDelivered
	case d.Attempts > len(s.cfg.Delays):
		d.Status = store.DeliveryFailed
	default:
		d.NextAttemptAt = time.Now().Add(s.cfg.Delays[d.Attempts-1])
	}
	if err := s.db.Write(ctx, func(tx *store.Tx) error { return tx.RecordAttempt(ctx, d, attempt) }); err != nil {
		return err
	}
	if d.Status == store.DeliveryPending {
		return store.RunAgain(time.Until(d.NextAttemptAt))
	}
	return nil
}

func (s *Service) send(ctx context.Context, d store.Delivery, secret string) store.Attempt {
	attempt := store.Attempt{SentAt: time.Now()}
	status, err := s.post(ctx, d, secret, strconv.FormatInt(attempt.SentAt.Unix(), 10))
	attempt.StatusCode, attempt.DurationMS = status, time.Since(attempt.SentAt).Milliseconds()
	var request *url.Error
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		attempt.Error = fmt.Sprintf("no answer within %v", sendTimeout)
	case errors.As(err, &request):
		attempt.Error = request.Err.Error() // without the URL, which may hold a token
	case err != nil:
		attempt.Error = err.Error()
	case status/100 == 3:
		attempt.Error = fmt.Sprintf("the receiver answered %d, and redirects are not followed", status)
	case status/100 != 2:
		attempt.Error = fmt.Sprintf("the receiver answered %d", status)
	}
	return attempt
}

func (s *Service) post(ctx context.Context, d store.Delivery, secret, timestamp string) (status int, err error) {
	ctx, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, d.URL, strings.NewReader(d.Payload))
	if err != nil {
		return 0, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "sitelens-webhook")
	request.Header.Set("X-Webhook-Timestamp", timestamp)
	request.Header.Set("X-Webhook-Signature", sign(secret, timestamp, d.Payload))
	response, err := s.cfg.Network.Guarded().Do(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	// Reading a short body lets the connection be used again. Only the status counts.
	_, _ = io.CopyN(io.Discard, response.Body, 4<<10)
	return response.StatusCode, nil
}

package dashboard

import (
	"slices"
	"time"

	"sitelens/internal/store"
)

func (d *dashboard) addWebhooks() {
	d.page("webhooks", members, d.webhooksPage)
	d.form("webhooks", members, d.setWebhookURL, d.webhooksPage)
	d.form("webhooks/secret", members, d.rotateWebhookSecret, d.webhooksPage)
	d.form("webhooks/test", members, d.testWebhook, d.webhooksPage)
	d.page("webhooks/{id}", members, d.deliveryPage)
	d.form("webhooks/{id}/resend", members, d.resendDelivery, d.deliveryPage)
}

// isImminent tells a delivery that is worth watching from one that waits for a late retry.
func isImminent(d store.Delivery) bool {
	return d.Status == store.DeliveryPending && time.Until(d.NextAttemptAt) < time.Minute
}

func (d *dashboard) webhooksPage(r *request) error {
	deliveries, err := d.Webhooks.List(r.ctx, r.Account.ID, newestFirst(r))
	if err != nil {
		return err
	}
	r.follow(slices.ContainsFunc(deliveries, isImminent))
	return r.show("webhooks", "Webhooks", deliveries)
}

func (d *dashboard) setWebhookURL(r *request) error {
	_, err := d.Webhooks.SetURL(r.ctx, r.Account.ID, r.Field("url"))
	return r.finish(err, "webhooks", saved)
}

func (d *dashboard) rotateWebhookSecret(r *request) error {
	_, err := d.Webhooks.RotateSecret(r.ctx, r.Account.ID)
	return r.finish(err, "webhooks", secretRotated)
}

func (d *dashboard) testWebhook(r *request) error {
	delivery, err := d.Webhooks.SendTest(r.ctx, r.Account.ID)
	return r.finish(err, "webhooks/"+delivery.ID, deliveryQueued)
}

func (d *dashboard) resendDelivery(r *request) error {
	delivery, err := d.Webhooks.Resend(r.ctx, r.Account.ID, r.pathID())
	return r.finish(err, "webhooks/"+delivery.ID, deliveryQueued)
}

func (d *dashboard) deliveryPage(r *request) error {
	delivery, attempts, err := d.Webhooks.Get(r.ctx, r.Account.ID, r.pathID())
	if err != nil {
		return err
	}
	r.follow(isImminent(delivery))
	return r.show("delivery", delivery.Event, struct {
		store.Delivery
		Log []store.Attempt
	}{delivery, attempts})
}

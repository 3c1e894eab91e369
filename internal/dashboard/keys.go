package dashboard

import (
	"net/url"
	"slices"
	"time"

	"sitelens/internal/lookup"
	"sitelens/internal/store"
)

func (d *dashboard) addKeys() {
	d.page("keys", members, d.keysPage)
	d.form("keys", members, d.createKey, d.keysPage)
	d.form("keys/{id}/rotate", members, d.rotateKey, d.keysPage)
	d.form("keys/{id}/revoke", members, d.revokeKey, d.keysPage)
}

func (d *dashboard) keysPage(r *request) error {
	keys, err := d.Accounts.Keys(r.ctx, r.Account.ID)
	if err != nil {
		return err
	}
	var data struct{ Working, Ended []store.Key }
	for _, key := range slices.Backward(keys) {
		if key.Active(time.Now()) {
			data.Working = append(data.Working, key)
		} else {
			data.Ended = append(data.Ended, key)
		}
	}
	return r.show("keys", "API keys", data)
}

func (d *dashboard) createKey(r *request) error {
	key, value, err := d.Accounts.CreateKey(r.ctx, r.Account.ID, r.Field("name"))
	if err != nil {
		return err
	}
	r.revealKey("New key: "+key.Name, value)
	return d.keysPage(r)
}

func (d *dashboard) rotateKey(r *request) error {
	grace, err := time.ParseDuration(r.Field("grace"))
	if err != nil {
		return lookup.Invalid("choose how long the old key goes on working")
	}
	key, value, err := d.Accounts.RotateKey(r.ctx, r.Account.ID, r.pathID(), grace)
	if err != nil {
		return err
	}
	r.revealKey("Replacement key: "+key.Name, value)
	return d.keysPage(r)
}

func (d *dashboard) revokeKey(r *request) error {
	return r.finish(d.Accounts.RevokeKey(r.ctx, r.Account.ID, r.pathID()), "keys", keyRevoked)
}

func (r *request) revealKey(title, key string) {
	try := apiCall{textPath, url.Values{"data_type": {"text"}, "query": {"How to proof sourdough overnight"}}}
	r.Secret = &secret{
		Title: title, Value: key, Example: try.curl(r.BaseURL, key),
		Advice: "Copy it now. Only its hash is stored, so it cannot be shown again.",
	}
}

package v1api

import (
	"bytes"
	"context"

	"sitelens/internal/batch"
	"sitelens/internal/wire"
)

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
	return b.accept(ctx, c, batch.Request{
		Inputs: inputs, Name: c.Params["name"], WebhookURL: c.Params["webhook_url"], WebhookSecret: c.Params["webhook_secret"],
	})
}

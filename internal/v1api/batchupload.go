package v1api

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"mime"
	"mime/multipart"

	"sitelens/internal/batch"
	"sitelens/internal/lookup"
	"sitelens/internal/wire"
)

// upload takes a list as the whole body, or as the file of a multipart form.
// Its options come in the query string or as the form's other fields.
func (b batchAPI) upload(ctx context.Context, c *wire.Call) (any, error) {
	file, err := readBody(c.Request.Body)
	if err != nil {
		return nil, err
	}
	if mediaType, details, _ := mime.ParseMediaType(c.Request.Header.Get("Content-Type")); mediaType == "multipart/form-data" {
		if file, err = readUploadForm(multipart.NewReader(bytes.NewReader(file), details["boundary"]), c.Params); err != nil {
			return nil, err
		}
	}
	inputs, err := batch.ReadInputs(bytes.NewReader(file), c.Params["column"])
	if err != nil {
		return nil, asRefusal(err)
	}
	return b.accept(ctx, c, batch.Request{
		Inputs: inputs, Name: c.Params["name"], WebhookURL: c.Params["webhook_url"], WebhookSecret: c.Params["webhook_secret"],
	})
}

// readUploadForm returns the form's one file, and adds its other fields to params.
func readUploadForm(form *multipart.Reader, params wire.Params) (file []byte, err error) {
	const mostParts = 20
	files := 0
	for parts := 0; ; parts++ {
		part, err := form.NextPart()
		if err == io.EOF { //nolint:errorlint // a wrapped EOF is a cut-off body
			break
		}
		if err != nil {
			return nil, lookup.Invalid("the body is not a valid multipart form: %v", err)
		}
		if parts == mostParts {
			return nil, lookup.Invalid("the form has more than %d fields", mostParts)
		}
		value, err := readBody(part)
		if err != nil {
			return nil, err
		}
		if part.FormName() != "file" && part.FileName() == "" {
			params[part.FormName()] = string(value)
			continue
		}
		file, files = value, files+1
		params["name"] = cmp.Or(params["name"], part.FileName())
	}
	if files != 1 {
		return nil, lookup.Invalid("the form needs one file, in the field \"file\", and has %d", files)
	}
	return file, nil
}

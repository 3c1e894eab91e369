package v1api

import (
	"bytes"
	"cmp"
	"io"
	"mime"
	"mime/multipart"

	"sitelens/internal/lookup"
	"sitelens/internal/wire"
)

// readUpload returns a file that is the whole body, or the one file of a multipart form.
func readUpload(c *wire.Call) ([]byte, error) {
	body, err := readBody(c.Request.Body)
	if mediaType, details, _ := mime.ParseMediaType(c.Request.Header.Get("Content-Type")); err == nil && mediaType == "multipart/form-data" {
		return readUploadForm(multipart.NewReader(bytes.NewReader(body), details["boundary"]), c.Params)
	}
	return body, err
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

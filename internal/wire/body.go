package wire

import (
	"bytes"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/http"

	"sitelens/internal/lookup"
)

// ReadBody reads a whole request body, up to the server's limit.
func ReadBody(r *http.Request) ([]byte, error) {
	body, err := io.ReadAll(r.Body)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); err != nil && !tooLarge {
		err = lookup.Invalid("the request body could not be read")
	}
	return body, err
}

// TrimJSON drops the byte order mark that Windows tools put before a JSON document, and any space.
func TrimJSON(body []byte) []byte { return bytes.TrimSpace(bytes.TrimPrefix(body, []byte("\ufeff"))) }

// Part is a field or a file of a multipart form.
type Part struct {
	Name, FileName string
	Value          []byte
}

// Parts splits r's body if it is a multipart form. After an error it has the parts that came before.
func Parts(r *http.Request, body []byte) (parts []Part, isForm bool, err error) {
	mediaType, details, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	if mediaType != "multipart/form-data" {
		return nil, false, nil
	}
	form := multipart.NewReader(bytes.NewReader(body), details["boundary"])
	for range maxParams {
		part, err := form.NextPart()
		if err == io.EOF { //nolint:errorlint // a wrapped EOF is a cut-off body
			return parts, true, nil
		}
		var value []byte
		if err == nil {
			value, err = io.ReadAll(part)
		}
		if err != nil {
			return parts, true, lookup.Invalid("the body is not a valid multipart form: %v", err)
		}
		parts = append(parts, Part{part.FormName(), part.FileName(), value})
	}
	return parts, true, lookup.Invalid("the form has too many fields")
}

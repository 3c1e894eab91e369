package fetch

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
)

// Decode turns a page's bytes into text. contentType is "" for a saved file.
func Decode(body []byte, contentType string) string {
	// Nearly every page is UTF-8 already, whether or not it says so in time.
	if !utf8.Valid(body) {
		enc, _, _ := charset.DetermineEncoding(body, contentType)
		body, _ = enc.NewDecoder().Bytes(body) // decoders replace bad bytes and do not fail
	}
	return string(bytes.TrimPrefix(body, []byte("\uFEFF")))
}

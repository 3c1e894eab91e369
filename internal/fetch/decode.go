package fetch

import (
	"bytes"
	"regexp"
	"sync"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
)

var metaCharset = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<(?i:meta\s[^>]*charset)[^>]*>`) })

// Decode turns a page's bytes into text. contentType is "" for a saved file.
func Decode(body []byte, contentType string) string {
	// Nearly every page is UTF-8 already, whether or not it says so in time.
	if !utf8.Valid(body) {
		// The library looks at 1,024 bytes only, and the meta tag may come later.
		meta := body
		if tag := metaCharset().Find(body); tag != nil {
			meta = tag
		}
		enc, _, _ := charset.DetermineEncoding(meta, contentType)
		body, _ = enc.NewDecoder().Bytes(body) // decoders replace bad bytes and do not fail
	}
	return string(bytes.TrimPrefix(body, []byte("\uFEFF")))
}

package fetch

import (
	"slices"
	"strings"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode turns a page's bytes into text. contentType is "" for a saved file.
func Decode(body []byte, contentType string) string {
	// The library judges by the first 1,024 bytes. Shown one UTF-8 letter first,
	// it takes an undeclared ASCII start for UTF-8 and not for Windows-1252.
	enc, name, _ := charset.DetermineEncoding(slices.Concat([]byte("é"), body[:min(len(body), 1024)]), contentType)
	if name == "utf-8" {
		enc = encoding.Nop // its decoder would only copy, a byte at a time
	}
	var text strings.Builder
	text.Grow(len(body))
	w := transform.NewWriter(&text, unicode.BOMOverride(enc.NewDecoder()))
	_, _ = w.Write(body) // decoders replace bad bytes and do not fail
	_ = w.Close()
	return text.String()
}

package wire

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"strings"

	"sitelens/internal/lookup"
)

// maxParams keeps a body of nothing but separators from filling a map.
const maxParams = 1000

// Params holds a call's parameters. The last of a repeated name wins.
type Params map[string]string

// Flag reports whether a switch is on.
func (p Params) Flag(name string) bool {
	value := strings.ToLower(strings.TrimSpace(p[name]))
	return value == "1" || value == "true" || value == "yes" || value == "on"
}

// List splits a comma-separated parameter into lower-case words.
func (p Params) List(name string) []string {
	return strings.FieldsFunc(strings.ToLower(p[name]), func(r rune) bool { return r == ',' || r == ' ' })
}

// QueryParams reads the query string.
func QueryParams(r *http.Request) Params {
	p := Params{}
	p.addForm(r.URL.RawQuery)
	return p
}

// FormParams reads the query string and then the body, which may be a URL-encoded
// form, a multipart form or a JSON object. After an error it has what came before.
func FormParams(r *http.Request) (Params, error) {
	p := QueryParams(r)
	body, err := io.ReadAll(r.Body)
	if err != nil {
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			return p, err
		}
		return p, lookup.Invalid("the request body could not be read")
	}
	mediaType, details, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	switch {
	case mediaType == "multipart/form-data":
		err = p.addMultipart(multipart.NewReader(bytes.NewReader(body), details["boundary"]))
	case mediaType == "application/json" && bytes.HasPrefix(bytes.TrimSpace(body), []byte("{")):
		err = p.addJSON(body)
	default:
		p.addForm(string(body))
	}
	if err != nil {
		return p, lookup.Invalid("the request body is not valid %s: %v", mediaType, err)
	}
	return p, nil
}

// addForm keeps a raw "%" or ";", which clients send and net/url would drop with the whole value.
func (p Params) addForm(form string) {
	for pair := range strings.SplitSeq(form, "&") {
		if name, value, ok := strings.Cut(pair, "="); ok && len(p) < maxParams {
			p[unescape(name)] = unescape(value)
		}
	}
}

func unescape(s string) string {
	if !strings.ContainsAny(s, "%+") {
		return s
	}
	out := make([]byte, 0, len(s))
	for i := 0; i < len(s); i++ {
		c := s[i]
		if c == '+' {
			c = ' '
		} else if c == '%' && i+2 < len(s) {
			var decoded [1]byte
			if _, err := hex.Decode(decoded[:], []byte{s[i+1], s[i+2]}); err == nil {
				c, i = decoded[0], i+2
			}
		}
		out = append(out, c)
	}
	return string(out)
}

func (p Params) addMultipart(parts *multipart.Reader) error {
	for range maxParams {
		part, err := parts.NextPart()
		if err == io.EOF { //nolint:errorlint // a wrapped EOF is a cut-off body
			break
		}
		if err != nil {
			return err
		}
		value, err := io.ReadAll(part)
		if err != nil {
			return err
		}
		p[part.FormName()] = string(value)
	}
	return nil
}

func (p Params) addJSON(body []byte) error {
	var object map[string]any
	if err := json.Unmarshal(body, &object); err != nil {
		return err
	}
	for name, value := range object {
		switch value.(type) {
		case string, float64, bool:
			p[name] = fmt.Sprint(value)
		}
	}
	return nil
}

// AsID replaces what no id holds, since PostgreSQL fails on some such text where it should find nothing.
func AsID(text string) string {
	return strings.Map(func(r rune) rune {
		if r <= ' ' || r > '~' {
			return '?'
		}
		return r
	}, text)
}

// BaseURL is the start of links in a reply: publicURL if it is set, else the address that r came to.
func BaseURL(r *http.Request, publicURL string) string {
	switch {
	case publicURL != "":
		return publicURL
	case r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https":
		return "https://" + r.Host
	}
	return "http://" + r.Host
}

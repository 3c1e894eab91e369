package wire

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"net/http"
	"strings"

	"sitelens/internal/lookup"
)

const (
	// maxParams keeps a body of nothing but separators from filling a map.
	maxParams = 1000
	// maxListBytes keeps the joining of a repeated list from taking quadratic time.
	maxListBytes = 4 << 10
)

// Params holds a call's parameters. The last of a repeated name wins, except in a list.
type Params map[string]string

// isList names the parameters that hold several words. Clients send them joined by commas, repeated or as a JSON array.
func isList(name string) bool { return name == "include" || name == "taxonomies" }

// Set adds a parameter.
func (p Params) Set(name, value string) {
	earlier, repeated := p[name]
	switch {
	case repeated && isList(name) && len(earlier) < maxListBytes:
		p[name] = earlier + "," + value
	case repeated || len(p) < maxParams:
		p[name] = value
	}
}

// Word returns a parameter that names a choice, in lower case.
func (p Params) Word(name string) string { return strings.ToLower(strings.TrimSpace(p[name])) }

// Flag reports whether a switch is on.
func (p Params) Flag(name string) bool {
	value := p.Word(name)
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
	body, err := ReadBody(r)
	if err != nil {
		return p, err
	}
	parts, isForm, err := Parts(r, body)
	for _, part := range parts {
		p.Set(part.Name, string(part.Value))
	}
	if isForm {
		return p, err
	}
	// The content type is no guide: curl -d calls JSON a form, and some clients call a form JSON.
	if object := TrimJSON(body); bytes.HasPrefix(object, []byte("{")) {
		return p, p.addJSON(object)
	}
	p.addForm(string(body))
	return p, nil
}

// addForm keeps a raw "%" or ";", which clients send and net/url would drop with the whole value.
func (p Params) addForm(form string) {
	for pair := range strings.SplitSeq(form, "&") {
		if name, value, ok := strings.Cut(pair, "="); ok {
			p.Set(unescape(name), unescape(value))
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

func (p Params) addJSON(body []byte) error {
	var object map[string]json.RawMessage
	if err := json.Unmarshal(body, &object); err != nil {
		return lookup.Invalid("the body is not valid JSON: %v", err)
	}
	for name, raw := range object {
		var (
			text  string
			words []string
		)
		switch {
		case raw[0] == '"' && json.Unmarshal(raw, &text) == nil:
			p.Set(name, text)
		case isList(name) && json.Unmarshal(raw, &words) == nil:
			p.Set(name, strings.Join(words, ","))
		case !bytes.ContainsAny(raw[:1], "[{n"): // a number, true or false
			p.Set(name, string(raw))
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

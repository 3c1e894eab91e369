package v1api

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"net/http"

	"sitelens/internal/wire"
)

// xmlOf writes a reply's JSON as XML: an element for each member, an <item> for each entry
// of a list, and nil="true" for null. Member names must be ours, and never a page's.
func xmlOf(root string, reply any) (http.Handler, error) {
	data, err := wire.Marshal(reply)
	if err != nil {
		return nil, err
	}
	in := json.NewDecoder(bytes.NewReader(data))
	in.UseNumber()
	body := bytes.NewBufferString(xml.Header)
	if err := writeElement(body, in, root); err != nil {
		return nil, err
	}
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/xml; charset=utf-8")
		_, _ = w.Write(body.Bytes())
	}), nil
}

func writeElement(out *bytes.Buffer, in *json.Decoder, name string) error {
	token, err := in.Token()
	if err != nil {
		return err
	}
	if token == nil {
		out.WriteString("<" + name + ` nil="true"/>`)
		return nil
	}
	out.WriteString("<" + name + ">")
	defer out.WriteString("</" + name + ">")
	opening, nested := token.(json.Delim)
	if !nested {
		return xml.EscapeText(out, fmt.Append(nil, token))
	}
	for in.More() {
		var child json.Token = "item"
		if opening == '{' {
			if child, err = in.Token(); err != nil {
				return err
			}
		}
		if err := writeElement(out, in, fmt.Sprint(child)); err != nil {
			return err
		}
	}
	_, err = in.Token()
	return err
}

package v1api

import (
	"cmp"

	"sitelens/internal/lookup"
	"sitelens/internal/wire"
)

// readUpload returns a file that is the whole body, or the one file of a multipart
// form, whose other fields then join the call's parameters.
func readUpload(c *wire.Call) (file []byte, err error) {
	body, err := wire.ReadBody(c.Request)
	if err != nil {
		return nil, err
	}
	parts, isForm, err := wire.Parts(c.Request, body)
	if err != nil || !isForm {
		return body, err
	}
	files := 0
	for _, part := range parts {
		if part.Name != "file" && part.FileName == "" {
			c.Params.Set(part.Name, string(part.Value))
			continue
		}
		file, files = part.Value, files+1
		c.Params["name"] = cmp.Or(c.Params["name"], part.FileName)
	}
	if files != 1 {
		return nil, lookup.Invalid("the form needs one file, in the field \"file\", and has %d", files)
	}
	return file, nil
}

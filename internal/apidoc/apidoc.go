// Package apidoc serves the OpenAPI description, and a reference page made from it.
package apidoc

import (
	"bytes"
	_ "embed"
	"html/template"
	"net/http"
	"strings"
	"sync"

	"sitelens/api"
	"sitelens/internal/wire"
)

//go:embed reference.html
var pageTemplate string

// Add registers /openapi.yaml and /docs, which need no key.
func Add(router wire.Router) {
	router.Handle("GET /openapi.yaml", http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/yaml")
		w.Header().Set("Access-Control-Allow-Origin", "*")
		_, _ = w.Write(api.OpenAPI)
	}))
	page := sync.OnceValues(render)
	router.Handle("GET /docs", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := page()
		if err != nil {
			http.Error(w, wire.Explain(r.Context(), err).Message, http.StatusInternalServerError)
			return
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'")
		_, _ = w.Write(body)
	}))
}

func render() ([]byte, error) {
	doc, err := parse(api.OpenAPI)
	if err != nil {
		return nil, err
	}
	t, err := template.New("").Funcs(template.FuncMap{"prose": prose, "split": strings.Split, "upper": strings.ToUpper}).Parse(pageTemplate)
	if err != nil {
		return nil, err
	}
	var page bytes.Buffer
	err = t.Execute(&page, doc)
	return page.Bytes(), err
}

// prose turns `backticks`, the only Markdown that the description uses, into code.
func prose(text string) template.HTML {
	parts := strings.Split(template.HTMLEscapeString(text), "`")
	for i := 1; i < len(parts); i += 2 {
		parts[i] = "<code>" + parts[i] + "</code>"
	}
	return template.HTML(strings.Join(parts, ""))
}

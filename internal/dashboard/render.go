package dashboard

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"html/template"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"sync"

	"sitelens/internal/wire"
)

//go:embed templates static
var files embed.FS

// pages holds each file of templates/pages, joined with the layout and the parts.
var pages = sync.OnceValue(func() map[string]*template.Template {
	base := template.Must(template.New("").Funcs(templateFuncs()).ParseFS(files, "templates/*.html"))
	names, _ := fs.Glob(files, "templates/pages/*.html") // the pattern is well formed
	all := map[string]*template.Template{}
	for _, name := range names {
		all[strings.TrimSuffix(path.Base(name), ".html")] = template.Must(template.Must(base.Clone()).ParseFS(files, name))
	}
	return all
})

// show writes a page, whole or not at all.
func (r *request) show(page, title string, data any) error {
	r.Title, r.Data = title, data
	var body bytes.Buffer
	if err := pages()[page].ExecuteTemplate(&body, "layout", r); err != nil {
		return err
	}
	r.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	if r.Problem != nil {
		r.w.WriteHeader(r.Problem.Status)
	}
	_, _ = body.WriteTo(r.w) // fails only when the browser has left
	return nil
}

func (r *request) showError(err error) {
	r.Problem, r.RefreshSeconds = r.explain(err), 0
	title := "Something went wrong"
	switch r.Problem.Status {
	case http.StatusNotFound:
		title = "Not found"
	case http.StatusForbidden:
		title = "Not allowed"
	}
	if err := r.show("error", title, nil); err != nil {
		http.Error(r.w, wire.Explain(r.ctx, err).Message, http.StatusInternalServerError)
	}
}

// staticVersion changes with the static files, so browsers may keep them for good.
var staticVersion = sync.OnceValue(func() string {
	digest := sha256.New()
	names, _ := fs.Glob(files, "static/*")
	for _, name := range names {
		content, _ := files.ReadFile(name) // embedded, so it is there
		digest.Write(content)
	}
	return hex.EncodeToString(digest.Sum(nil)[:6])
})

func staticURL(name string) string { return Root + "static/" + name + "?v=" + staticVersion() }

func serveStatic(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("file")
	// The system's table of types is wrong on some Windows machines.
	kind := map[string]string{".css": "text/css; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".svg": "image/svg+xml"}[path.Ext(name)]
	content, err := files.ReadFile("static/" + name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", kind)
	// During an upgrade, a node may be asked for another release's version.
	if r.URL.Query().Get("v") == staticVersion() {
		w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	_, _ = w.Write(content)
}

// follow makes the page renew itself while work is in progress. A refused form
// stays as it is, since its address cannot be opened again.
func (r *request) follow(inProgress bool) {
	if inProgress && r.raw.Method == http.MethodGet {
		r.RefreshSeconds = 1
	}
}

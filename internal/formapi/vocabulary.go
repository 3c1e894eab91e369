package formapi

import (
	_ "embed"
	"html/template"
	"net/http"
	"sync"

	"sitelens/internal/audience"
	"sitelens/internal/wire"
)

//go:embed vocabulary.html
var vocabularyHTML string

var vocabularyPage = sync.OnceValue(func() *template.Template { return template.Must(template.New("").Parse(vocabularyHTML)) })

type vocabularyReply struct {
	Version  string              `json:"vocab_version"`
	Fields   map[string][]string `json:"fields"`
	Labels   map[string]string   `json:"labels"`
	IAB      map[string][]string `json:"iab_audience_ids"`
	Withheld []string            `json:"withheld"`
	Status   int                 `json:"status"`
}

func serveVocabulary(w http.ResponseWriter, r *http.Request) {
	reply := vocabularyReply{
		Version: audience.VocabularyVersion, Status: http.StatusOK,
		Fields: map[string][]string{"confidence": {string(audience.Low), string(audience.Medium), string(audience.High)}},
		Labels: map[string]string{}, IAB: map[string][]string{},
	}
	for _, field := range audience.Vocabulary() {
		for _, term := range field.Terms {
			reply.Fields[field.Name], reply.Labels[term.Code] = append(reply.Fields[field.Name], term.Code), term.Label
			if len(term.IAB) > 0 {
				reply.IAB[term.Code] = term.IAB
			}
			if term.Withheld {
				reply.Withheld = append(reply.Withheld, term.Code)
			}
		}
	}
	wire.JSON{Status: http.StatusOK, Body: reply}.ServeHTTP(w, r)
}

func serveVocabularyPage(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'")
	// The data is fixed, so the only error is a client that has left.
	_ = vocabularyPage().Execute(w, map[string]any{"Version": audience.VocabularyVersion, "Fields": audience.Vocabulary()})
}

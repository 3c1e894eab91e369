package testenv

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/text/encoding/htmlindex"
)

// SavedPage is one real page of the evaluation data.
type SavedPage struct {
	File     string              `json:"file"`
	URL      string              `json:"url"`
	Kind     string              `json:"kind"` // home, article, bot_wall, parked...
	Lang     string              `json:"lang"`
	Tags     []string            `json:"tags"`
	Encoding string              `json:"encoding"`
	Status   int                 `json:"status"` // 0 where it was not recorded
	Headers  map[string][]string `json:"headers"`

	GoldTitle string `json:"gold_title"`
	GoldText  string `json:"gold_text"`

	// Index is the page's whole index line, for the rarer gold_ fields.
	Index json.RawMessage `json:"-"`
	// Body is the page as it was served, in Encoding.
	Body []byte `json:"-"`
}

// Pages reads all the saved pages.
func Pages(tb testing.TB) []SavedPage {
	tb.Helper()
	dir := Shared(tb, "pages")
	lines := decodeLines[json.RawMessage](tb, readFile(tb, filepath.Join(dir, "index.jsonl")))
	pages := make([]SavedPage, len(lines))
	for i, line := range lines {
		p := &pages[i]
		if err := json.Unmarshal(line, p); err != nil {
			tb.Fatal(err)
		}
		p.Index, p.Body = line, readFile(tb, filepath.Join(dir, p.File))
	}
	return pages
}

// HTML returns the page's markup as UTF-8.
func (p SavedPage) HTML() string {
	enc, err := htmlindex.Get(p.Encoding)
	if err != nil {
		panic(err)
	}
	text, err := enc.NewDecoder().Bytes(p.Body)
	if err != nil {
		panic(err)
	}
	return string(text)
}

// IsContent reports whether the page has something to read, as opposed to a
// wall, an error, a placeholder, a shell or a parked domain.
func (p SavedPage) IsContent() bool {
	return slices.Contains([]string{"home", "article", "other", "product", "forum", "listing", "company_page", "recipe", "docs"}, p.Kind)
}

// Header returns the response headers to serve the page with.
func (p SavedPage) Header() http.Header {
	header := http.Header{}
	for name, values := range p.Headers {
		header[http.CanonicalHeaderKey(name)] = values
	}
	header.Set("Content-Type", "text/html; charset="+p.Encoding)
	return header
}

// Example holds the fields that every labelled dataset shares.
type Example struct {
	ID     string   `json:"id"`
	Text   string   `json:"text"`
	URL    string   `json:"url"`
	Domain string   `json:"domain"`
	Lang   string   `json:"lang"`
	Labels []string `json:"labels"`
}

// Dataset reads a split ("dev" or "train") of a labelled dataset. T is Example,
// or a struct that embeds it to read further fields.
func Dataset[T any](tb testing.TB, name, split string) []T {
	tb.Helper()
	return decodeLines[T](tb, readFile(tb, Shared(tb, "datasets", name, split+".jsonl.gz")))
}

func decodeLines[T any](tb testing.TB, data []byte) []T {
	tb.Helper()
	var rows []T
	for dec := json.NewDecoder(bytes.NewReader(data)); dec.More(); {
		var row T
		if err := dec.Decode(&row); err != nil {
			tb.Fatal(err)
		}
		rows = append(rows, row)
	}
	return rows
}

// readFile unpacks a file whose name ends in .gz.
func readFile(tb testing.TB, path string) []byte {
	tb.Helper()
	data, err := os.ReadFile(path)
	if err == nil && filepath.Ext(path) == ".gz" {
		var zr *gzip.Reader
		if zr, err = gzip.NewReader(bytes.NewReader(data)); err == nil {
			data, err = io.ReadAll(zr)
		}
	}
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

package wire

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"sitelens/internal/lookup"
	"sitelens/internal/scored"
)

// Merged encodes as one JSON object with the members of all its parts. Nil parts are left out.
type Merged []any

// MarshalJSON implements json.Marshaler.
func (m Merged) MarshalJSON() ([]byte, error) { return Marshal(m) }

// Marshal encodes v compactly, without HTML escapes or a final newline.
func Marshal(v any) ([]byte, error) {
	buf := bytes.NewBuffer(make([]byte, 0, 2048))
	parts, merged := v.(Merged)
	if !merged {
		err := encode(buf, v)
		return buf.Bytes(), err
	}
	if err := parts.appendMembers(buf); err != nil || buf.Len() == 0 {
		return []byte("{}"), err
	}
	buf.Bytes()[0] = '{'
	return append(buf.Bytes(), '}'), nil
}

// appendMembers writes each object with a comma in place of its braces.
func (m Merged) appendMembers(buf *bytes.Buffer) error {
	for _, part := range m {
		if nested, ok := part.(Merged); ok {
			if err := nested.appendMembers(buf); err != nil {
				return err
			}
			continue
		}
		start := buf.Len()
		if err := encode(buf, part); err != nil {
			return err
		}
		switch object := buf.Bytes()[start:]; {
		case string(object) == "null" || string(object) == "{}":
			buf.Truncate(start)
		case object[0] != '{':
			return fmt.Errorf("a %T is not a JSON object", part)
		default:
			object[0] = ','
			buf.Truncate(buf.Len() - 1)
		}
	}
	return nil
}

func encode(buf *bytes.Buffer, v any) error {
	enc := json.NewEncoder(buf)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(v); err != nil {
		return err
	}
	buf.Truncate(buf.Len() - 1)
	return nil
}

// JSON is a reply with a status of its own.
type JSON struct {
	Status int
	Body   any
}

func (j JSON) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := Marshal(j.Body)
	if err != nil {
		p := Explain(r.Context(), err)
		j.Status = p.Status
		body, _ = Marshal(p)
	}
	w.Header()["Content-Type"] = []string{"application/json"}
	w.Header()["Content-Length"] = []string{strconv.Itoa(len(body) + 1)}
	if j.Status == http.StatusServiceUnavailable {
		w.Header().Set("Retry-After", "1")
	}
	w.WriteHeader(j.Status)
	_, _ = w.Write(append(body, '\n'))
}

// Meta describes a reply.
type Meta struct {
	RequestID        string        `json:"request_id"`
	CreditsUsed      int           `json:"credits_used"`
	ProcessingTimeMS int64         `json:"processing_time_ms"`
	Cached           bool          `json:"cached"`
	LastUpdated      string        `json:"last_updated"`
	Source           lookup.Source `json:"source"`
	Enrichment       any           `json:"enrichment,omitempty"`
}

// Meta describes the reply so far. Call it last.
func (c *Call) Meta(freshness lookup.Freshness, source lookup.Source) Meta {
	trace := TraceOf(c.Request.Context())
	return Meta{
		RequestID: trace.ID, CreditsUsed: c.cost, ProcessingTimeMS: time.Since(trace.Start).Milliseconds(),
		Cached: freshness.Cached, LastUpdated: freshness.Updated.UTC().Format(time.RFC3339), Source: source, Enrichment: c.Enrichment,
	}
}

// OrNull makes an unknown value encode as null.
func OrNull[T comparable](value T) *T {
	var unknown T
	if value == unknown {
		return nil
	}
	return &value
}

// Categorization is a lookup.Result as the v1 API, the command line and the MCP server show it.
type Categorization struct {
	Domain     *string           `json:"domain"`
	Categories []scored.Category `json:"categories"`
	V2         []scored.Category `json:"categories_v2"`
	Filtering  []scored.Category `json:"filtering_categories"`
	Language   *string           `json:"language"`
}

// CategorizationOf converts a result.
func CategorizationOf(r lookup.Result) Categorization {
	return Categorization{
		Domain: OrNull(r.Domain), Categories: scored.Categories(r.V3), V2: scored.Categories(r.V2), Filtering: scored.Categories(r.Filtering), Language: OrNull(r.Language),
	}
}

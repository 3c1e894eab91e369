// Package rank reads lists of the most popular sites, and remembers earlier
// ranks so that a trend can be told.
package rank

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"sitelens/internal/sortedlines"
	"sitelens/internal/sources"
)

// The kinds of list, told by their columns.
const (
	Majestic = "Majestic" // ranks by links, not visits
	Tranco   = "Tranco"   // and any other list of ranks and domains
	CrUX     = "CrUX"     // a rank is the end of a bucket: 1000, 5000, 10000...
)

// Source defines the rank list.
func Source() sources.Source[*List] {
	return sources.Source[*List]{
		Info: sources.Info{
			Name: "rank", Title: "Popularity ranks (Majestic Million)", Terms: "CC BY 3.0",
			URL: "https://downloads.majestic.com/majestic_million.csv", Every: 7 * 24 * time.Hour,
		},
		Convert: convert,
		Load:    load,
	}
}

// List is stored as one line of JSON and then a table whose values are up to
// three ranks: the current one, the earlier one and the one that will succeed that.
type List struct {
	Kind string `json:"kind"`
	// EarlierAt dates the earlier ranks. It is zero until a second, different copy has come.
	EarlierAt time.Time `json:"earlier_at,omitzero"`
	NextAt    time.Time `json:"next_at,omitzero"`

	rows sortedlines.Table
}

// Entry is a site's place. 1 is the most popular.
type Entry struct {
	Rank int
	// Earlier is its rank at List.EarlierAt, or 0 if it had none.
	Earlier int

	next int
}

// Lookup finds a normalized host, with or without "www.". A subdomain does not
// inherit its domain's rank.
func (l *List) Lookup(host string) (Entry, bool) {
	value, ok := l.rows.Get(strings.TrimPrefix(host, "www."))
	return parseEntry(value), ok
}

func parseEntry(value string) (e Entry) {
	for _, field := range []*int{&e.Rank, &e.Earlier, &e.next} {
		var cell string
		if cell, value, _ = strings.Cut(value, "\t"); cell != "" {
			*field, _ = strconv.Atoi(cell) // this package wrote it
		}
	}
	return e
}

func load(data []byte) (*List, error) {
	header, rows, _ := bytes.Cut(data, []byte{'\n'})
	l := &List{rows: rows}
	if err := json.Unmarshal(header, l); err != nil {
		return nil, fmt.Errorf("the rank list is damaged: %w", err)
	}
	return l, nil
}

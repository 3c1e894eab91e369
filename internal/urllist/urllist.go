// Package urllist reads lists of URLs or domains, in any format of package table.
package urllist

import (
	"io"
	"iter"
	"strings"

	"sitelens/internal/table"
	"sitelens/internal/weburl"
)

// Column finds the addresses in a table: under the header name if it is given,
// else under a usual header, else by how the values look.
func Column(name string) table.Column {
	if name != "" {
		return table.Column{Names: []string{name}, NeedsHeader: true}
	}
	return table.Column{
		Names: []string{
			"url", "urls", "page url", "website url", "site url", "domain", "domains", "domain name", "website", "websites",
			"site", "sites", "host", "hosts", "hostname", "homepage", "link", "links", "web address", "uri", "query",
		},
		Recognize: func(value string) bool {
			target, err := weburl.Parse(value)
			return err == nil && !strings.ContainsAny(value, "\t") && (!target.Bare || strings.Contains(target.Hostname(), "."))
		},
	}
}

// Row is one entry, as written: it may not be a valid address.
type Row struct {
	Line  int
	Value string
}

// Read streams the entries of r. column is "" unless the user named one. After a
// *table.RowError the list goes on; any other error is the last.
func Read(r io.Reader, column string) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		for row, err := range table.Read(r, Column(column)) {
			entry := Row{Line: row.Line}
			if len(row.Values) > 0 {
				entry.Value = row.Values[0]
			}
			if !yield(entry, err) {
				return
			}
		}
	}
}

// Package report words each analysis for the command line and for assistants: as JSON,
// as CSV cells and as lines for a terminal.
package report

import (
	"context"

	"sitelens/internal/bulk"
	"sitelens/internal/lookup"
)

// Analyser answers one question about a page or a text.
type Analyser struct {
	// Columns are the CSV headers of a report's cells.
	Columns []string
	run     func(context.Context, *lookup.Visit) (bulk.Report, error)
}

// With returns the function that answers a request through lookups. It is safe for concurrent use.
func (a Analyser) With(lookups *lookup.Service) func(context.Context, lookup.Request) (bulk.Report, error) {
	return func(ctx context.Context, req lookup.Request) (bulk.Report, error) {
		v, err := lookups.Visit(req)
		if err != nil {
			return bulk.Report{}, err
		}
		return a.run(ctx, v)
	}
}

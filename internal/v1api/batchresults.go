package v1api

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"

	"sitelens/internal/batch"
	"sitelens/internal/lookup"
	"sitelens/internal/store"
	"sitelens/internal/wire"
)

func (b batchAPI) results(ctx context.Context, c *wire.Call) (any, error) {
	found, err := b.batches.Get(ctx, c.Caller.Account.ID, pathID(c))
	if err != nil {
		return nil, noSuch("batch", err)
	}
	write, header := b.writeJSON, map[string]string{"Content-Type": "application/json"}
	switch strings.ToLower(c.Params["format"]) {
	case "", "json":
	case "csv":
		write = b.batches.WriteCSV
		header = map[string]string{"Content-Type": "text/csv; charset=utf-8", "Content-Disposition": `attachment; filename="` + found.ID + `.csv"`}
	default:
		return nil, lookup.Invalid("format must be json or csv")
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range header {
			w.Header().Set(name, value)
		}
		if err := write(r.Context(), w, found); err != nil {
			wire.TraceOf(r.Context()).Fault = err
			// Break the connection, or a cut-off list would pass for a whole one.
			panic(http.ErrAbortHandler)
		}
	}), nil
}

// writeJSON streams the rows. The counts come last, so that they describe
// exactly these rows even while the batch is running.
func (b batchAPI) writeJSON(ctx context.Context, w io.Writer, found store.Batch) error {
	out := bufio.NewWriterSize(w, 32<<10) // keeps its first error for the encoder or Flush to report
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	_, _ = fmt.Fprintf(out, `{"batch_id":%q,"status":%q,"total_domains":%d,"results":[`, found.ID, found.Status, found.Total)
	count, fields := map[string]int{}, batch.FurtherFields(found)
	for row, err := range b.batches.Rows(ctx, found) {
		if err != nil {
			return err
		}
		if len(count) > 0 {
			_ = out.WriteByte(',')
		}
		if err := encoder.Encode(rowReply(row, fields)); err != nil {
			return err
		}
		count[row.Status]++
	}
	_, _ = fmt.Fprintf(out, `],"successful":%d,"failed":%d}`+"\n", count[store.RowOK], count[store.RowFailed])
	return out.Flush()
}

// rowReply gives each further taxonomy the member that it has in a single call's reply.
func rowReply(row batch.Row, fields []string) any {
	if len(fields) == 0 {
		return row
	}
	further := make(map[string]any, len(fields))
	for i, field := range fields {
		further[field] = row.Further[i]
	}
	row.Further = nil
	return wire.Merged{row, further}
}

package batch

import (
	"context"
	"fmt"
	"io"
	"strings"

	"sitelens/internal/scored"
	"sitelens/internal/store"
	"sitelens/internal/table"
	"sitelens/internal/urllist"
)

// ReadInputs reads an uploaded CSV, text or JSON list. column names the column
// of addresses, or is empty to have it found. Errors wrap ErrInvalid.
func ReadInputs(r io.Reader, column string) ([]string, error) {
	var inputs []string
	for row, err := range urllist.Read(r, column) {
		if err != nil {
			return nil, fmt.Errorf("%w: %w", ErrInvalid, err)
		}
		if len(inputs) == MaxRows {
			return nil, fmt.Errorf("%w: the file has more than %d domains", ErrInvalid, MaxRows)
		}
		inputs = append(inputs, row.Value)
	}
	return inputs, nil
}

// WriteCSV writes a line for each row of a batch, in input order.
func (s *Service) WriteCSV(ctx context.Context, w io.Writer, b store.Batch) error {
	out := table.NewWriter(w)
	header := []string{"domain", "status", "category_id", "category", "confidence",
		"all_categories", "filtering_categories", "source", "error", "error_message"}
	if err := out.Write(append(header, FurtherFields(b)...)...); err != nil {
		return err
	}
	for row, err := range s.Rows(ctx, b) {
		if err != nil {
			return err
		}
		if err := out.Write(csvCells(row)...); err != nil {
			return err
		}
	}
	return out.Flush()
}

// FurtherFields names each list of a row's Further, as a column or a JSON member.
func FurtherFields(b store.Batch) []string {
	fields := make([]string, len(b.Taxonomies))
	for i, name := range b.Taxonomies {
		fields[i] = scored.Field(name)
	}
	return fields
}

func csvCells(row Row) []string {
	var (
		best       scored.Category
		confidence string
		failure    Failure
	)
	if len(row.Categories) > 0 {
		best = row.Categories[0]
		confidence = scored.FormatConfidence(best.Confidence)
	}
	if row.Error != nil {
		failure = *row.Error
	}
	cells := []string{row.Domain, row.Status, best.ID, best.Name, confidence,
		joinNames(row.Categories), joinNames(row.Filtering), row.Source, failure.Code, failure.Message}
	for _, list := range row.Further {
		cells = append(cells, joinNames(list))
	}
	return cells
}

func joinNames(categories []scored.Category) string {
	names := make([]string, len(categories))
	for i, c := range categories {
		names[i] = c.Name
	}
	return strings.Join(names, "|")
}

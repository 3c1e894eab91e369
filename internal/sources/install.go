package sources

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"

	"sitelens/internal/store"
)

var errEmpty = errors.New("it has no entries")

// Outcome says what a pull or an import did. After a failure only its bad lines are set.
type Outcome struct {
	// Changed is false if the stored copy was already the same.
	Changed           bool
	Entries, Rejected int
	// Problems describes the first rejected lines, each with its number.
	Problems []string
}

// Import replaces a source's copy with the files, folders or archives at paths.
// If they do not pass, nothing changes.
func (m *Manager) Import(ctx context.Context, name string, paths ...string) (Outcome, error) {
	e, db, err := m.open(ctx, name)
	if err != nil {
		return Outcome{}, err
	}
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = filepath.Base(path)
	}
	return e.install(ctx, db, store.Source{Origin: strings.Join(names, ", ")}, paths, 0)
}

// install validates the files and stores them as row, unless they have fewer than atLeast entries.
func (e *entry) install(ctx context.Context, db *store.DB, row store.Source, paths []string, atLeast int) (Outcome, error) {
	in := &Input{paths: paths, Now: time.Now()}
	// A previous copy that cannot be read must not stand in the way of its repair.
	if old, data, err := db.SourceCopy(ctx, e.Name); err == nil && old.Format == e.Format {
		in.Previous, in.PreviousAt = data, old.UpdatedAt
	}
	data, entries, err := e.prepare(in)
	outcome := Outcome{Rejected: in.rejected, Problems: in.problems}
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return outcome, fmt.Errorf("it is cut short: %w", err)
	case err != nil:
		return outcome, err
	case entries == 0:
		return outcome, errEmpty
	case in.rejected > max(entries, maxProblems):
		return outcome, fmt.Errorf("it is not in a known format: %d lines are bad and %d are good", in.rejected, entries)
	case entries < atLeast:
		return outcome, fmt.Errorf("it has only %d entries, under half of the last copy's; if that is right, pull it with --force", entries)
	}
	row.Name, row.Format, row.Entries, row.Rejected, row.CheckedAt = e.Name, e.Format, entries, in.rejected, in.Now
	outcome.Entries = entries
	outcome.Changed, err = db.PutSource(ctx, row, data)
	e.handle.Expire()
	return outcome, err
}

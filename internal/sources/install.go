package sources

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"sitelens/internal/store"
)

// shortList is the size below which a list is taken to be kept by hand, so that its halving means nothing.
const shortList = 20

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
// If they do not pass, or look like a part of the copy, nothing changes.
func (m *Manager) Import(ctx context.Context, name string, paths ...string) (Outcome, error) {
	return m.importFiles(ctx, name, paths, false)
}

// ForceImport is Import for files that are meant to be much smaller than the copy.
func (m *Manager) ForceImport(ctx context.Context, name string, paths ...string) (Outcome, error) {
	return m.importFiles(ctx, name, paths, true)
}

func (m *Manager) importFiles(ctx context.Context, name string, paths []string, force bool) (Outcome, error) {
	e, db, err := m.open(ctx, name)
	if err != nil {
		return Outcome{}, err
	}
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = filepath.Base(path)
	}
	return e.install(ctx, db, store.Source{Origin: strings.Join(names, ", ")}, paths, force)
}

// install validates the files and stores them as row.
func (e *entry) install(ctx context.Context, db *store.DB, row store.Source, paths []string, force bool) (Outcome, error) {
	in := &Input{paths: paths, Now: time.Now()}
	// A previous copy that cannot be read must not stand in the way of its repair.
	old, previous, err := db.SourceCopy(ctx, e.Name)
	if err == nil && old.Format == e.Format {
		in.Previous, in.PreviousAt = previous, old.UpdatedAt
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
	}
	row.Name, row.Format, row.Entries, row.Rejected, row.CheckedAt = e.Name, e.Format, entries, in.rejected, in.Now
	if err := checkShrinking(old, row, paths); err != nil && !force {
		return outcome, err
	}
	outcome.Entries = entries
	outcome.Changed, err = db.PutSource(ctx, row, data)
	e.handle.Expire()
	return outcome, err
}

// checkShrinking catches a file that broke off and still parses, which only its size and its end give away.
func checkShrinking(old, next store.Source, paths []string) error {
	pulled := next.OriginKey != ""
	switch {
	case next.Entries >= old.Entries || (old.Entries < shortList && (!pulled || next.OriginKey != old.OriginKey)):
	case 2*next.Entries < old.Entries:
		return fmt.Errorf("it has only %d entries, under half of the last copy's %d; if that is right, give --force", next.Entries, old.Entries)
	case !pulled && slices.ContainsFunc(paths, endsMidLine): // a publisher's list may well shrink a little, and lack its last newline
		return fmt.Errorf("it ends in the middle of a line, and has %d entries for the last copy's %d; if it is whole, give --force", next.Entries, old.Entries)
	}
	return nil
}

// endsMidLine is false for all but text files, and for JSON: those readers notice a missing end.
func endsMidLine(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return false
	}
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	head, last := make([]byte, min(info.Size(), 512)), make([]byte, 1)
	_, headErr := f.ReadAt(head, 0)
	_, lastErr := f.ReadAt(last, info.Size()-1)
	return headErr != nil || lastErr != nil || (strings.HasPrefix(http.DetectContentType(head), "text/") && !strings.ContainsAny(string(last), "\r\n\x00}]"))
}

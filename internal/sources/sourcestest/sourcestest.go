// Package sourcestest sets up data sources for tests.
package sourcestest

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"sitelens/internal/egress"
	"sitelens/internal/sources"
	"sitelens/internal/store"
	"sitelens/internal/store/storetest"
	"sitelens/internal/testenv"
)

// Manager returns an offline Manager on an empty store.
func Manager(tb testing.TB) *sources.Manager {
	tb.Helper()
	return On(tb, storetest.SQLite(tb), nil)
}

// On returns an offline Manager on db, which pulls only from urls.
func On(tb testing.TB, db *store.DB, urls map[string]string) *sources.Manager {
	tb.Helper()
	network, err := egress.New(egress.Config{Offline: true})
	testenv.Check(tb, err)
	tb.Cleanup(network.CloseIdleConnections)
	return sources.New(sources.Config{Store: func(context.Context) (*store.DB, error) { return db, nil }, Network: network, URLs: urls})
}

// File saves contents in a temporary folder and returns the path.
func File(tb testing.TB, name, contents string) string {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), name)
	testenv.Check(tb, os.WriteFile(path, []byte(contents), 0o600))
	return path
}

// Import installs contents as the copy of a registered source, whatever the size of the last one.
func Import(tb testing.TB, m *sources.Manager, source, contents string) sources.Outcome {
	tb.Helper()
	outcome, err := m.ForceImport(tb.Context(), source, File(tb, source+".txt", contents))
	testenv.Check(tb, err)
	return outcome
}

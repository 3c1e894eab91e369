// Package testenv gives tests the things that live outside the repository: the
// evaluation data, PostgreSQL, other programs and a stand-in for the web.
//
// A test that lacks one of them is skipped with the reason. Under CI=true it
// fails instead, so that a broken installation cannot pass unnoticed.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func missing(tb testing.TB, format string, args ...any) {
	tb.Helper()
	if os.Getenv("CI") == "true" {
		tb.Fatalf(format, args...)
	}
	tb.Skipf(format, args...)
}

// Root returns the repository's top folder.
func Root(tb testing.TB) string {
	tb.Helper()
	dir, err := os.Getwd()
	if err != nil {
		tb.Fatal(err)
	}
	for {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
		if filepath.Dir(dir) == dir {
			tb.Fatal("no go.mod above the working directory")
		}
		dir = filepath.Dir(dir)
	}
}

// Shared returns the path of a file or folder in the evaluation data, which is
// at $SITELENS_TEST_SHARED or in the folder "shared" beside the repository.
func Shared(tb testing.TB, elem ...string) string {
	tb.Helper()
	dir := os.Getenv("SITELENS_TEST_SHARED")
	if dir == "" {
		dir = filepath.Join(Root(tb), "..", "shared")
	}
	path := filepath.Join(dir, filepath.Join(elem...))
	if _, err := os.Stat(path); err != nil {
		missing(tb, "evaluation data not found (set SITELENS_TEST_SHARED): %v", err)
	}
	return path
}

// Program returns the path of the first of names that is on PATH.
func Program(tb testing.TB, names ...string) string {
	tb.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	missing(tb, "%s is not on PATH", names[0])
	return ""
}

// Chromium returns the path of the browser.
func Chromium(tb testing.TB) string {
	tb.Helper()
	return Program(tb, "chromium", "chromium-browser", "google-chrome")
}

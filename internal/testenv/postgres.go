package testenv

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
)

// Postgres creates an empty database on the server that the URL in
// $SITELENS_TEST_DATABASE names, and returns its URL. It is dropped after the test.
func Postgres(tb testing.TB) string {
	tb.Helper()
	server := os.Getenv("SITELENS_TEST_DATABASE")
	if server == "" {
		missing(tb, "SITELENS_TEST_DATABASE does not name a PostgreSQL server")
	}
	u, err := url.Parse(server)
	if err != nil {
		tb.Fatalf("SITELENS_TEST_DATABASE: %v", err)
	}
	name := "sitelens_test_" + strings.ToLower(rand.Text())
	if err := execOnce(server, "CREATE DATABASE "+name); err != nil {
		tb.Fatalf("creating a test database: %v", err)
	}
	tb.Cleanup(func() {
		if err := execOnce(server, "DROP DATABASE "+name+" WITH (FORCE)"); err != nil {
			tb.Errorf("dropping the test database: %v", err)
		}
	})
	u.Path = "/" + name
	return u.String()
}

func execOnce(server, statement string) error {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, server)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, statement)
	return err
}

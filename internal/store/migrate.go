package store

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"log/slog"

	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/rivermigrate"
)

// A released migration is never edited: a change to the schema is a new file.
//
//go:embed migrations/*.sql
var migrations embed.FS

func (e *engine) migrate(ctx context.Context) error {
	unlock, err := e.lockMigration(ctx)
	if err != nil {
		return err
	}
	defer unlock()

	if err := e.migrateTables(ctx); err != nil {
		return err
	}
	jobs, err := rivermigrate.New(e.jobDriver, &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return err
	}
	_, err = jobs.Migrate(ctx, rivermigrate.DirectionUp, nil)
	return err
}

func (e *engine) migrateTables(ctx context.Context) error {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	dialect := goose.DialectSQLite3
	if e.postgres {
		dialect = goose.DialectPostgres
	}
	provider, err := goose.NewProvider(dialect, e.writer, files, goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	stored, known, err := provider.GetVersions(ctx)
	if err != nil {
		return err
	}
	if stored > known {
		return fmt.Errorf("its schema is version %d and this sitelens knows only %d: upgrade sitelens", stored, known)
	}
	_, err = provider.Up(ctx)
	return err
}

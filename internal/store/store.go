// Package store keeps all durable state, in embedded SQLite or in PostgreSQL.
//
// Each entity has a file of methods on [Queries], which work alike on a [DB]
// and inside a [Tx], and each statement is one text for both databases:
//
//   - Placeholders are $1, $2 and so on.
//   - Column types are TEXT, BIGINT, DOUBLE PRECISION, BOOLEAN and BYTEA.
//   - Ids are text from [NewID]; times are Unix milliseconds (see millis).
//   - A row is locked by writing to it, since SQLite has no FOR UPDATE.
//
// A table made by a file in migrations/ is backed up and restored with no
// further code, provided that it is created after the tables it refers to.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
)

// FileName is the SQLite database's name inside the data folder.
const FileName = "sitelens.db"

var (
	// ErrNotFound means that no such row exists, or that it is another account's.
	ErrNotFound = errors.New("not found")
	// ErrExists means that a row with that name is already there.
	ErrExists = errors.New("already exists")
)

// Config says where the state lives.
type Config struct {
	// Dir holds the SQLite file. It is created if missing, and unused when URL is set.
	Dir string
	// URL names a PostgreSQL database. Empty means SQLite.
	URL string
	// Serving marks a server or worker. While one has the store open, [DB.Restore] refuses to run.
	Serving bool
	// Logger receives background failures. Nil discards them.
	Logger *slog.Logger
}

// DB is an open, migrated store. It is safe for concurrent use.
type DB struct {
	Queries
	engine  *engine
	log     *slog.Logger
	jobs    *river.Client[*sql.Tx] // inserts only; see Work
	results *Group[Result, struct{}]
	// readResult closes with its pool.
	readResult *sql.Stmt
}

// engine holds all that differs between the two databases.
type engine struct {
	postgres      bool
	reader        *sql.DB
	writer        *sql.DB
	jobDriver     riverdriver.Driver[*sql.Tx]
	lockMigration func(context.Context) (unlock func(), err error)
	// excludeServers keeps serving processes out until unlock, or gives ErrInUse.
	excludeServers func(context.Context) (unlock func(), err error)
	close          func() error
}

// Open connects and brings the schema up to date. Several processes may do so at once.
func Open(ctx context.Context, cfg Config) (*DB, error) {
	var (
		e   *engine
		err error
	)
	if cfg.URL != "" {
		e, err = openPostgres(cfg.URL, cfg.Serving)
	} else {
		e, err = openSQLite(filepath.Join(cfg.Dir, FileName), cfg.Serving)
	}
	if err != nil {
		return nil, fmt.Errorf("open the database: %w", err)
	}
	return start(ctx, e, cfg.Logger)
}

func start(ctx context.Context, e *engine, log *slog.Logger) (*DB, error) {
	if log == nil {
		log = slog.New(slog.DiscardHandler)
	}
	db := &DB{Queries: Queries{reader: e.reader, writer: e.writer}, engine: e, log: log}
	db.results = NewGroup(db, putResults)
	err := e.migrate(ctx)
	if err == nil {
		db.readResult, err = e.reader.PrepareContext(ctx, selectResult)
	}
	if err == nil {
		db.jobs, err = river.NewClient(e.jobDriver, &river.Config{Logger: log, MaxAttempts: maxJobAttempts})
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("open the database: %w", err), e.close())
	}
	return db, nil
}

// Close saves the queued results and releases the connections. Stop [DB.Work] first.
func (db *DB) Close() error {
	db.results.flush()
	return db.engine.close()
}

// Ping reports whether the database answers.
func (db *DB) Ping(ctx context.Context) error { return db.engine.reader.PingContext(ctx) }

// Tx is an open write transaction.
type Tx struct {
	Queries
	tx   *sql.Tx
	jobs *river.Client[*sql.Tx]
}

// Write runs fn in one transaction, which is durable when Write returns nil.
// Inside fn use only tx: SQLite has one writing connection, so a write through
// db would wait for ever.
func (db *DB) Write(ctx context.Context, fn func(tx *Tx) error) error {
	tx, err := db.engine.writer.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer rollback(tx)
	if err := fn(&Tx{Queries: Queries{reader: tx, writer: tx}, tx: tx, jobs: db.jobs}); err != nil {
		return err
	}
	return tx.Commit()
}

// rollback ends a transaction that was not committed. Its error would only
// repeat the one that the caller is already returning.
func rollback(tx *sql.Tx) { _ = tx.Rollback() }

package store

import (
	"context"
	"database/sql"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"runtime"

	"github.com/riverqueue/river/riverdriver/riversqlite"
	_ "modernc.org/sqlite" // registers the "sqlite" driver
)

// Another process, such as a command run beside the server, may hold the write
// lock. Waiting up to 30 s outlasts any transaction of ours.
const sqliteWait = "_pragma=busy_timeout(30000)"

// openSQLite uses one writing connection and a pool of readers. Several
// writers would only fail each other's transactions with SQLITE_BUSY.
func openSQLite(path string) (*engine, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	// The file holds webhook secrets, and SQLite would create it readable by all.
	// An existing file is left unopened: closing it would drop this process's locks.
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600); err == nil {
		if err := file.Close(); err != nil {
			return nil, err
		}
	} else if !errors.Is(err, os.ErrExist) {
		return nil, err
	}
	writer, err := sqlitePool(path, 1, "_txlock=immediate&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)"+
		"&_pragma=foreign_keys(1)&_pragma=journal_size_limit(67108864)&_pragma=cache_size(-16384)")
	if err != nil {
		return nil, err
	}
	reader, err := sqlitePool(path, max(4, runtime.GOMAXPROCS(0)), "_pragma=query_only(1)")
	if err != nil {
		return nil, errors.Join(err, writer.Close())
	}
	return &engine{
		reader:        reader,
		writer:        writer,
		jobDriver:     riversqlite.New(writer),
		lockMigration: func(ctx context.Context) (func(), error) { return lockFile(ctx, path+lockSuffix) },
		close:         func() error { return errors.Join(reader.Close(), writer.Close()) },
	}, nil
}

func sqlitePool(path string, connections int, options string) (*sql.DB, error) {
	escaped := (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath()
	pool, err := sql.Open("sqlite", "file:"+escaped+"?"+sqliteWait+"&"+options)
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(connections)
	pool.SetMaxIdleConns(connections)
	return pool, nil
}

const lockSuffix = "-lock"

// lockFile holds a transaction on an empty database: a lock between processes
// that works on every platform and ends with its holder.
func lockFile(ctx context.Context, path string) (unlock func(), err error) {
	pool, err := sqlitePool(path, 1, "_txlock=exclusive&_pragma=journal_mode(OFF)")
	if err != nil {
		return nil, err
	}
	tx, err := pool.BeginTx(ctx, nil)
	if err != nil {
		return nil, errors.Join(err, pool.Close())
	}
	return func() {
		rollback(tx)
		_ = pool.Close() // nothing was written
	}, nil
}

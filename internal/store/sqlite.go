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
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// Another process, such as a command run beside the server, may hold the write
// lock. Waiting up to 30 s outlasts any transaction of ours.
const sqliteWait = "_pragma=busy_timeout(30000)"

// openSQLite uses one writing connection and a pool of readers. Several
// writers would only fail each other's transactions with SQLITE_BUSY.
func openSQLite(path string, serving bool) (*engine, error) {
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
	leave := func() {}
	if serving {
		var err error
		if leave, err = lockFile(context.Background(), path+servingSuffix, sharedLock); err != nil {
			return nil, err
		}
	}
	writer, err := sqlitePool(path, 1, sqliteWait+"&_txlock=immediate&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)"+
		"&_pragma=foreign_keys(1)&_pragma=journal_size_limit(67108864)&_pragma=cache_size(-16384)")
	if err != nil {
		leave()
		return nil, err
	}
	reader, err := sqlitePool(path, max(4, runtime.GOMAXPROCS(0)), sqliteWait+"&_pragma=query_only(1)")
	if err != nil {
		leave()
		return nil, errors.Join(err, writer.Close())
	}
	return &engine{
		reader:        reader,
		writer:        writer,
		jobDriver:     riversqlite.New(writer),
		lockMigration: func(ctx context.Context) (func(), error) { return lockFile(ctx, path+lockSuffix, exclusiveLock) },
		excludeServers: func(ctx context.Context) (func(), error) {
			unlock, err := lockFile(ctx, path+servingSuffix, exclusiveLockNow)
			if e, ok := errors.AsType[*sqlite.Error](err); ok && e.Code() == sqlite3.SQLITE_BUSY {
				err = ErrInUse
			}
			return unlock, err
		},
		close: func() error {
			defer leave()
			return errors.Join(reader.Close(), writer.Close())
		},
	}, nil
}

func sqlitePool(path string, connections int, options string) (*sql.DB, error) {
	escaped := (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath()
	pool, err := sql.Open("sqlite", "file:"+escaped+"?"+options)
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(connections)
	pool.SetMaxIdleConns(connections)
	return pool, nil
}

// The files beside the database that migrating and serving processes lock.
const (
	lockSuffix    = "-lock"
	servingSuffix = "-serving"
)

// The ways to lock a file. All but the last wait for their turn.
const (
	sharedLock       = sqliteWait
	exclusiveLock    = sqliteWait + "&" + exclusiveLockNow
	exclusiveLockNow = "_txlock=exclusive&_pragma=journal_mode(OFF)"
)

// lockFile holds a transaction on an empty database: a lock between processes
// that works on every platform and ends with its holder.
func lockFile(ctx context.Context, path, mode string) (unlock func(), err error) {
	pool, err := sqlitePool(path, 1, mode)
	if err != nil {
		return nil, err
	}
	tx, err := pool.BeginTx(ctx, nil)
	if err != nil {
		return nil, errors.Join(err, pool.Close())
	}
	unlock = func() {
		rollback(tx)
		_ = pool.Close() // nothing was written
	}
	// A shared lock is taken by the first read.
	if _, err := tx.ExecContext(ctx, `SELECT COUNT(*) FROM sqlite_schema`); err != nil {
		unlock()
		return nil, err
	}
	return unlock, nil
}

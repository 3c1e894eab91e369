package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

var (
	// ErrNotEmpty means that a restore would overwrite something.
	ErrNotEmpty = errors.New("there is data here already")
	// ErrInUse means that a restore would change the store under a server or worker.
	ErrInUse = errors.New("a server or worker is using the database")
)

// Backup writes one consistent snapshot to path while the store stays in use,
// together with the bytes of attachment, which may be nil.
// The file is a SQLite store whichever database it came from, so it carries its
// schema version and can be restored into either. It appears whole or not at all.
func (db *DB) Backup(ctx context.Context, path string, attachment io.Reader) error {
	dir, err := os.MkdirTemp(filepath.Dir(path), ".sitelens-backup-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	target, err := Open(ctx, Config{Dir: dir})
	if err != nil {
		return err
	}
	if err = copyStore(ctx, db, target, target, true); err == nil && attachment != nil {
		err = target.attach(ctx, attachment)
	}
	// Closing folds the write-ahead log into the file and flushes it.
	if err := errors.Join(err, target.Close()); err != nil {
		return err
	}
	return os.Rename(filepath.Join(dir, FileName), path)
}

// attach fills a table that only backups have.
func (db *DB) attach(ctx context.Context, r io.Reader) error {
	err := db.exec(ctx, `CREATE TABLE attachment (seq INTEGER PRIMARY KEY, data BLOB NOT NULL)`)
	for chunk := make([]byte, 4<<20); err == nil; {
		n, readErr := io.ReadFull(r, chunk)
		if errors.Is(readErr, io.EOF) {
			return nil
		} else if readErr != nil && !errors.Is(readErr, io.ErrUnexpectedEOF) {
			return readErr
		}
		err = db.exec(ctx, `INSERT INTO attachment (data) VALUES ($1)`, chunk[:n])
	}
	return err
}

// Backup is a checked copy of a backup file. Close removes the copy.
type Backup struct {
	db  *DB
	dir string
}

// OpenBackup checks a backup and brings its schema up to date, which leaves the original as it is.
func OpenBackup(ctx context.Context, r io.Reader) (_ *Backup, err error) {
	b := &Backup{}
	if b.dir, err = os.MkdirTemp("", "sitelens-restore-"); err != nil {
		return nil, err
	}
	if err = unpackBackup(ctx, r, filepath.Join(b.dir, FileName)); err == nil {
		b.db, err = Open(ctx, Config{Dir: b.dir})
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(b.dir))
	}
	return b, nil
}

// Close releases the backup.
func (b *Backup) Close() error { return errors.Join(b.db.Close(), os.RemoveAll(b.dir)) }

// HasAttachment reports whether [DB.Backup] was given one.
func (b *Backup) HasAttachment(ctx context.Context) (bool, error) {
	return queryOne(ctx, b.db.Queries, column[bool], `SELECT EXISTS (SELECT 1 FROM sqlite_schema WHERE name = 'attachment')`)
}

// WriteAttachment gives back the attachment of a backup that has one.
func (b *Backup) WriteAttachment(ctx context.Context, w io.Writer) error {
	return b.db.writeChunks(ctx, w, `SELECT data FROM attachment ORDER BY seq`)
}

// Restore puts a backup's contents in place of the store's, in one transaction. It gives
// ErrInUse while a serving process has the store open, and ErrNotEmpty unless replace is set.
func (db *DB) Restore(ctx context.Context, b *Backup, replace bool) error {
	unlock, err := db.engine.excludeServers(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	return copyStore(ctx, b.db, db, b.db, replace)
}

func unpackBackup(ctx context.Context, backup io.Reader, path string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, backup)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	pool, err := sqlitePool(path, 1, "_pragma=query_only(1)")
	if err != nil {
		return err
	}
	defer pool.Close()
	// Without this an empty or foreign file would restore as an empty store.
	verdict, err := queryOne(ctx, Queries{reader: pool}, column[string],
		`SELECT integrity_check FROM pragma_integrity_check, (SELECT COUNT(*) FROM api_keys, goose_db_version)`)
	if err == nil && verdict != "ok" {
		err = errors.New(verdict)
	}
	if err != nil {
		return fmt.Errorf("the file is damaged or is not a sitelens backup: %w", err)
	}
	return nil
}

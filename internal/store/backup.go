package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ErrNotEmpty means that a restore would overwrite accounts.
var ErrNotEmpty = errors.New("the database already has accounts")

// Backup writes one consistent snapshot to path while the store stays in use.
// The file is a SQLite store whichever database it came from, so it carries its
// schema version and can be restored into either. It appears whole or not at all.
func (db *DB) Backup(ctx context.Context, path string) error {
	dir, err := os.MkdirTemp(filepath.Dir(path), ".sitelens-backup-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	target, err := Open(ctx, Config{Dir: dir})
	if err != nil {
		return err
	}
	// Closing folds the write-ahead log into the file and flushes it.
	if err := errors.Join(copyStore(ctx, db, target, target, true), target.Close()); err != nil {
		return err
	}
	return os.Rename(filepath.Join(dir, FileName), path)
}

// Restore puts a backup's contents in place of the store's, in one transaction.
// Unless replace is set it gives ErrNotEmpty for a store that has accounts.
func (db *DB) Restore(ctx context.Context, backup io.Reader, replace bool) error {
	// An older backup has to be migrated, and that must not change the original.
	dir, err := os.MkdirTemp("", "sitelens-restore-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := unpackBackup(ctx, backup, filepath.Join(dir, FileName)); err != nil {
		return err
	}
	source, err := Open(ctx, Config{Dir: dir})
	if err != nil {
		return err
	}
	return errors.Join(copyStore(ctx, source, db, source, replace), source.Close())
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

// copyStore makes to a copy of from. layout is whichever of them is SQLite: its
// catalog lists the tables in order of creation, so parents before children.
func copyStore(ctx context.Context, from, to, layout *DB, replace bool) error {
	tables, err := queryAll(ctx, layout.Queries, column[string], `SELECT name FROM sqlite_schema WHERE type = 'table'
		AND name NOT GLOB 'sqlite_*' AND name NOT GLOB 'river_*' AND name NOT GLOB 'goose_*' ORDER BY rowid`)
	if err != nil {
		return err
	}
	snapshot, err := from.engine.reader.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true})
	if err != nil {
		return err
	}
	defer rollback(snapshot)
	return to.Write(ctx, func(tx *Tx) error {
		if err := tx.empty(ctx, tables, replace); err != nil {
			return err
		}
		for _, table := range tables {
			if err := tx.copyTable(ctx, snapshot, table); err != nil {
				return fmt.Errorf("copy %s: %w", table, err)
			}
		}
		// River's tables differ between the databases, so jobs are enqueued anew.
		jobs, err := Queries{reader: snapshot}.unfinishedJobs(ctx)
		if err != nil {
			return err
		}
		return tx.Enqueue(ctx, jobs...)
	})
}

func (tx *Tx) empty(ctx context.Context, tables []string, replace bool) error {
	accounts, err := queryOne(ctx, tx.Queries, column[int], `SELECT COUNT(*) FROM accounts`)
	if err != nil {
		return err
	}
	if accounts > 0 && !replace {
		return ErrNotEmpty
	}
	for _, table := range slices.Backward(tables) {
		if err := tx.exec(ctx, `DELETE FROM `+quoteName(table)); err != nil {
			return err
		}
	}
	return tx.exec(ctx, `DELETE FROM river_job`)
}

func (tx *Tx) copyTable(ctx context.Context, from *sql.Tx, table string) error {
	rows, err := from.QueryContext(ctx, `SELECT * FROM `+quoteName(table))
	if err != nil {
		return err
	}
	defer rows.Close()
	columns, err := rows.ColumnTypes()
	if err != nil {
		return err
	}
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = quoteName(c.Name())
	}
	insert := `INSERT INTO ` + quoteName(table) + ` (` + strings.Join(names, ", ") + `) VALUES %s`

	var held [][]any
	flush := func() error {
		err := tx.execValues(ctx, insert, len(held), func(i int) []any { return held[i] })
		held = held[:0]
		return err
	}
	for rows.Next() {
		row := rowHolders(columns)
		if err := rows.Scan(row...); err != nil {
			return err
		}
		if held = append(held, row); len(held) == valuesGroup {
			if err := flush(); err != nil {
				return err
			}
		}
	}
	return errors.Join(rows.Err(), flush())
}

// rowHolders returns values that can be scanned into and then sent as arguments.
func rowHolders(columns []*sql.ColumnType) []any {
	row := make([]any, len(columns))
	for i, c := range columns {
		switch c.DatabaseTypeName() {
		case "BOOLEAN": // SQLite hands these back as integers, which PostgreSQL refuses
			row[i] = new(sql.NullBool)
		case "BYTEA":
			row[i] = new(nullBytes)
		default:
			row[i] = new(sql.Null[any])
		}
	}
	return row
}

func quoteName(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// nullBytes keeps an empty value apart from NULL, which a nil slice would not.
type nullBytes struct{ sql.Null[[]byte] }

func (b nullBytes) Value() (driver.Value, error) {
	if !b.Valid {
		return nil, nil
	}
	return append([]byte{}, b.V...), nil
}

package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// copyStore makes to a copy of from. layout is whichever of them is SQLite: its
// catalog lists the tables in order of creation, so parents before children.
func copyStore(ctx context.Context, from, to, layout *DB, replace bool) error {
	tables, err := queryAll(ctx, layout.Queries, column[string], `SELECT name FROM sqlite_schema WHERE type = 'table'
		AND name NOT GLOB 'sqlite_*' AND name NOT GLOB 'river_*' AND name NOT GLOB 'goose_*' AND name <> 'attachment' ORDER BY rowid`)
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
	// All else belongs to an account, comes with the schema or is a cache.
	inUse, err := queryOne(ctx, tx.Queries, column[bool], `SELECT EXISTS (SELECT 1 FROM accounts) OR EXISTS (SELECT 1 FROM overrides)
		OR EXISTS (SELECT 1 FROM taxonomies) OR EXISTS (SELECT 1 FROM list_tokens) OR EXISTS (SELECT 1 FROM source_chunks)`)
	if err != nil {
		return err
	}
	if inUse && !replace {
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

package store

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
)

// Queries carries the entity methods. On a [DB] each call is its own
// transaction; on a [Tx] it is part of that one.
type Queries struct {
	reader, writer connection
}

type connection interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// NewID returns an unguessable id such as "batch_mfrggzdfmztwq2lknnwg23tpoa".
func NewID(prefix string) string { return prefix + "_" + strings.ToLower(rand.Text()) }

// HashToken is what is stored of a token. Tokens are long and random, so a fast hash protects them as well as a slow one would.
func HashToken(token string) []byte {
	sum := sha256.Sum256([]byte(token))
	return sum[:]
}

// Text makes others' bytes fit a TEXT column: PostgreSQL refuses NUL and all that is not UTF-8.
func Text(s string) string { return strings.ToValidUTF8(strings.ReplaceAll(s, "\x00", ""), "\ufffd") }

// exec runs a statement that writes.
func (q Queries) exec(ctx context.Context, query string, args ...any) error {
	_, err := q.writer.ExecContext(ctx, query, args...)
	return err
}

// execCount runs a statement that writes and counts the rows it touched.
func (q Queries) execCount(ctx context.Context, query string, args ...any) (int64, error) {
	result, err := q.writer.ExecContext(ctx, query, args...)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// execOr is exec that returns none, such as ErrNotFound, if no row was touched.
func (q Queries) execOr(ctx context.Context, none error, query string, args ...any) error {
	n, err := q.execCount(ctx, query, args...)
	if err == nil && n == 0 {
		return none
	}
	return err
}

// queryOne reads one row into the pointers that fields returns, or gives ErrNotFound.
func queryOne[T any](ctx context.Context, q Queries, fields func(*T) []any, query string, args ...any) (T, error) {
	var v T
	err := q.reader.QueryRowContext(ctx, query, args...).Scan(fields(&v)...)
	if errors.Is(err, sql.ErrNoRows) {
		err = ErrNotFound
	}
	return v, err
}

// queryAll reads every row. The result is empty, never nil, when there is none.
func queryAll[T any](ctx context.Context, q Queries, fields func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := q.reader.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	all := []T{}
	for rows.Next() {
		var v T
		if err := rows.Scan(fields(&v)...); err != nil {
			return nil, err
		}
		all = append(all, v)
	}
	return all, rows.Err()
}

// writeChunks streams the one column of bytes that query selects.
func (q Queries) writeChunks(ctx context.Context, w io.Writer, query string, args ...any) error {
	rows, err := q.reader.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var chunk sql.RawBytes
		if err := rows.Scan(&chunk); err != nil {
			return err
		}
		if _, err := w.Write(chunk); err != nil {
			return err
		}
	}
	return rows.Err()
}

// column is the fields function of a query that selects one column.
func column[T any](v *T) []any { return []any{v} }

// execValues runs query with its %s replaced by a VALUES list, for n rows in
// all. It sends rows in groups, to spare round trips and parsing.
func (tx *Tx) execValues(ctx context.Context, query string, n int, row func(i int) []any) error {
	whole := n - n%valuesGroup
	if err := tx.execGroups(ctx, query, 0, whole, valuesGroup, row); err != nil {
		return err
	}
	return tx.execGroups(ctx, query, whole, n, n-whole, row)
}

const valuesGroup = 64

// execGroups sends the rows from first up to end, size at a time, through one statement.
func (tx *Tx) execGroups(ctx context.Context, query string, first, end, size int, row func(i int) []any) error {
	if first == end {
		return nil
	}
	stmt, err := tx.tx.PrepareContext(ctx, fmt.Sprintf(query, placeholders(size, len(row(first)))))
	if err != nil {
		return err
	}
	defer stmt.Close()
	var args []any
	for ; first < end; first += size {
		args = args[:0]
		for i := range size {
			args = append(args, row(first+i)...)
		}
		if _, err := stmt.ExecContext(ctx, args...); err != nil {
			return err
		}
	}
	return nil
}

// placeholders returns "($1,$2),($3,$4)" for two rows of two columns.
func placeholders(rows, columns int) string {
	var text []byte
	for i := range rows * columns {
		switch {
		case i == 0:
			text = append(text, "($"...)
		case i%columns == 0:
			text = append(text, "),($"...)
		default:
			text = append(text, ",$"...)
		}
		text = strconv.AppendInt(text, int64(i+1), 10)
	}
	return string(text) + ")"
}

// millis stores a time as Unix milliseconds, and the zero time as 0.
// Pass millis(t) as an argument, and scan into (*millis)(&t).
type millis time.Time

func (m millis) Value() (driver.Value, error) {
	if time.Time(m).IsZero() {
		return int64(0), nil
	}
	return time.Time(m).UnixMilli(), nil
}

func (m *millis) Scan(value any) error {
	n, ok := value.(int64)
	if !ok {
		return fmt.Errorf("a time column holds %T", value)
	}
	*m = millis{}
	if n != 0 {
		*m = millis(time.UnixMilli(n).UTC())
	}
	return nil
}

// Page selects part of a listing that runs from newest to oldest.
type Page struct {
	// Limit is the most entries to return; 0 means 100.
	Limit int
	// After is the id of the last entry of the page before, or empty for the first.
	After string
}

// Size is the most entries that the page holds.
func (p Page) Size() int {
	if p.Limit <= 0 {
		return 100
	}
	return p.Limit
}

// accountPage ends a query on table that lists account $1's rows after id $2, $3 at most.
func accountPage(table string) string {
	return ` FROM ` + table + ` WHERE account_id = $1 AND ($2 = '' OR (created_at, id) <
		(SELECT created_at, id FROM ` + table + ` WHERE account_id = $1 AND id = $2))
		ORDER BY created_at DESC, id DESC LIMIT $3`
}

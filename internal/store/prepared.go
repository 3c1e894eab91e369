package store

import (
	"context"
	"database/sql"
)

// preparedTx runs a transaction's statements from a cache that outlives it. SQLite
// takes longer to parse a charge than to run it; pgx has such a cache of its own.
type preparedTx struct {
	tx    *sql.Tx
	cache statementCache
}

// statementCache belongs to one goroutine at a time. A nil entry has been asked for and not yet prepared.
type statementCache map[string]*sql.Stmt

// fill prepares what is missing. It must run between transactions, because it needs their connection.
func (c statementCache) fill(ctx context.Context, pool *sql.DB) {
	for query, stmt := range c {
		if stmt == nil {
			c[query], _ = pool.PrepareContext(ctx, query) // on failure the statement runs unprepared
		}
	}
}

func (p preparedTx) statement(ctx context.Context, query string) *sql.Stmt {
	if stmt := p.cache[query]; stmt != nil {
		return p.tx.StmtContext(ctx, stmt)
	}
	p.cache[query] = nil
	return nil
}

func (p preparedTx) ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error) {
	if stmt := p.statement(ctx, query); stmt != nil {
		return stmt.ExecContext(ctx, args...)
	}
	return p.tx.ExecContext(ctx, query, args...)
}

func (p preparedTx) QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row {
	if stmt := p.statement(ctx, query); stmt != nil {
		return stmt.QueryRowContext(ctx, args...)
	}
	return p.tx.QueryRowContext(ctx, query, args...)
}

// QueryContext is not cached, since its rows may still be open when the same text runs again.
func (p preparedTx) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	return p.tx.QueryContext(ctx, query, args...)
}

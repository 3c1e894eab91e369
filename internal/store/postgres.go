package store

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
)

// postgresConnections is each node's pool size unless the URL has
// pool_max_conns. With the job listener, eight nodes fit PostgreSQL's default of 100.
const postgresConnections = 10

func openPostgres(url string) (*engine, error) {
	cfg, err := pgxpool.ParseConfig(url)
	if err != nil {
		// The parser's message may quote the password.
		return nil, errors.New("the database URL must look like postgres://user:password@host:5432/name")
	}
	connections := postgresConnections
	if strings.Contains(url, "pool_max_conns") {
		connections = max(int(cfg.MaxConns), 3) // migrating takes two at once
	}
	if cfg.ConnConfig.ConnectTimeout == 0 {
		cfg.ConnConfig.ConnectTimeout = 5 * time.Second
	}
	pool := stdlib.OpenDB(*cfg.ConnConfig, stdlib.OptionAfterConnect(limitIdleTransactions))
	pool.SetMaxOpenConns(connections)
	pool.SetMaxIdleConns(connections)

	cfg.MaxConns = 1
	listener, err := pgxpool.NewWithConfig(context.Background(), cfg)
	if err != nil {
		return nil, errors.Join(err, pool.Close())
	}
	return &engine{
		postgres:      true,
		reader:        pool,
		writer:        pool,
		jobDriver:     riverdatabasesql.NewWithPgxListener(pool, listener),
		lockMigration: func(ctx context.Context) (func(), error) { return lockSchema(ctx, pool) },
		close: func() error {
			listener.Close()
			return pool.Close()
		},
	}, nil
}

// limitIdleTransactions covers a node that loses power or its network in the middle
// of a charge. It would otherwise keep that account locked for hours, until TCP gave up.
func limitIdleTransactions(ctx context.Context, conn *pgx.Conn) error {
	_, err := conn.Exec(ctx, `SET idle_in_transaction_session_timeout = '10s'`)
	return err
}

func lockSchema(ctx context.Context, pool *sql.DB) (unlock func(), err error) {
	tx, err := pool.BeginTx(ctx, nil)
	if err != nil {
		return nil, err
	}
	// This transaction is idle for as long as the migrations take.
	if _, err := tx.ExecContext(ctx, `SELECT set_config('idle_in_transaction_session_timeout', '10min', TRUE),
		pg_advisory_xact_lock(hashtext('sitelens'), hashtext(current_schema()))`); err != nil {
		rollback(tx)
		return nil, err
	}
	return func() { rollback(tx) }, nil
}

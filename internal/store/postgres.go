package store

import (
	"cmp"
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

// The keys of advisory locks. Installs in different schemas of one database have their own.
const (
	migrationKey = `hashtext('sitelens'), hashtext(current_schema())`
	servingKey   = `hashtext('sitelens serving'), hashtext(current_schema())`
)

func openPostgres(url string, serving bool) (*engine, error) {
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
	pool := stdlib.OpenDB(*cfg.ConnConfig, stdlib.OptionAfterConnect(func(ctx context.Context, conn *pgx.Conn) error {
		// A node that loses power or its network in the middle of a charge would
		// otherwise keep that account locked for hours, until TCP gave up.
		_, err := conn.Exec(ctx, `SET idle_in_transaction_session_timeout = '10s'`)
		if err == nil && serving { // on every connection, so that the lock comes back after an outage
			_, err = conn.Exec(ctx, `SELECT pg_advisory_lock_shared(`+servingKey+`)`)
		}
		return err
	}))
	pool.SetMaxOpenConns(connections)
	pool.SetMaxIdleConns(connections)

	cfg.MaxConns = 1
	listener, err := pgxpool.NewWithConfig(context.Background(), cfg)
	if err != nil {
		return nil, errors.Join(err, pool.Close())
	}
	return &engine{
		postgres:  true,
		reader:    pool,
		writer:    pool,
		jobDriver: riverdatabasesql.NewWithPgxListener(pool, listener),
		lockMigration: func(ctx context.Context) (func(), error) {
			return advisoryLock(ctx, pool, `TRUE FROM pg_advisory_xact_lock(`+migrationKey+`)`)
		},
		excludeServers: func(ctx context.Context) (func(), error) {
			return advisoryLock(ctx, pool, `pg_try_advisory_xact_lock(`+servingKey+`)`)
		},
		close: func() error {
			listener.Close()
			return pool.Close()
		},
	}, nil
}

// advisoryLock holds what the expression take locks, or gives ErrInUse if that is false.
func advisoryLock(ctx context.Context, pool *sql.DB, take string) (unlock func(), err error) {
	tx, err := pool.BeginTx(ctx, nil)
	if err != nil {
		return nil, err
	}
	var taken bool
	// This transaction is idle for as long as the work under the lock takes.
	if _, err = tx.ExecContext(ctx, `SET LOCAL idle_in_transaction_session_timeout = '10min'`); err == nil {
		err = tx.QueryRowContext(ctx, `SELECT `+take).Scan(&taken)
	}
	if !taken {
		rollback(tx)
		return nil, cmp.Or(err, ErrInUse)
	}
	return func() { rollback(tx) }, nil
}

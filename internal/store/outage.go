package store

import (
	"database/sql/driver"
	"errors"
	"slices"

	"github.com/jackc/pgx/v5/pgconn"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// IsUnavailable reports whether err comes from a database that is down, busy or
// out of space, so that the same call may work later.
func IsUnavailable(err error) bool {
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		primary := e.Code() & 0xff
		return primary == sqlite3.SQLITE_FULL || primary == sqlite3.SQLITE_IOERR || primary == sqlite3.SQLITE_BUSY
	}
	if e, ok := errors.AsType[*pgconn.PgError](err); ok && len(e.Code) > 2 {
		// The classes of connection faults, lack of resources, shutdown and I/O errors.
		// A FATAL error of any class has ended the connection.
		return slices.Contains([]string{"08", "53", "57", "58"}, e.Code[:2]) || e.SeverityUnlocalized == "FATAL"
	}
	_, refused := errors.AsType[*pgconn.ConnectError](err)
	return refused || errors.Is(err, driver.ErrBadConn) || pgconn.SafeToRetry(err)
}

// lostParent reports whether PostgreSQL refused a row for its foreign key.
func lostParent(err error) bool {
	e, ok := errors.AsType[*pgconn.PgError](err)
	return ok && e.Code == "23503"
}

package store

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"slices"
	"time"
)

// sourceChunkBytes keeps each statement small, however large a copy is.
const sourceChunkBytes = 1 << 20

// Source describes the stored copy of a data source, and the last try to renew it.
type Source struct {
	Name string
	// Version is a hash of the copy. It is empty while there is none.
	Version string
	// Format numbers the layout of the copy.
	Format            int
	Size              int
	Entries, Rejected int
	// Origin is a path or host that may be shown. OriginKey is a hash of the
	// whole URL, which may hold a key; it is empty for an import.
	Origin, OriginKey  string
	ETag, LastModified string
	// UpdatedAt is when the contents last changed, and CheckedAt when they were last found current.
	UpdatedAt, CheckedAt time.Time
	// FailedAt and Failure are set if the last try failed.
	FailedAt     time.Time
	Failure      string
	ClaimedUntil time.Time
}

// Source reads a source's row. One that was never stored has only its Name.
func (q Queries) Source(ctx context.Context, name string) (Source, error) {
	s, err := queryOne(ctx, q, func(s *Source) []any {
		return []any{&s.Version, &s.Format, &s.Size, &s.Entries, &s.Rejected, &s.Origin, &s.OriginKey, &s.ETag, &s.LastModified,
			(*millis)(&s.UpdatedAt), (*millis)(&s.CheckedAt), (*millis)(&s.FailedAt), &s.Failure, (*millis)(&s.ClaimedUntil)}
	}, `SELECT version, format, size, entries, rejected, origin, origin_key, etag, last_modified,
		updated_at, checked_at, failed_at, failure, claimed_until FROM sources WHERE name = $1`, name)
	if errors.Is(err, ErrNotFound) {
		err = nil
	}
	s.Name = name
	return s, err
}

// SourceCopy reads a source's row together with its copy, which is empty if there is none.
func (q Queries) SourceCopy(ctx context.Context, name string) (Source, []byte, error) {
	var missed string
	for {
		s, err := q.Source(ctx, name)
		if err != nil || s.Version == "" {
			return s, nil, err
		}
		if s.Version == missed {
			return s, nil, errors.New("the stored copy of " + name + " is incomplete")
		}
		data := bytes.NewBuffer(make([]byte, 0, s.Size))
		err = q.writeChunks(ctx, data, `SELECT data FROM source_chunks WHERE name = $1 AND version = $2 ORDER BY seq`, name, s.Version)
		if err != nil || data.Len() == s.Size {
			return s, data.Bytes(), err
		}
		missed = s.Version // another process replaced it between the two reads
	}
}

// PutSource makes data the source's copy, whole or not at all, and clears any
// failure. It works out Version, Size and UpdatedAt, and reports whether the contents changed.
func (db *DB) PutSource(ctx context.Context, s Source, data []byte) (changed bool, err error) {
	sum := sha256.Sum256(data)
	version := hex.EncodeToString(sum[:16])
	err = db.Write(ctx, func(tx *Tx) error {
		err := tx.exec(ctx, `INSERT INTO sources (name, format, entries, rejected, origin, origin_key, etag, last_modified, checked_at)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) ON CONFLICT (name) DO UPDATE SET format = $2, entries = $3, rejected = $4,
			origin = $5, origin_key = $6, etag = $7, last_modified = $8, checked_at = $9, failed_at = 0, failure = ''`,
			s.Name, s.Format, s.Entries, s.Rejected, Text(s.Origin), s.OriginKey, Text(s.ETag), Text(s.LastModified), millis(s.CheckedAt))
		if err != nil {
			return err
		}
		n, err := tx.execCount(ctx, `UPDATE sources SET version = $2, size = $3, updated_at = $4 WHERE name = $1 AND version <> $2`,
			s.Name, version, len(data), millis(s.CheckedAt))
		if changed = n > 0; err != nil || !changed {
			return err
		}
		return tx.replaceSourceChunks(ctx, s.Name, version, data)
	})
	return changed, err
}

func (tx *Tx) replaceSourceChunks(ctx context.Context, name, version string, data []byte) error {
	if err := tx.exec(ctx, `DELETE FROM source_chunks WHERE name = $1`, name); err != nil {
		return err
	}
	seq := 0
	for chunk := range slices.Chunk(data, sourceChunkBytes) {
		if err := tx.exec(ctx, `INSERT INTO source_chunks (name, seq, version, data) VALUES ($1, $2, $3, $4)`, name, seq, version, chunk); err != nil {
			return err
		}
		seq++
	}
	return nil
}

// DeleteSource removes a source's copy and its row.
func (db *DB) DeleteSource(ctx context.Context, name string) error {
	return db.Write(ctx, func(tx *Tx) error {
		if err := tx.replaceSourceChunks(ctx, name, "", nil); err != nil {
			return err
		}
		return tx.exec(ctx, `DELETE FROM sources WHERE name = $1`, name)
	})
}

// ConfirmSource notes that the copy was still current at t.
func (q Queries) ConfirmSource(ctx context.Context, name string, t time.Time) error {
	return q.exec(ctx, `UPDATE sources SET checked_at = $2, failed_at = 0, failure = '' WHERE name = $1`, name, millis(t))
}

// FailSource notes a failed try. The copy stays.
func (q Queries) FailSource(ctx context.Context, name string, t time.Time, failure string) error {
	return q.exec(ctx, `INSERT INTO sources (name, failed_at, failure) VALUES ($1, $2, $3)
		ON CONFLICT (name) DO UPDATE SET failed_at = $2, failure = $3`, name, millis(t), Text(failure))
}

// ClaimSource reserves the work on a source for owner, unless another's claim
// still runs. The owner renews its claim the same way, and ends it with a zero until.
func (q Queries) ClaimSource(ctx context.Context, name, owner string, until time.Time) (bool, error) {
	n, err := q.execCount(ctx, `INSERT INTO sources (name, claimed_by, claimed_until) VALUES ($1, $2, $3)
		ON CONFLICT (name) DO UPDATE SET claimed_by = $2, claimed_until = $3
		WHERE sources.claimed_by = $2 OR sources.claimed_until < $4`, name, owner, millis(until), millis(time.Now()))
	return n > 0, err
}

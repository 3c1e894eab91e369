-- +goose Up
CREATE TABLE sources (
    name          TEXT PRIMARY KEY,
    version       TEXT NOT NULL DEFAULT '', -- a hash of the copy; empty while there is none
    format        BIGINT NOT NULL DEFAULT 0,
    size          BIGINT NOT NULL DEFAULT 0,
    entries       BIGINT NOT NULL DEFAULT 0,
    rejected      BIGINT NOT NULL DEFAULT 0,
    origin        TEXT NOT NULL DEFAULT '',
    origin_key    TEXT NOT NULL DEFAULT '',
    etag          TEXT NOT NULL DEFAULT '',
    last_modified TEXT NOT NULL DEFAULT '',
    updated_at    BIGINT NOT NULL DEFAULT 0,
    checked_at    BIGINT NOT NULL DEFAULT 0,
    failed_at     BIGINT NOT NULL DEFAULT 0,
    failure       TEXT NOT NULL DEFAULT '',
    claimed_by    TEXT NOT NULL DEFAULT '',
    claimed_until BIGINT NOT NULL DEFAULT 0
);

CREATE TABLE source_chunks (
    name    TEXT NOT NULL REFERENCES sources (name),
    seq     BIGINT NOT NULL,
    version TEXT NOT NULL,
    data    BYTEA NOT NULL,
    PRIMARY KEY (name, seq)
);

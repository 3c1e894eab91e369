-- +goose Up
CREATE TABLE results (
    key       BYTEA PRIMARY KEY, -- a hash, since the URL behind it may hold a token
    kind      TEXT NOT NULL,
    value     BYTEA NOT NULL,
    stored_at BIGINT NOT NULL
);
CREATE INDEX results_age ON results (stored_at);

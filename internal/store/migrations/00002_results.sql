-- +goose Up
CREATE TABLE results (
    key        BYTEA PRIMARY KEY,
    value      BYTEA NOT NULL,
    created_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL
);
CREATE INDEX results_expiry ON results (expires_at);

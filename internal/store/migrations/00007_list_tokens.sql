-- +goose Up
CREATE TABLE list_tokens (
    name       TEXT PRIMARY KEY,
    hash       BYTEA NOT NULL UNIQUE,
    created_at BIGINT NOT NULL
);

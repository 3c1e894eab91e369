-- +goose Up
CREATE TABLE users (
    id            TEXT PRIMARY KEY,
    account_id    TEXT NOT NULL REFERENCES accounts (id) ON DELETE CASCADE,
    name          TEXT NOT NULL UNIQUE,
    password_hash TEXT NOT NULL,
    operator      BOOLEAN NOT NULL,
    created_at    BIGINT NOT NULL
);

CREATE TABLE invitations (
    id         TEXT PRIMARY KEY,
    hash       BYTEA NOT NULL UNIQUE,
    purpose    TEXT NOT NULL,
    account_id TEXT REFERENCES accounts (id) ON DELETE CASCADE, -- NULL for setup
    user_id    TEXT REFERENCES users (id) ON DELETE CASCADE,    -- set for a reset
    operator   BOOLEAN NOT NULL,
    expires_at BIGINT NOT NULL
);

CREATE TABLE sessions (
    hash       BYTEA PRIMARY KEY,
    user_id    TEXT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    expires_at BIGINT NOT NULL
);
CREATE INDEX sessions_user ON sessions (user_id);

CREATE TABLE sign_in_attempts (
    name_hash TEXT NOT NULL, -- empty counts all names
    address   TEXT NOT NULL, -- empty counts all addresses
    attempts  BIGINT NOT NULL,
    ends_at   BIGINT NOT NULL,
    PRIMARY KEY (name_hash, address)
);
CREATE INDEX sign_in_attempts_end ON sign_in_attempts (ends_at);

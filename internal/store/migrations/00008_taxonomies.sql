-- +goose Up
CREATE TABLE taxonomies (
    account_id TEXT NOT NULL, -- empty for the whole install
    name       TEXT NOT NULL,
    version    TEXT NOT NULL, -- a hash of data
    format     BIGINT NOT NULL,
    categories BIGINT NOT NULL,
    data       BYTEA NOT NULL,
    PRIMARY KEY (account_id, name)
);

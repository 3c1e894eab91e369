-- +goose Up
-- In these tables an empty account_id stands for the whole install.
CREATE TABLE overrides (
    account_id TEXT NOT NULL,
    id         TEXT NOT NULL, -- a hash of account_id, scope and pattern
    scope      TEXT NOT NULL,
    pattern    TEXT NOT NULL,
    iab        TEXT NOT NULL, -- category ids, joined by "|"
    filtering  TEXT NOT NULL,
    note       TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (account_id, id)
);

CREATE TABLE override_revisions (
    account_id TEXT PRIMARY KEY,
    revision   BIGINT NOT NULL
);

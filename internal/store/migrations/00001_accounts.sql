-- +goose Up
CREATE TABLE plans (
    name            TEXT PRIMARY KEY,
    monthly_credits BIGINT NOT NULL,
    rate_limit      BIGINT NOT NULL, -- requests a second; 0 is no limit
    endpoints       TEXT NOT NULL    -- joined by commas; * is all
);

INSERT INTO plans VALUES
    ('free', 1000, 10, 'categorize,audience,mfa,coppa'),
    ('starter', 50000, 50, '*'),
    ('professional', 500000, 200, '*'),
    ('business', 2000000, 500, '*'),
    ('operator', 1000000000000, 0, '*');

CREATE TABLE accounts (
    id              TEXT PRIMARY KEY,
    name            TEXT NOT NULL UNIQUE,
    plan            TEXT NOT NULL REFERENCES plans (name),
    monthly_credits BIGINT, -- NULL takes the plan's
    feed            BOOLEAN NOT NULL,
    disabled        BOOLEAN NOT NULL,
    webhook_url     TEXT NOT NULL,
    webhook_secret  TEXT NOT NULL,
    created_at      BIGINT NOT NULL
);

CREATE TABLE api_keys (
    id         TEXT PRIMARY KEY,
    account_id TEXT NOT NULL REFERENCES accounts (id) ON DELETE CASCADE,
    name       TEXT NOT NULL,
    prefix     TEXT NOT NULL,
    hash       BYTEA NOT NULL UNIQUE,
    created_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL, -- 0 is never
    revoked    BOOLEAN NOT NULL
);
CREATE INDEX api_keys_account ON api_keys (account_id);

CREATE TABLE credits (
    account_id TEXT NOT NULL REFERENCES accounts (id) ON DELETE CASCADE,
    month      TEXT NOT NULL, -- 2006-01, UTC
    used       BIGINT NOT NULL CHECK (used >= 0),
    reserved   BIGINT NOT NULL CHECK (reserved >= 0),
    warned     BOOLEAN NOT NULL,
    exhausted  BOOLEAN NOT NULL,
    PRIMARY KEY (account_id, month)
);

CREATE TABLE usage_days (
    account_id TEXT NOT NULL REFERENCES accounts (id) ON DELETE CASCADE,
    day        TEXT NOT NULL, -- 2006-01-02, UTC
    endpoint   TEXT NOT NULL,
    calls      BIGINT NOT NULL,
    credits    BIGINT NOT NULL,
    PRIMARY KEY (account_id, day, endpoint)
);

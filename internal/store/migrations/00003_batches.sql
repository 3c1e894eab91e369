-- +goose Up
CREATE TABLE batches (
    id              TEXT PRIMARY KEY,
    account_id      TEXT NOT NULL REFERENCES accounts (id) ON DELETE CASCADE,
    name            TEXT NOT NULL,
    status          TEXT NOT NULL,
    total           BIGINT NOT NULL,
    successful      BIGINT NOT NULL,
    failed          BIGINT NOT NULL,
    error_code      TEXT NOT NULL,
    error_message   TEXT NOT NULL,
    taxonomies      TEXT NOT NULL, -- joined by commas
    results_url     TEXT NOT NULL,
    webhook_url     TEXT NOT NULL,
    webhook_secret  TEXT NOT NULL,
    idempotency_key TEXT NOT NULL,
    request_hash    TEXT NOT NULL,
    created_at      BIGINT NOT NULL,
    finished_at     BIGINT NOT NULL, -- 0 until then
    CHECK (successful + failed <= total)
);
CREATE INDEX batches_account ON batches (account_id, created_at, id);
CREATE INDEX batches_finished ON batches (finished_at, account_id);
CREATE UNIQUE INDEX batches_idempotency ON batches (account_id, idempotency_key) WHERE idempotency_key <> '';

CREATE TABLE batch_rows (
    batch_id TEXT NOT NULL REFERENCES batches (id) ON DELETE CASCADE,
    number   BIGINT NOT NULL, -- place in the input, from 0
    lane     BIGINT NOT NULL,
    input    BYTEA NOT NULL,  -- bytes, since PostgreSQL refuses some text that callers send
    status   TEXT NOT NULL,
    result   TEXT NOT NULL,   -- JSON; empty while pending
    PRIMARY KEY (batch_id, number)
);
CREATE INDEX batch_rows_lane ON batch_rows (batch_id, lane, number);

CREATE TABLE deliveries (
    id              TEXT PRIMARY KEY,
    account_id      TEXT NOT NULL REFERENCES accounts (id) ON DELETE CASCADE,
    event           TEXT NOT NULL,
    url             TEXT NOT NULL,
    secret          TEXT NOT NULL, -- empty: the account's
    payload         TEXT NOT NULL,
    status          TEXT NOT NULL,
    round           BIGINT NOT NULL, -- raised by each resend
    attempts        BIGINT NOT NULL, -- in this round
    next_attempt_at BIGINT NOT NULL,
    created_at      BIGINT NOT NULL
);
CREATE INDEX deliveries_account ON deliveries (account_id, created_at, id);

CREATE TABLE delivery_attempts (
    delivery_id TEXT NOT NULL REFERENCES deliveries (id) ON DELETE CASCADE,
    round       BIGINT NOT NULL,
    number      BIGINT NOT NULL,
    sent_at     BIGINT NOT NULL,
    duration_ms BIGINT NOT NULL,
    status_code BIGINT NOT NULL, -- 0: no answer
    error       TEXT NOT NULL,
    PRIMARY KEY (delivery_id, round, number)
);

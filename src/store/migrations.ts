/**
 * The store's format is the number of these that have run. A released entry is never edited: add
 * the next. Rows hold the model's own shapes as JSON, beside the columns that queries need.
 */
export const MIGRATIONS = [
  `
  CREATE TABLE sessions (seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, data TEXT NOT NULL);

  CREATE TABLE messages (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    session TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    delivered INTEGER NOT NULL,
    data TEXT NOT NULL
  );
  CREATE INDEX messages_by_session ON messages (session);
  CREATE INDEX messages_undelivered ON messages (seq) WHERE delivered = 0;

  CREATE TABLE requests (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    session TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    data TEXT NOT NULL
  );

  CREATE TABLE ledger (
    seq INTEGER PRIMARY KEY,
    request TEXT NOT NULL UNIQUE,
    session TEXT NOT NULL,
    key TEXT NOT NULL,
    item TEXT,
    kind TEXT NOT NULL,
    decision TEXT NOT NULL,
    decider TEXT NOT NULL,
    at INTEGER NOT NULL,
    data TEXT NOT NULL
  );
  CREATE INDEX ledger_by_key ON ledger (key, session);
  CREATE INDEX ledger_by_item ON ledger (item, session);
  CREATE INDEX ledger_by_time ON ledger (at);
  CREATE TRIGGER ledger_keeps_rows BEFORE DELETE ON ledger BEGIN SELECT raise(ABORT, 'append-only'); END;
  CREATE TRIGGER ledger_keeps_values BEFORE UPDATE ON ledger BEGIN SELECT raise(ABORT, 'append-only'); END;
  CREATE TABLE outcomes (request TEXT NOT NULL, status TEXT NOT NULL, UNIQUE (request, status));

  CREATE TABLE grants (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    fingerprint TEXT UNIQUE,
    expires_at INTEGER NOT NULL,
    uses_left INTEGER CHECK (uses_left >= 0),
    ended INTEGER NOT NULL,
    data TEXT NOT NULL
  );
  CREATE TABLE marks (name TEXT PRIMARY KEY, data TEXT NOT NULL);

  CREATE TABLE items (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    session TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    id TEXT NOT NULL,
    subagent TEXT,
    running INTEGER NOT NULL,
    at INTEGER NOT NULL,
    preview TEXT NOT NULL,
    whole TEXT,
    UNIQUE (session, id)
  );
  CREATE INDEX items_by_transcript ON items (session, subagent, seq);
  CREATE INDEX items_running ON items (seq) WHERE running = 1;

  CREATE VIRTUAL TABLE item_search USING fts5 (
    text, content = '', contentless_delete = 1, tokenize = 'trigram case_sensitive 1'
  );
  CREATE TRIGGER unindex_item AFTER DELETE ON items BEGIN
    DELETE FROM item_search WHERE rowid = old.seq;
  END;

  CREATE TABLE counters (
    session TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    name TEXT NOT NULL,
    data TEXT NOT NULL,
    PRIMARY KEY (session, name)
  );
  CREATE TABLE turns (
    session TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    at INTEGER NOT NULL,
    data TEXT NOT NULL,
    PRIMARY KEY (session, at)
  );
  CREATE TABLE days (day TEXT PRIMARY KEY, input INTEGER NOT NULL, output INTEGER NOT NULL, cost REAL);

  CREATE TABLE calls (id TEXT PRIMARY KEY, result TEXT NOT NULL, at INTEGER NOT NULL);
  CREATE INDEX calls_by_time ON calls (at);

  CREATE TABLE drafts (key TEXT PRIMARY KEY, data TEXT NOT NULL);
  `,
  `
  CREATE TABLE goals (
    seq INTEGER PRIMARY KEY,
    session TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    data TEXT NOT NULL
  );
  CREATE INDEX goals_by_session ON goals (session);
  `,
  `
  CREATE TABLE runs (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    session TEXT NOT NULL UNIQUE,
    data TEXT NOT NULL,
    receipt TEXT
  );
  CREATE INDEX runs_under_way ON runs (seq) WHERE receipt IS NULL;
  CREATE TABLE run_turns (
    seq INTEGER PRIMARY KEY,
    session TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    data TEXT NOT NULL
  );
  CREATE INDEX run_turns_by_session ON run_turns (session);
  `,
  `
  CREATE TABLE fingerprints (
    session TEXT PRIMARY KEY REFERENCES sessions (id) ON DELETE CASCADE,
    data TEXT NOT NULL
  );
  `,
];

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
  `
  ALTER TABLE items ADD COLUMN turn TEXT;

  ALTER TABLE sessions ADD COLUMN dormant_state TEXT;
  UPDATE sessions SET dormant_state = data ->> 'state' WHERE json_valid(data)
    AND data ->> 'state' IN ('idle', 'stopped') AND data ->> 'link' IN ('closed', 'stopped')
    AND data ->> 'turn' IS NULL AND data ->> 'workingSubagents' = 0 AND data ->> 'elsewhere' IS NULL
    AND data ->> '$.watch.limit' IS NULL AND (data ->> 'goal' IS NULL OR data ->> '$.goal.endedAt' IS NOT NULL)
    AND id NOT IN (
      SELECT session FROM messages WHERE delivered = 0
      UNION SELECT session FROM requests
      UNION SELECT session FROM runs WHERE receipt IS NULL
    );

  -- Earlier formats had these facts only in a sentence.
  UPDATE sessions SET data = json_set(
    data, '$.watch.limitReason', substr(data ->> 'failure', 1, instr(data ->> 'failure', ' It resets at ') - 1)
  ) WHERE json_valid(data) AND data ->> '$.watch.limit.resumes' AND data ->> 'failure' IS NOT NULL;
  UPDATE messages SET data = json_set(data, '$.noteCause', iif(data ->> 'delivery' = 'sent', 'turn-interrupting', 'session-failed'))
  WHERE delivered = 0 AND json_valid(data) AND data ->> 'note' IN ('Its turn is being interrupted.', 'The session failed.');
  UPDATE requests SET data = json_set(
    data, '$.whyAsked.pick', iif(data ->> '$.whyAsked.text' GLOB '* answer is under way.', 'under-way', 'not-used')
  ) WHERE json_valid(data) AND data ->> '$.whyAsked.text' GLOB 'A model''s pick of the answer *';
  UPDATE grants SET data = json_set(data, '$.ended.withRun', json('true'))
  WHERE json_valid(data) AND data ->> '$.ended.why' = 'its run ended';
  UPDATE sessions SET data = json_set(data, '$.goal.pausedByShutdown', json('true'))
  WHERE json_valid(data) AND data ->> '$.goal.state' = 'paused' AND data ->> '$.goal.reason' = 'The supervisor was stopped.';
  WITH held AS (
    SELECT session, id FROM messages WHERE delivered = 0 AND json_valid(data) AND data ->> 'note' = 'The supervisor was stopped.'
  )
  UPDATE sessions SET data = json_set(data, '$.pausedWork', json_object(
    'goesOn', json('false'), 'turn', json('false'),
    'messages', json((SELECT json_group_array(id) FROM held WHERE session = sessions.id))
  )) WHERE json_valid(data) AND data ->> 'link' = 'closed' AND (data ->> '$.goal.pausedByShutdown' OR id IN (SELECT session FROM held));

  -- A run's goal is the one of its session that has the task's objective and criteria. A null adds no key.
  UPDATE runs SET data = json_patch(data, json_object('goalId', (
    SELECT goal ->> 'id' FROM (
      SELECT data -> 'goal' AS goal FROM sessions WHERE id = runs.session AND json_valid(data)
      UNION ALL SELECT data FROM goals WHERE session = runs.session AND json_valid(data)
    )
    WHERE instr(runs.data ->> '$.goal.objective', goal ->> 'objective')
      AND goal -> 'criteria' = coalesce(runs.data -> '$.goal.criteria', '[]')
  )))
  WHERE json_valid(data) AND EXISTS (
    SELECT 1 FROM json_each(runs.data, '$.stages')
    WHERE type = 'object' AND value ->> 'kind' = 'goal' AND value ->> 'begun' IS NOT NULL
  );
  `,
  `
  CREATE TABLE turn_records (
    session TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    number INTEGER NOT NULL,
    data TEXT NOT NULL,
    PRIMARY KEY (session, number)
  );

  CREATE TABLE rewinds (
    session TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    number INTEGER NOT NULL,
    data TEXT NOT NULL,
    PRIMARY KEY (session, number)
  );

  CREATE TABLE backlogs (id TEXT PRIMARY KEY, data TEXT NOT NULL);

  CREATE TABLE tasks (
    backlog TEXT NOT NULL REFERENCES backlogs (id) ON DELETE CASCADE,
    id TEXT NOT NULL,
    data TEXT NOT NULL,
    PRIMARY KEY (backlog, id)
  );

  ALTER TABLE items ADD COLUMN saved_at INTEGER;

  CREATE TABLE landings (seq INTEGER PRIMARY KEY, at INTEGER NOT NULL, data TEXT NOT NULL);
  CREATE INDEX landings_by_time ON landings (at);

  CREATE TABLE minutes (at INTEGER PRIMARY KEY, data TEXT NOT NULL);
  ALTER TABLE days ADD COLUMN unpriced INTEGER;

  -- Of earlier turns, only the messages that began them are known.
  INSERT INTO turn_records (session, number, data)
  SELECT session, number, json_object(
    'number', number, 'id', coalesce(turn, item ->> 'id'), 'message', item -> 'text', 'startedAt', at, 'endedAt', at,
    'cwd', cwd, 'point', NULL, 'before', NULL, 'after', NULL, 'files', json('[]'), 'fileCount', 0, 'rewound', NULL,
    'whyNoCheckpoint', 'It ran under an earlier version of Reeve.'
  ) FROM (
    SELECT session, turn, at, iif(json_valid(whole), whole, preview) AS item,
      coalesce(iif(json_valid(sessions.data), sessions.data ->> 'cwd', NULL), '') AS cwd,
      row_number() OVER (PARTITION BY session ORDER BY items.seq) AS number
    FROM items JOIN sessions ON sessions.id = items.session
    WHERE subagent IS NULL AND iif(json_valid(preview), preview ->> 'kind' = 'message' AND preview ->> 'mode' = 'follow-up', 0)
  );
  `,
];

-- history.db in its first format, with one kept session. Never edit it: every later release must open it.
CREATE TABLE sessions (
    number INTEGER PRIMARY KEY, host TEXT NOT NULL, id TEXT NOT NULL, path BLOB NOT NULL UNIQUE,
    stamp TEXT NOT NULL, folder TEXT NOT NULL, project TEXT NOT NULL, placed_at REAL NOT NULL, kept INTEGER NOT NULL
);
CREATE TABLE excerpts (
    number INTEGER PRIMARY KEY, session INTEGER NOT NULL, ref TEXT NOT NULL, line INTEGER NOT NULL,
    key TEXT NOT NULL, time REAL NOT NULL, kind TEXT NOT NULL, on_branch INTEGER NOT NULL, ok INTEGER,
    label TEXT NOT NULL, text TEXT NOT NULL
);
CREATE INDEX excerpts_by_session ON excerpts (session);
CREATE VIRTUAL TABLE words USING fts5(body, content = '', tokenize = 'ascii');
CREATE TABLE marks (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

INSERT INTO sessions VALUES (
    1, 'claude-code', '0a1b2c3d-0000-7000-8000-00000000aaaa',
    CAST('/gone/0a1b2c3d-0000-7000-8000-00000000aaaa.jsonl' AS BLOB), '2048 1 1', '/work/shop', '/work/shop', 1772442000, 1
);
INSERT INTO excerpts VALUES
    (1, 1, '#1', 1, '00000000000000000001', 1772442000, 'typed', 1, NULL, '', '정산서를 Postgres로 옮겨줘'),
    (2, 1, '#2', 2, '00000000000000000002', 1772442001, 'answer', 1, NULL, '', 'I will start with the ledger.'),
    (3, 1, '#2', 2, '00000000000000000003', 1772442001, 'call', 1, 1, 'Edit', '/work/shop/ledger.py'),
    (4, 1, '#4', 4, '00000000000000000004', 1772442002, 'picked', 1, NULL, 'Which driver?', 'psycopg'),
    (5, 1, '#5', 5, '00000000000000000005', 1772442003, 'task', 1, NULL, '', '1. Copy the rows. 2. Switch over.'),
    (6, 1, '#6', 6, '00000000000000000006', 1772442004, 'call', 0, 0, 'Bash', 'pytest -q'),
    (7, 1, '#7', 7, '00000000000000000007', 1772442005, 'answer', 1, NULL, '', 'The rows are copied.');
-- As another release tokenized them.
INSERT INTO words (rowid, body) SELECT number, text FROM excerpts;
INSERT INTO marks VALUES ('release', '0'), ('excluded', '0');
PRAGMA user_version = 1;

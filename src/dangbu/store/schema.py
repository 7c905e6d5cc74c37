"""The store's tables. A released migration is never edited: a change is the next numbered one.

Times are seconds since the epoch. An empty `project` means every project. CONTRIBUTING.md explains each table.
"""

_FIRST = """
CREATE TABLE corrections (
    id TEXT NOT NULL UNIQUE,
    project TEXT NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('forbidden', 'standing', 'candidate', 'task')),
    state TEXT NOT NULL CHECK (state IN ('active', 'unconfirmed', 'retired')),
    quote TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    source TEXT NOT NULL,
    category TEXT NOT NULL,
    only_host TEXT NOT NULL,
    about_role INTEGER NOT NULL,
    needs_request INTEGER NOT NULL,
    enforcement TEXT NOT NULL CHECK (enforcement IN ('', 'firm', 'advice')),
    stated TEXT NOT NULL,
    times INTEGER NOT NULL,
    said_at REAL NOT NULL,
    last_said_at REAL NOT NULL,
    learned_at REAL NOT NULL,
    changed_at REAL NOT NULL,
    reviewed_at REAL NOT NULL,
    synced_at REAL NOT NULL,
    host TEXT NOT NULL,
    session TEXT NOT NULL,
    ref TEXT NOT NULL,
    request TEXT NOT NULL,
    request_turn TEXT NOT NULL,
    call TEXT NOT NULL,
    retired_at REAL NOT NULL,
    retired_by TEXT NOT NULL
);
CREATE INDEX corrections_by_rank ON corrections (project, kind, times, said_at, state, only_host, about_role);
CREATE INDEX corrections_by_fingerprint ON corrections (fingerprint);

CREATE TABLE sightings (
    correction TEXT NOT NULL REFERENCES corrections (id) ON DELETE CASCADE,
    turn TEXT NOT NULL,
    quote TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    said_at REAL NOT NULL,
    project TEXT NOT NULL,
    host TEXT NOT NULL,
    session TEXT NOT NULL,
    ref TEXT NOT NULL,
    unattended INTEGER NOT NULL,
    UNIQUE (correction, turn)
);
CREATE INDEX sightings_by_fingerprint ON sightings (fingerprint);

CREATE TABLE terms (
    project TEXT NOT NULL,
    term TEXT NOT NULL,
    correction TEXT NOT NULL REFERENCES corrections (id) ON DELETE CASCADE,
    weight REAL NOT NULL,
    PRIMARY KEY (project, term, correction)
) WITHOUT ROWID;
CREATE INDEX terms_by_correction ON terms (correction);

CREATE TABLE tombstones (
    id TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    project TEXT NOT NULL,
    forgotten_at REAL NOT NULL,
    for_good INTEGER NOT NULL,
    UNIQUE (fingerprint, project, id)
);
CREATE INDEX tombstones_by_id ON tombstones (id);

CREATE TABLE turns (turn TEXT NOT NULL UNIQUE, forgotten INTEGER NOT NULL);
CREATE TABLE transcripts (
    path TEXT NOT NULL UNIQUE,
    size INTEGER NOT NULL,
    modified INTEGER NOT NULL,
    line INTEGER NOT NULL
);
CREATE TABLE silences (project TEXT NOT NULL, since REAL NOT NULL, until REAL NOT NULL, UNIQUE (project, since, until));
CREATE TABLE last_run (action TEXT NOT NULL, subject TEXT NOT NULL, detail TEXT NOT NULL);

CREATE TABLE guards (
    number INTEGER PRIMARY KEY,
    correction TEXT NOT NULL REFERENCES corrections (id) ON DELETE CASCADE,
    kind TEXT NOT NULL,
    spec TEXT NOT NULL
);
CREATE INDEX guards_by_correction ON guards (correction);
CREATE TABLE guard_words (
    word TEXT NOT NULL,
    guard INTEGER NOT NULL REFERENCES guards (number) ON DELETE CASCADE,
    PRIMARY KEY (word, guard)
) WITHOUT ROWID;
CREATE INDEX guard_words_by_guard ON guard_words (guard);

CREATE TABLE stops (
    id TEXT NOT NULL UNIQUE,
    at REAL NOT NULL,
    project TEXT NOT NULL,
    host TEXT NOT NULL,
    session TEXT NOT NULL,
    correction TEXT NOT NULL REFERENCES corrections (id) ON DELETE CASCADE,
    outcome TEXT NOT NULL,
    subject TEXT NOT NULL
);
CREATE INDEX stops_by_correction ON stops (correction);

CREATE TABLE injections (
    id TEXT NOT NULL UNIQUE,
    at REAL NOT NULL,
    project TEXT NOT NULL,
    host TEXT NOT NULL,
    session TEXT NOT NULL,
    block TEXT NOT NULL,
    quotes INTEGER NOT NULL,
    bytes INTEGER NOT NULL,
    characters INTEGER NOT NULL
);

CREATE TABLE judge_queue (
    turn TEXT NOT NULL UNIQUE,
    project TEXT NOT NULL,
    said_at REAL NOT NULL,
    text TEXT NOT NULL,
    answer TEXT NOT NULL,
    provenance TEXT NOT NULL,
    attempts INTEGER NOT NULL
);

CREATE TABLE preferences (project TEXT NOT NULL, name TEXT NOT NULL, value TEXT NOT NULL, UNIQUE (project, name));
"""

_SECOND = """
ALTER TABLE corrections ADD COLUMN level TEXT NOT NULL DEFAULT '' CHECK (level IN ('', 'ask', 'locked'));
ALTER TABLE corrections ADD COLUMN checks TEXT NOT NULL DEFAULT '';
ALTER TABLE corrections ADD COLUMN earlier TEXT NOT NULL DEFAULT '';
ALTER TABLE corrections ADD COLUMN file TEXT NOT NULL DEFAULT '';
ALTER TABLE corrections ADD COLUMN shown TEXT NOT NULL DEFAULT '';

CREATE TABLE instruction_lines (
    project TEXT NOT NULL,
    key TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT '' CHECK (state IN ('', 'seen', 'declined')),
    checks TEXT NOT NULL DEFAULT '',
    UNIQUE (project, key)
);
"""

# The triggers carry every way of forgetting over to the sidebar. A silence since 0 says that all so far was forgotten,
# and a tombstone is written while its record still has its sightings. A statement ends at a `;` that ends a line.
_THIRD = """
CREATE TABLE negative_lines (
    project TEXT NOT NULL,
    saved_at REAL NOT NULL,
    typed TEXT NOT NULL,
    list INTEGER NOT NULL,
    correction TEXT REFERENCES corrections (id) ON DELETE CASCADE,
    added INTEGER NOT NULL,
    withdrawn INTEGER NOT NULL
);
CREATE INDEX negative_lines_by_correction ON negative_lines (correction);

CREATE TABLE chat_turns (
    project TEXT NOT NULL,
    chat TEXT NOT NULL,
    asked_at REAL NOT NULL,
    question TEXT NOT NULL,
    answer TEXT NOT NULL,
    notices TEXT NOT NULL,
    details TEXT NOT NULL,
    UNIQUE (asked_at, chat)
);
CREATE INDEX chat_turns_by_chat ON chat_turns (project, chat, asked_at);

CREATE TRIGGER forget_negative_lines AFTER INSERT ON silences WHEN new.since = 0
BEGIN DELETE FROM negative_lines WHERE new.project IN ('', project) AND saved_at <= new.until; END;
CREATE TRIGGER forget_chats AFTER INSERT ON silences WHEN new.since = 0
BEGIN DELETE FROM chat_turns WHERE new.project IN ('', project) AND asked_at <= new.until; END;
CREATE TRIGGER forget_questions AFTER INSERT ON tombstones
BEGIN UPDATE chat_turns SET question = '', notices = '[]' WHERE rowid IN (
    SELECT chat_turns.rowid FROM sightings JOIN chat_turns ON asked_at BETWEEN said_at - 0.001 AND said_at + 0.001
    WHERE correction = new.id AND host = 'chat'
); END;
"""

MIGRATIONS = (_FIRST, _SECOND, _THIRD)

-- Format 1 of a data file. Keys are private to one file; `id` and `uid` are the same in every copy.
-- Times of day are UTC in ISO 8601, and durations are whole milliseconds.

CREATE TABLE studies (
    key         INTEGER PRIMARY KEY AUTOINCREMENT,
    name        TEXT NOT NULL UNIQUE,
    settings    TEXT NOT NULL,  -- JSON, frozen by the first participant who is not part of a pilot
    corpus_hash TEXT NOT NULL,
    created_at  TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ'))
) STRICT;

-- Deleting a participant deletes all that they did.
CREATE TABLE participants (
    key         INTEGER PRIMARY KEY AUTOINCREMENT,
    -- Tells apart two people who were given the same id on different computers.
    uid         TEXT NOT NULL UNIQUE DEFAULT ('p' || lower(hex(randomblob(8)))),
    study       INTEGER NOT NULL REFERENCES studies ON DELETE CASCADE,
    id          TEXT NOT NULL COLLATE NOCASE,
    pilot       INTEGER NOT NULL DEFAULT 0,
    place       INTEGER NOT NULL,  -- in the study's sequence of assignments
    keeps_audio INTEGER NOT NULL DEFAULT 0,
    closed      INTEGER NOT NULL DEFAULT 0,  -- marked incomplete by the experimenter
    enrolled_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
    UNIQUE (study, pilot, id),
    UNIQUE (study, pilot, place)
) STRICT;

CREATE TABLE assignments (
    participant INTEGER NOT NULL REFERENCES participants ON DELETE CASCADE,
    position    INTEGER NOT NULL,  -- from 1
    condition   TEXT NOT NULL,
    PRIMARY KEY (participant, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE sessions (
    key          INTEGER PRIMARY KEY AUTOINCREMENT,
    id           TEXT NOT NULL UNIQUE,
    revision     INTEGER NOT NULL DEFAULT 0,  -- counts writes, so that the later of two copies is known
    participant  TEXT,
    enrolment    INTEGER REFERENCES participants ON DELETE CASCADE,
    study        TEXT,
    position     INTEGER,
    pilot        INTEGER NOT NULL,
    flagging     INTEGER NOT NULL,  -- the player could flag options
    scenario     TEXT NOT NULL,
    corpus_hash  TEXT NOT NULL,
    version      TEXT NOT NULL,
    speech_model TEXT,
    condition    TEXT NOT NULL,
    ranker       TEXT NOT NULL,
    seed         TEXT NOT NULL,  -- unsigned, so too large for an INTEGER
    npc          INTEGER NOT NULL,
    story        INTEGER NOT NULL DEFAULT 0,
    status       TEXT NOT NULL DEFAULT 'incomplete' CHECK (status IN ('complete', 'incomplete')),
    started_at   TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
    ended_at     TEXT  -- none while the game can still be resumed
) STRICT;
CREATE UNIQUE INDEX sessions_by_enrolment ON sessions (enrolment, position);

-- A turn is written as interrupted when its menu opens, so that it reads so if the program gets no further.
CREATE TABLE turns (
    session             INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    turn                INTEGER NOT NULL,  -- from 1
    beats_before        INTEGER NOT NULL,
    at_ms               INTEGER NOT NULL,
    engine              TEXT,  -- none for text
    heard               TEXT NOT NULL,
    hypotheses          TEXT NOT NULL,  -- a JSON array
    doubtful            INTEGER NOT NULL,
    recognition_failure INTEGER NOT NULL,
    sure                INTEGER NOT NULL,
    options_shown       INTEGER NOT NULL,
    options_flagged     INTEGER NOT NULL,
    pages_viewed        INTEGER NOT NULL,
    outcome             TEXT NOT NULL,
    rank                INTEGER,
    meaning             TEXT,
    plan_failure        INTEGER,
    speech_ms           INTEGER,
    recognition_ms      INTEGER,
    ranking_ms          INTEGER NOT NULL,
    flag_ms             INTEGER NOT NULL,
    choose_ms           INTEGER NOT NULL,
    remembered          INTEGER NOT NULL,  -- a past choice that sways later rankings
    PRIMARY KEY (session, turn)
) STRICT, WITHOUT ROWID;
CREATE INDEX remembered_turns ON turns (session, turn) WHERE remembered;

CREATE TABLE options (
    session    INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    turn       INTEGER NOT NULL,
    rank       INTEGER NOT NULL,
    text       TEXT NOT NULL,
    meaning    TEXT NOT NULL,
    confidence REAL,
    flagged    INTEGER NOT NULL,
    PRIMARY KEY (session, turn, rank)
) STRICT, WITHOUT ROWID;

-- Everything that moved a game on, in order. With the session's settings, this is the game.
CREATE TABLE beats (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    beat    INTEGER NOT NULL,  -- from 1
    at_ms   INTEGER NOT NULL,
    kind    TEXT NOT NULL,  -- move, wait or failed
    actor   TEXT,
    say     TEXT,
    meaning TEXT,
    action  TEXT,
    turn    INTEGER,  -- whose choice it was
    PRIMARY KEY (session, beat)
) STRICT, WITHOUT ROWID;

CREATE TABLE audio (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    turn    INTEGER NOT NULL,
    samples BLOB NOT NULL,  -- mono, 16 kHz, 16 bits, little-endian
    PRIMARY KEY (session, turn)
) STRICT;

CREATE TABLE answers (
    session  INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    number   INTEGER NOT NULL,  -- from 1
    question TEXT NOT NULL,
    answer   TEXT NOT NULL,
    PRIMARY KEY (session, number)
) STRICT, WITHOUT ROWID;

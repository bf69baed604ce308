-- Columns marked JSON hold lists, places and dates as store/rows.py writes them.

CREATE TABLE setting (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO setting VALUES ('archive_id', lower(hex(randomblob(16))));

CREATE TABLE record (
    number INTEGER PRIMARY KEY,         -- order of arrival, in which the layers take records
    id TEXT NOT NULL UNIQUE,
    stage TEXT NOT NULL DEFAULT 'stored' CHECK (stage IN ('stored', 'read', 'finished')),
    status TEXT CHECK (status IN ('done', 'partial', 'failed')),
    access TEXT NOT NULL DEFAULT 'unreviewed' CHECK (access IN ('open', 'unreviewed', 'restricted')),
    parent TEXT REFERENCES record (id), -- the mail that this was attached to
    reference TEXT,
    title TEXT NOT NULL,
    kind TEXT,
    source TEXT,
    language TEXT,
    date TEXT,                          -- JSON
    summary TEXT NOT NULL DEFAULT '',
    keywords TEXT NOT NULL DEFAULT '[]',
    topics TEXT,                        -- JSON; null until assigned
    problems TEXT NOT NULL DEFAULT '[]',
    notes TEXT NOT NULL DEFAULT '[]',
    read_with TEXT,                     -- versions of the models behind each stage
    extracted_with TEXT,
    gallery_version TEXT
);
CREATE INDEX record_pending ON record (stage) WHERE stage <> 'finished';
CREATE INDEX record_without_topics ON record (language) WHERE topics IS NULL;
CREATE INDEX record_by_language ON record (language, access);
CREATE INDEX record_by_parent ON record (parent) WHERE parent IS NOT NULL;

CREATE TABLE file (
    record TEXT NOT NULL REFERENCES record (id) ON DELETE CASCADE,
    name TEXT NOT NULL,
    checksum TEXT,                      -- SHA-256; null if the bytes could not be had
    UNIQUE (record, name)
);
CREATE INDEX file_without_content ON file (name) WHERE checksum IS NULL;

-- What each path on disk held when it was last taken in, so that it is not hashed again.
CREATE TABLE intake (path BLOB PRIMARY KEY, stamp TEXT NOT NULL, entries TEXT NOT NULL);

CREATE TABLE batch (
    number INTEGER PRIMARY KEY,
    started TEXT NOT NULL,
    finished TEXT,
    paths TEXT NOT NULL
);
CREATE TABLE batch_file (
    batch INTEGER NOT NULL REFERENCES batch (number),
    name TEXT NOT NULL,
    record TEXT,
    arrival TEXT NOT NULL CHECK (arrival IN ('new', 'unchanged', 'duplicate', 'unpacked', 'skipped'))
);
CREATE INDEX batch_file_by_batch ON batch_file (batch, record);

CREATE TABLE content (
    record TEXT PRIMARY KEY REFERENCES record (id) ON DELETE CASCADE,
    duration REAL,
    pages TEXT NOT NULL,
    summary_sentences TEXT NOT NULL,
    terms TEXT NOT NULL,
    text TEXT NOT NULL,
    segments TEXT NOT NULL
);

CREATE TABLE face (
    record TEXT NOT NULL REFERENCES record (id) ON DELETE CASCADE,
    place TEXT NOT NULL,
    name TEXT,
    folded TEXT,
    score REAL,
    confirmed INTEGER NOT NULL,
    entity TEXT
);
CREATE INDEX face_by_record ON face (record);
CREATE INDEX face_by_name ON face (folded) WHERE folded IS NOT NULL;
CREATE INDEX face_by_entity ON face (entity) WHERE entity IS NOT NULL;

CREATE TABLE template (person TEXT NOT NULL, data BLOB NOT NULL, PRIMARY KEY (person, data));
CREATE TABLE hint (name TEXT PRIMARY KEY);

-- A sentence with its place. The one without offsets holds the record's title and file names.
CREATE TABLE passage (
    number INTEGER PRIMARY KEY,
    record TEXT NOT NULL REFERENCES record (id) ON DELETE CASCADE,
    start INTEGER,
    end INTEGER,
    quote TEXT NOT NULL,
    place TEXT NOT NULL
);
CREATE INDEX passage_by_record ON passage (record, start);
CREATE VIRTUAL TABLE passage_index USING fts5 (
    words, tokenize = 'porter unicode61 remove_diacritics 2'
);
CREATE TRIGGER unindex_passage AFTER DELETE ON passage BEGIN
    DELETE FROM passage_index WHERE rowid = old.number;
END;

CREATE TABLE entity (id TEXT PRIMARY KEY, type TEXT NOT NULL, scope TEXT) WITHOUT ROWID;

CREATE TABLE mention (
    record TEXT NOT NULL REFERENCES record (id) ON DELETE CASCADE,
    start INTEGER NOT NULL,
    end INTEGER NOT NULL,
    type TEXT NOT NULL,
    text TEXT NOT NULL,
    folded TEXT NOT NULL,
    confidence REAL NOT NULL,
    passage INTEGER NOT NULL,
    place TEXT NOT NULL,
    entity TEXT NOT NULL,
    PRIMARY KEY (record, start)
) WITHOUT ROWID;
CREATE INDEX mention_by_entity ON mention (entity, text);
CREATE INDEX mention_by_name ON mention (folded, entity);

-- A fact is seen only through its statements or, if inferred, through its steps.
CREATE TABLE fact (
    id TEXT PRIMARY KEY,
    head TEXT NOT NULL,
    relation TEXT NOT NULL,
    tail TEXT NOT NULL,
    origin TEXT NOT NULL,
    time TEXT,                          -- JSON; both are null where statements give them
    confidence REAL
) WITHOUT ROWID;
CREATE INDEX fact_by_head ON fact (head);
CREATE INDEX fact_by_tail ON fact (tail);
CREATE INDEX fact_inferred ON fact (origin) WHERE origin = 'inferred';

CREATE TABLE statement (
    record TEXT NOT NULL REFERENCES record (id) ON DELETE CASCADE,
    head INTEGER NOT NULL,              -- where the two mentions start
    relation TEXT NOT NULL,
    tail INTEGER NOT NULL,
    confidence REAL NOT NULL,
    passage INTEGER NOT NULL,
    fact TEXT,                          -- null if both ends are one entity
    position TEXT,                      -- as this record words them, so that a fact never
    time TEXT,                          -- shows words from a record that is hidden
    PRIMARY KEY (record, head, relation, tail)
) WITHOUT ROWID;
CREATE INDEX statement_by_fact ON statement (fact, confidence);

CREATE TABLE step (
    inferred TEXT NOT NULL REFERENCES fact (id) ON DELETE CASCADE,
    number INTEGER NOT NULL,
    fact TEXT NOT NULL,
    PRIMARY KEY (inferred, number)
) WITHOUT ROWID;

CREATE TABLE topic_model (language TEXT PRIMARY KEY, data BLOB NOT NULL);

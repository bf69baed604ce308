-- One record's view of one entity. `keys` is a JSON array, the most telling key first.
CREATE TABLE sightings (
    id INTEGER PRIMARY KEY,
    record TEXT NOT NULL,
    entity TEXT NOT NULL,
    keys TEXT NOT NULL,
    profile BLOB NOT NULL
);
CREATE INDEX sightings_by_record ON sightings (record);
CREATE INDEX sightings_by_entity ON sightings (entity, id);

-- An entity's latest sighting under each of its keys. With one row for each key and entity,
-- an entity that was seen a million times cannot crowd its namesakes out of a look-up.
CREATE TABLE sighting_keys (
    entity TEXT NOT NULL,
    key TEXT NOT NULL,
    sighting INTEGER NOT NULL,
    -- The key's place in that sighting's keys.
    rank INTEGER NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (entity, key)
) WITHOUT ROWID;
CREATE INDEX sighting_keys_by_key ON sighting_keys (key, sighting);
CREATE INDEX sighting_keys_by_rank ON sighting_keys (entity, rank, sighting DESC);
CREATE INDEX sighting_keys_by_record ON sighting_keys (record);

-- Two entities that may be one. `reasons` is a JSON array of sentences.
CREATE TABLE doubts (
    record TEXT NOT NULL,
    entity TEXT NOT NULL,
    other TEXT NOT NULL,
    score REAL NOT NULL,
    reasons TEXT NOT NULL,
    PRIMARY KEY (record, entity, other)
) WITHOUT ROWID;
CREATE INDEX doubts_by_entity ON doubts (entity);
CREATE INDEX doubts_by_other ON doubts (other);

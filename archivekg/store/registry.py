"""The sightings that alignment compares each new record with, and the doubts that it leaves."""

import json
import sqlite3
from collections.abc import Collection
from pathlib import Path
from typing import Self

from archivekg.domain.identity import Alignment, Sighting

ENTITIES_A_KEY = 10
# An entity is shown by its latest sightings and by those that hold its most telling keys, so
# the one record that gave a full name or a birth date is not lost among those that did not.
LATEST_SIGHTINGS = 3
TELLING_KEYS = 6

_LOOK_UP = f"""
WITH found AS MATERIALIZED (
    SELECT DISTINCT s.id, s.entity FROM json_each(?) AS wanted
    CROSS JOIN sightings AS s ON s.id IN (
        SELECT sighting FROM sighting_keys WHERE key = wanted.value
        ORDER BY sighting DESC LIMIT {ENTITIES_A_KEY})
), entities AS MATERIALIZED (SELECT DISTINCT entity FROM found)
SELECT entity, keys, profile FROM sightings WHERE id IN (
    SELECT id FROM found
    UNION ALL
    SELECT s.id FROM entities AS e CROSS JOIN sightings AS s ON s.id IN (
        SELECT id FROM sightings WHERE entity = e.entity
        ORDER BY id DESC LIMIT {LATEST_SIGHTINGS})
    UNION ALL
    SELECT s.id FROM entities AS e CROSS JOIN sightings AS s ON s.id IN (
        SELECT sighting FROM sighting_keys WHERE entity = e.entity
        ORDER BY rank, sighting DESC LIMIT {TELLING_KEYS})
) ORDER BY id
"""

_INDEX_KEYS = """
INSERT INTO sighting_keys (entity, key, sighting, rank, record)
SELECT s.entity, k.value, s.id, k.key, s.record FROM sightings AS s, json_each(s.keys) AS k
WHERE s.{column} = ?
ON CONFLICT DO UPDATE
SET sighting = excluded.sighting, rank = excluded.rank, record = excluded.record
WHERE excluded.sighting > sighting
"""


class SqliteRegistry:
    """Writes join the caller's transaction: nothing here commits."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    @classmethod
    def in_memory(cls) -> Self:
        """A registry of its own, for aligning without an archive."""
        connection = sqlite3.connect(":memory:")
        schema = Path(__file__).parent / "migrations" / "0002_alignment.sql"
        connection.executescript(schema.read_text(encoding="utf-8"))
        return cls(connection)

    def sightings(self, keys: Collection[str]) -> list[Sighting]:
        """A few sightings, oldest first, of the entities that were last seen under each key."""
        rows = self._db.execute(_LOOK_UP, (json.dumps(list(keys)),))
        return [Sighting(entity, tuple(json.loads(held)), data) for entity, held, data in rows]

    def add(self, record_id: str, alignment: Alignment) -> None:
        self._db.executemany(
            "INSERT INTO sightings (record, entity, keys, profile) VALUES (?, ?, ?, ?)",
            [
                (record_id, s.entity, json.dumps(s.keys, ensure_ascii=False), s.profile)
                for s in alignment.sightings
            ],
        )
        self._db.execute(_INDEX_KEYS.format(column="record"), (record_id,))
        self._db.executemany(
            "INSERT OR IGNORE INTO doubts (record, entity, other, score, reasons) "
            "VALUES (?, ?, ?, ?, ?)",
            [
                (record_id, d.entity, d.other, d.score, json.dumps(d.reasons, ensure_ascii=False))
                for d in alignment.doubts
            ],
        )

    def forget(self, record_id: str) -> None:
        """Delete all that the record added, and doubts about entities that only it named."""
        seen = self._db.execute(
            "SELECT DISTINCT entity FROM sightings WHERE record = ?", (record_id,)
        ).fetchall()
        orphaned = self._db.execute(
            "SELECT DISTINCT entity FROM sighting_keys WHERE record = ?", (record_id,)
        ).fetchall()
        for table in ("sightings", "sighting_keys", "doubts"):
            self._db.execute(f"DELETE FROM {table} WHERE record = ?", (record_id,))
        # Keys that pointed at this record fall back to the entity's earlier sightings.
        self._db.executemany(_INDEX_KEYS.format(column="entity"), orphaned)
        self._db.executemany(
            "DELETE FROM doubts WHERE other = :entity "
            "AND NOT EXISTS (SELECT 1 FROM sightings WHERE entity = :entity)",
            [{"entity": entity} for (entity,) in seen],
        )

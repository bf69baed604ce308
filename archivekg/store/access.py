"""The one place where access is enforced. Queries read the `visible_*` views, never the tables."""

import sqlite3
from typing import Literal

# Staff see everything; exports and Neo4j leave out the restricted; the public sees the open.
Audience = Literal["staff", "export", "public"]

_LEVELS: dict[Audience, str] = {
    "staff": "'open', 'unreviewed', 'restricted'",
    "export": "'open', 'unreviewed'",
    "public": "'open'",
}
_RECORD_TABLES = ("content", "face", "mention", "passage", "statement")


def limit_to(db: sqlite3.Connection, audience: Audience) -> None:
    """Define this connection's views, for this audience."""
    views = {
        "record": "SELECT * FROM record"
        f" WHERE stage = 'finished' AND access IN ({_LEVELS[audience]})",
        **{
            # CROSS JOIN makes SQLite filter the table first, and only then look at records.
            table: f"SELECT t.* FROM {table} t CROSS JOIN visible_record r ON r.id = t.record"
            for table in _RECORD_TABLES
        },
        "entity": """
            SELECT * FROM entity e
            WHERE EXISTS (SELECT 1 FROM visible_mention WHERE entity = e.id)
               OR EXISTS (SELECT 1 FROM visible_face WHERE entity = e.id)""",
        # An inference is visible only if every step under it is.
        "fact": """
            SELECT * FROM fact f WHERE CASE f.origin
                WHEN 'inferred' THEN NOT EXISTS (
                    SELECT 1 FROM step WHERE step.inferred = f.id
                    AND NOT EXISTS (SELECT 1 FROM visible_statement WHERE fact = step.fact))
                ELSE EXISTS (SELECT 1 FROM visible_statement WHERE fact = f.id) END""",
    }
    for name, query in views.items():
        db.execute(f"DROP VIEW IF EXISTS temp.visible_{name}")
        db.execute(f"CREATE TEMP VIEW visible_{name} AS {query}")


def count_restricted(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT count(*) FROM record WHERE access = 'restricted'").fetchone()[0])

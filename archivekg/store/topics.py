"""Each language's topic model, and the topics given to records."""

import json
import sqlite3
from collections.abc import Iterator

from archivekg.store.rows import dump

Bag = dict[str, int]


def languages_waiting(db: sqlite3.Connection) -> list[str]:
    query = "SELECT DISTINCT language FROM record WHERE topics IS NULL AND language IS NOT NULL"
    return sorted(language for (language,) in db.execute(query))


# Restricted records get topics, but their words never shape one.
_FIT_FOR_FITTING = "language = ? AND access <> 'restricted'"


def corpus_size(db: sqlite3.Connection, language: str) -> int:
    query = f"SELECT count(*) FROM record WHERE {_FIT_FOR_FITTING}"
    return int(db.execute(query, (language,)).fetchone()[0])


def corpus(db: sqlite3.Connection, language: str) -> Iterator[Bag]:
    rows = db.execute(
        "SELECT terms FROM record JOIN content ON content.record = id"
        f" WHERE {_FIT_FOR_FITTING} ORDER BY number",
        (language,),
    )
    return (json.loads(terms) for (terms,) in rows)


def stored_model(db: sqlite3.Connection, language: str) -> bytes | None:
    row = db.execute("SELECT data FROM topic_model WHERE language = ?", (language,)).fetchone()
    return row[0] if row else None


def replace_model(db: sqlite3.Connection, language: str, data: bytes) -> None:
    db.execute("INSERT OR REPLACE INTO topic_model VALUES (?, ?)", (language, data))
    db.execute("UPDATE record SET topics = NULL WHERE language = ?", (language,))


def waiting_bags(db: sqlite3.Connection, language: str, limit: int) -> dict[str, Bag]:
    rows = db.execute(
        "SELECT id, terms FROM record JOIN content ON content.record = id"
        " WHERE topics IS NULL AND language = ? ORDER BY number LIMIT ?",
        (language, limit),
    )
    return {record: json.loads(terms) for record, terms in rows}


def save_topics(db: sqlite3.Connection, record: str, labels: list[str]) -> None:
    db.execute("UPDATE record SET topics = ? WHERE id = ?", (dump(labels), record))

"""Writes records: their files as they arrive, and their content once it has been read."""

import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePosixPath

from archivekg.domain.content import Content, Preprocessed
from archivekg.domain.ids import stable_id
from archivekg.domain.records import Face, Place, Record
from archivekg.domain.reports import Arrival
from archivekg.domain.script import fold
from archivekg.store.database import put_setting
from archivekg.store.facts import GRAPH_CHANGED
from archivekg.store.rows import dump, load_content, load_record
from archivekg.store.search import index_form


@dataclass(frozen=True, slots=True)
class StoredFile:
    record: str
    name: str
    checksum: str


def record_id(checksum: str) -> str:
    return stable_id("r", checksum)


def add_file(
    db: sqlite3.Connection, name: str, checksum: str, parent: str | None
) -> tuple[str, Arrival]:
    """The same bytes under another name are the same record."""
    record = record_id(checksum)
    _drop_refusal(db, name)
    new = db.execute(
        "INSERT OR IGNORE INTO record (id, title, parent) VALUES (?, ?, ?)",
        (record, PurePosixPath(name).stem, parent),
    ).rowcount
    if not db.execute(
        "INSERT OR IGNORE INTO file VALUES (?, ?, ?)", (record, name, checksum)
    ).rowcount:
        (stage,) = db.execute("SELECT stage FROM record WHERE id = ?", (record,)).fetchone()
        return record, "unchanged" if stage == "finished" else "new"
    if not new:
        _index_heading(db, record)
    return record, "new" if new else "duplicate"


def add_refusal(db: sqlite3.Connection, name: str, cause: str) -> str:
    """A file whose bytes could not be had still gets a record, so that it is accounted for."""
    record = stable_id("r", "refused", name)
    _drop_refusal(db, name)
    db.execute("INSERT INTO record (id, title) VALUES (?, ?)", (record, PurePosixPath(name).stem))
    db.execute("INSERT INTO file VALUES (?, ?, NULL)", (record, name))
    save_failure(db, record, cause)
    return record


def _drop_refusal(db: sqlite3.Connection, name: str) -> None:
    refused = "SELECT record FROM file WHERE name = ? AND checksum IS NULL"
    db.execute(f"DELETE FROM record WHERE id IN ({refused})", (name,))


def at_stage(db: sqlite3.Connection, stage: str) -> list[StoredFile]:
    return _stored_files(db, "stage <> 'finished' AND stage = ?", stage)


def with_stale_faces(db: sqlite3.Connection, gallery_version: str) -> list[StoredFile]:
    """The records that show faces and were last compared with another gallery."""
    condition = "id IN (SELECT record FROM face) AND gallery_version <> ?"
    return _stored_files(db, condition, gallery_version)


def _stored_files(db: sqlite3.Connection, condition: str, value: str) -> list[StoredFile]:
    """In order of arrival, each record under its first name."""
    rows = db.execute(
        "SELECT id, name, checksum FROM record JOIN file"
        " ON file.rowid = (SELECT min(rowid) FROM file WHERE file.record = record.id)"
        f" WHERE {condition} ORDER BY +number",
        (value,),
    )
    return [StoredFile(*row) for row in rows]


def save_failure(db: sqlite3.Connection, record: str, cause: str) -> None:
    """What an earlier reading found stays: a second attempt that fails loses nothing."""
    db.execute(
        "UPDATE record SET stage = iif(kind IS NULL, 'finished', 'read'),"
        " status = iif(kind IS NULL, 'failed', 'partial'), problems = ? WHERE id = ?",
        (dump([cause]), record),
    )
    _index_heading(db, record)


def save_reading(db: sqlite3.Connection, read: Preprocessed) -> None:
    record, content = read.record, read.content
    db.execute(
        "UPDATE record SET stage = 'read', topics = NULL, status = ?, title = ?, kind = ?,"
        " source = ?, language = ?, summary = ?, date = ?, keywords = ?, problems = ?, notes = ?"
        " WHERE id = ?",
        (
            *(record.status, record.title, record.kind, record.source, record.language),
            record.summary,
            *map(dump, (record.date, record.keywords, record.problems, record.notes)),
            record.id,
        ),
    )
    # Reading a record again can restrict it, but never lifts a restriction.
    if record.access == "restricted":
        db.execute("UPDATE record SET access = 'restricted' WHERE id = ?", (record.id,))
    db.execute(
        "INSERT OR REPLACE INTO content VALUES (?, ?, ?, ?, ?, ?, ?)",
        (
            *(record.id, content.duration),
            *map(dump, (content.pages, content.summary_sentences, read.terms)),
            *(content.text, dump(list(zip(content.spans, content.segments, strict=True)))),
        ),
    )
    db.execute("DELETE FROM passage WHERE record = ?", (record.id,))
    for start, end in read.sentences:
        _add_passage(db, record.id, content.text[start:end], content.locate(start, end), start, end)
    _index_heading(db, record.id)
    save_faces(db, record.id, read.faces)


def read_record(db: sqlite3.Connection, record: str) -> tuple[Record, Content, list[str]]:
    """A record on its way through the layers, with the names of its faces."""
    row = db.execute(
        "SELECT * FROM record JOIN content ON content.record = id WHERE id = ?", (record,)
    ).fetchone()
    faces = db.execute("SELECT DISTINCT name FROM face WHERE record = ? AND name > ''", (record,))
    return load_record(db, row), load_content(row), sorted(name for (name,) in faces)


def mark(db: sqlite3.Connection, record: str, **columns: str) -> None:
    """Note how far the record has come, and with which models."""
    changes = ", ".join(f"{column} = :{column}" for column in columns)
    db.execute(f"UPDATE record SET {changes} WHERE id = :id", {**columns, "id": record})


def batch_versions(db: sqlite3.Connection, batch: int) -> list[sqlite3.Row]:
    """The models behind each finished record of a batch."""
    return db.execute(
        "SELECT id, kind, status, read_with, extracted_with FROM record WHERE stage = 'finished'"
        " AND id IN (SELECT record FROM batch_file WHERE batch = ?) AND read_with IS NOT NULL",
        (batch,),
    ).fetchall()


def restrict_attachments(db: sqlite3.Connection) -> None:
    """What was attached to a restricted mail is restricted too, however deep it lies."""
    db.execute(
        """WITH RECURSIVE under (id) AS (
            SELECT child.id FROM record child JOIN record mail ON mail.id = child.parent
            WHERE child.parent IS NOT NULL AND mail.access = 'restricted'
            UNION SELECT record.id FROM record JOIN under ON record.parent = under.id)
        UPDATE record SET access = 'restricted' WHERE id IN under AND access <> 'restricted'"""
    )


def save_faces(db: sqlite3.Connection, record: str, faces: Iterable[Face]) -> None:
    db.execute("DELETE FROM face WHERE record = ?", (record,))
    db.executemany(
        "INSERT INTO face VALUES (?, ?, ?, ?, ?, ?, NULL)",
        (
            (record, dump(f.place), f.name, f.name and fold(f.name), f.score, f.confirmed)
            for f in faces
        ),
    )
    put_setting(db, GRAPH_CHANGED, "yes")


def _index_heading(db: sqlite3.Connection, record: str) -> None:
    """Makes the record findable by its title and file names."""
    names = db.execute(
        "SELECT title FROM record WHERE id = ?1 UNION ALL SELECT name FROM file WHERE record = ?1",
        (record,),
    )
    db.execute("DELETE FROM passage WHERE record = ? AND start IS NULL", (record,))
    _add_passage(db, record, " · ".join(name for (name,) in names), Place(), None, None)


def _add_passage(
    db: sqlite3.Connection,
    record: str,
    quote: str,
    place: Place,
    start: int | None,
    end: int | None,
) -> None:
    number = db.execute(
        "INSERT INTO passage (record, start, end, quote, place) VALUES (?, ?, ?, ?, ?)",
        (record, start, end, quote, dump(place)),
    ).lastrowid
    db.execute(
        "INSERT INTO passage_index (rowid, words) VALUES (?, ?)", (number, index_form(quote))
    )

"""The log of batches: which files each was given, and what became of them."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from archivekg.domain.reports import ArchiveStatus, Arrival, Batch, FileOutcome
from archivekg.store.access import count_restricted
from archivekg.store.rows import dump
from archivekg.store.view import GraphView

_BATCHES_SHOWN = 20


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def open_batch(db: sqlite3.Connection, paths: Iterable[str]) -> int:
    insert = "INSERT INTO batch (started, paths) VALUES (?, ?)"
    return db.execute(insert, (_now(), dump(list(paths)))).lastrowid or 0


def list_file(
    db: sqlite3.Connection, batch: int, name: str, arrival: Arrival, record: str | None = None
) -> None:
    db.execute("INSERT INTO batch_file VALUES (?, ?, ?, ?)", (batch, name, record, arrival))


def close_batch(db: sqlite3.Connection, batch: int) -> None:
    db.execute("UPDATE batch SET finished = ? WHERE number = ?", (_now(), batch))


def outcomes(db: sqlite3.Connection, batch: int) -> list[FileOutcome]:
    rows = db.execute(
        # The only record that ever goes is that of a refused file, once the file can be read.
        """SELECT name, arrival, record,
               CASE WHEN stage = 'finished' THEN status
                    WHEN record IS NOT NULL AND r.id IS NULL THEN 'failed' END,
               access, problems, notes
        FROM batch_file f LEFT JOIN record r ON r.id = f.record
        WHERE batch = ? ORDER BY f.rowid""",
        (batch,),
    )
    return [
        FileOutcome(
            *(name, arrival, record, status, access),
            problems=tuple(json.loads(problems or "[]")),
            notes=tuple(json.loads(notes or "[]")),
        )
        for name, arrival, record, status, access, problems, notes in rows
    ]


def archive_status(staff: GraphView) -> ArchiveStatus:
    db = staff.db
    latest = db.execute("SELECT * FROM batch ORDER BY number DESC LIMIT ?", (_BATCHES_SHOWN,))
    batches = [
        Batch(
            number,
            started,
            finished,
            tuple(json.loads(paths)),
            dict(Counter(file.outcome for file in outcomes(db, number))),
        )
        for number, started, finished, paths in latest
    ]
    (waiting,) = db.execute("SELECT count(*) FROM record WHERE stage <> 'finished'").fetchone()
    troubled = [id for (id,) in db.execute("SELECT id FROM record WHERE status <> 'done'")]
    return ArchiveStatus(
        staff.totals(),
        waiting,
        count_restricted(db),
        tuple(reversed(batches)),
        tuple(staff.records(troubled)),
    )


def remembered_entries(db: sqlite3.Connection, path: bytes, stamp: str) -> list[Any] | None:
    """What the file at this path held, if it has not changed since."""
    query = "SELECT entries FROM intake WHERE path = ? AND stamp = ?"
    row = db.execute(query, (path, stamp)).fetchone()
    return json.loads(row[0]) if row else None


def remember_entries(db: sqlite3.Connection, path: bytes, stamp: str, entries: object) -> None:
    db.execute("INSERT OR REPLACE INTO intake VALUES (?, ?, ?)", (path, stamp, dump(entries)))


def relist_as_new(db: sqlite3.Connection, batch: int, record: str) -> None:
    """The record is to be done again, so it is no longer reported as unchanged."""
    db.execute(
        "UPDATE batch_file SET arrival = 'new'"
        " WHERE batch = ? AND record = ? AND arrival = 'unchanged'",
        (batch, record),
    )

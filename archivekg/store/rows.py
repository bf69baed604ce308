"""Domain values as the JSON that the database holds, and back."""

import json
import sqlite3
from datetime import date
from typing import Any

from archivekg.domain.content import Content
from archivekg.domain.dates import DateRange
from archivekg.domain.plain import plain
from archivekg.domain.records import PageSize, Place, Record, Segment


def dump(value: object) -> str:
    return json.dumps(value, default=plain, ensure_ascii=False, separators=(",", ":"))


def _place(fields: dict[str, Any]) -> Place:
    box = fields["box"] and tuple(fields["box"])
    return Place(fields["page"], box, fields["start"], fields["end"])


def load_place(stored: str) -> Place:
    return _place(json.loads(stored))


def load_date(stored: str | None) -> DateRange | None:
    if not (fields := json.loads(stored or "null")):
        return None
    earliest, latest = (date.fromisoformat(fields[end]) for end in ("earliest", "latest"))
    return DateRange(fields["original"], earliest, latest)


def _segment(fields: dict[str, Any]) -> Segment:
    fields["place"] = _place(fields["place"])
    fields["witnesses"] = tuple(map(_segment, fields["witnesses"]))
    return Segment(**fields)


def load_content(row: sqlite3.Row) -> Content:
    located = json.loads(row["segments"])
    return Content(
        row["text"],
        [_segment(fields) for _, fields in located],
        [tuple(span) for span, _ in located],
        [PageSize(**page) for page in json.loads(row["pages"])],
        row["duration"],
        json.loads(row["summary_sentences"]),
    )


def load_record(db: sqlite3.Connection, row: sqlite3.Row) -> Record:
    files = db.execute("SELECT name FROM file WHERE record = ? ORDER BY rowid", (row["id"],))
    as_stored = ("id", "title", "status", "access", "reference", "kind", "source", "language")
    lists = ("keywords", "topics", "problems", "notes")
    fields: dict[str, Any] = {name: row[name] for name in (*as_stored, "summary")}
    fields |= {name: tuple(json.loads(row[name] or "[]")) for name in lists}
    return Record(files=tuple(name for (name,) in files), date=load_date(row["date"]), **fields)

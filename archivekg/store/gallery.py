"""The people that the archivist enrolled, and the links from their faces to Person entities."""

import sqlite3
from collections.abc import Iterable, Mapping, Sequence

from archivekg.domain.errors import UsageError
from archivekg.domain.ids import stable_id
from archivekg.domain.script import fold


def templates(db: sqlite3.Connection) -> dict[str, list[bytes]]:
    gallery: dict[str, list[bytes]] = {}
    for person, data in db.execute("SELECT person, data FROM template ORDER BY person, data"):
        gallery.setdefault(person, []).append(data)
    return gallery


def gallery_version(db: sqlite3.Connection) -> str:
    return stable_id("g", templates(db))


def enrol(db: sqlite3.Connection, people: Mapping[str, Iterable[bytes]]) -> None:
    """A name in another script or case adds to the person who is already there."""
    known = {fold(person): person for person in templates(db)}
    for name, faces in people.items():
        person = known.setdefault(fold(name), name)
        db.executemany("INSERT OR IGNORE INTO template VALUES (?, ?)", [(person, f) for f in faces])


def remove_person(db: sqlite3.Connection, name: str) -> None:
    known = {fold(person): person for person in templates(db)}
    if fold(name) not in known:
        raise UsageError(f"{name} is not in the gallery; `archivekg people list` shows who is")
    db.execute("DELETE FROM template WHERE person = ?", (known[fold(name)],))
    db.execute(
        "UPDATE face SET name = NULL, folded = NULL, score = NULL, confirmed = 0, entity = NULL"
        " WHERE folded = ?",
        (fold(name),),
    )


def link_faces(db: sqlite3.Connection) -> None:
    """Join each named face to the Person of that name, or to one of its own if no text has one.

    Among namesakes, the one that is named beside the face wins, then the one named most.
    """
    for (folded,) in db.execute("SELECT DISTINCT folded FROM face WHERE folded > ''").fetchall():
        named = db.execute(
            """SELECT entity FROM mention m JOIN record r ON r.id = m.record
            WHERE folded = ?1 AND type = 'Person' AND r.access <> 'restricted' GROUP BY entity
            ORDER BY max(m.record IN (SELECT record FROM face WHERE folded = ?1)) DESC,
                     count(*) DESC, entity LIMIT 1""",
            (folded,),
        ).fetchone()
        entity = named[0] if named else stable_id("e", "gallery", folded)
        db.execute("INSERT OR IGNORE INTO entity VALUES (?, 'Person', NULL)", (entity,))
        db.execute(
            "UPDATE face SET entity = ?1 WHERE folded = ?2 AND entity IS NOT ?1", (entity, folded)
        )


def hints(db: sqlite3.Connection) -> tuple[str, ...]:
    """The archivist's name list, latest first."""
    return tuple(name for (name,) in db.execute("SELECT name FROM hint ORDER BY rowid DESC"))


def add_hints(db: sqlite3.Connection, names: Sequence[str]) -> None:
    db.executemany("INSERT OR REPLACE INTO hint VALUES (?)", [(name,) for name in reversed(names)])

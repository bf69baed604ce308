"""Reads records, entities and facts as one audience may see them."""

import sqlite3
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from archivekg.domain.content import Content
from archivekg.domain.graph import Appearance, Entity, Evidence, Fact, Step
from archivekg.domain.names import ranked_names
from archivekg.domain.records import Face, Record
from archivekg.domain.reports import Totals
from archivekg.store.access import Audience, limit_to
from archivekg.store.database import setting
from archivekg.store.rows import dump, load_content, load_date, load_place, load_record

Ids = Collection[str] | None


@contextmanager
def snapshot(db: sqlite3.Connection, audience: Audience) -> Iterator["GraphView"]:
    """A view that does not change while it is open, even during an ingest."""
    limit_to(db, audience)
    db.execute("BEGIN")
    with db:
        yield GraphView(db)


class GraphView:
    """Each listing takes the ids to limit it to, or lists everything in a fixed order."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db

    @property
    def archive_id(self) -> str:
        return setting(self.db, "archive_id")

    def _select(self, query: str, column: str, ids: Ids) -> sqlite3.Cursor:
        if ids is None:
            return self.db.execute(query.format(chosen="true"))
        chosen = f"{column} IN (SELECT value FROM json_each(?))"
        return self.db.execute(query.format(chosen=chosen), (dump(list(ids)),))

    def totals(self) -> Totals:
        return Totals(
            *self.db.execute(
                "SELECT (SELECT count(*) FROM visible_record),"
                " (SELECT count(*) FROM visible_entity),"
                " count(*), count(*) FILTER (WHERE origin = 'inferred') FROM visible_fact"
            ).fetchone()
        )

    def records(self, ids: Ids = None) -> Iterator[Record]:
        query = "SELECT * FROM visible_record WHERE {chosen} ORDER BY number"
        return (load_record(self.db, row) for row in self._select(query, "id", ids))

    def content(self, record: str) -> Content:
        row = self.db.execute(
            "SELECT * FROM visible_content WHERE record = ?", (record,)
        ).fetchone()
        return load_content(row) if row else Content()

    def faces(self, record: str) -> list[Face]:
        return [
            Face(load_place(row["place"]), row["name"], row["score"], bool(row["confirmed"]))
            for row in self.db.execute("SELECT * FROM visible_face WHERE record = ?", (record,))
        ]

    def entities(self, ids: Ids = None) -> Iterator[Entity]:
        query = "SELECT * FROM visible_entity WHERE {chosen} ORDER BY id"
        for row in self._select(query, "id", ids):
            counts: dict[str, int] = {}
            records = set()
            for text, record, count in self.db.execute(
                "SELECT text, record, count(*) FROM visible_mention WHERE entity = :id"
                " GROUP BY 1, 2 UNION SELECT name, record, 1 FROM visible_face WHERE entity = :id",
                {"id": row["id"]},
            ):
                counts[text] = counts.get(text, 0) + count
                records.add(record)
            name, *aliases = ranked_names(counts)
            yield Entity(
                row["id"], row["type"], name, tuple(aliases), tuple(sorted(records)), row["scope"]
            )

    def facts(self, ids: Ids = None) -> Iterator[Fact]:
        query = "SELECT * FROM visible_fact WHERE {chosen} ORDER BY id"
        for row in self._select(query, "id", ids):
            path = self._path(row["id"]) if row["origin"] == "inferred" else ()
            if path:
                # The strongest passage of each step; the step's own fact has the rest.
                support = [self._support(step.fact, limit=1)[0] for step in path]
            else:
                support = self._support(row["id"])
            told = row if path else support[0]
            yield Fact(
                *(row["id"], row["head"], row["relation"], row["tail"], row["origin"]),
                confidence=round(told["confidence"], 3),
                evidence=tuple(dict.fromkeys(map(cite, support))),
                position=None if path else told["position"],
                time=load_date(told["time"]),
                path=path,
            )

    def outline(self) -> tuple[list[Entity], list[Fact]]:
        """The stated facts and their entities, without names or evidence: enough to reason on."""
        facts = [
            Fact(id, head, relation, tail, origin, confidence, time=load_date(time))
            for id, head, relation, tail, origin, time, confidence in self.db.execute(
                "SELECT f.id, f.head, f.relation, f.tail, origin, s.time, max(s.confidence)"
                " FROM visible_statement s JOIN fact f ON f.id = s.fact GROUP BY f.id"
            )
        ]
        entities = self.db.execute("SELECT id, type, scope FROM visible_entity")
        return [Entity(id, kind, "", scope=scope) for id, kind, scope in entities], facts

    def _path(self, inferred: str) -> tuple[Step, ...]:
        steps = self.db.execute(
            "SELECT id, head, relation, tail FROM step JOIN fact ON fact.id = step.fact"
            " WHERE inferred = ? ORDER BY number",
            (inferred,),
        )
        return tuple(Step(*step) for step in steps)

    def _support(self, fact: str, limit: int = -1) -> list[sqlite3.Row]:
        return self.db.execute(
            "SELECT p.*, s.confidence, s.position, s.time FROM visible_statement s"
            " JOIN passage p ON p.number = s.passage"
            " WHERE s.fact = ? ORDER BY s.confidence DESC, p.record, p.start LIMIT ?",
            (fact, limit),
        ).fetchall()

    def appearances(self, entities: Ids = None) -> Iterator[Appearance]:
        # Beside a lone min() or max(), SQLite takes the other columns from that same row.
        mentions = """
            SELECT m.record, entity, uses, confidence, m.place, quote, p.start, p.end FROM (
                SELECT record, entity, count(*) AS uses, avg(confidence) AS confidence,
                       min(start), place, passage
                FROM visible_mention WHERE {chosen} GROUP BY entity, record
            ) m JOIN passage p ON p.number = m.passage"""
        for row in self._select(mentions, "entity", entities):
            confidence = round(row["confidence"], 3)
            yield Appearance(row["entity"], "mention", row["uses"], confidence, cite(row))
        faces = """
            SELECT record, entity, count(*) AS uses, max(score) AS score, place, name
            FROM visible_face WHERE entity IS NOT NULL AND {chosen} GROUP BY entity, record"""
        for row in self._select(faces, "entity", entities):
            seen = Evidence(row["record"], row["name"], load_place(row["place"]))
            yield Appearance(row["entity"], "face", row["uses"], round(row["score"], 3), seen)


def cite(passage: sqlite3.Row) -> Evidence:
    span = None if passage["start"] is None else (passage["start"], passage["end"])
    return Evidence(passage["record"], passage["quote"], load_place(passage["place"]), span)

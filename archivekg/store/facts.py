"""Writes the graph: mentions with their entities, statements with their facts, and inferences."""

import sqlite3
from bisect import bisect_right
from collections.abc import Iterable

from archivekg.domain.content import Content
from archivekg.domain.graph import Fact
from archivekg.domain.identity import Alignment, Observations
from archivekg.domain.mentions import Span
from archivekg.domain.script import fold
from archivekg.store.database import put_setting
from archivekg.store.registry import SqliteRegistry
from archivekg.store.rows import dump

# Set while the inferences, and the links from faces to people, lag behind the facts.
GRAPH_CHANGED = "graph_changed"


def forget_graph(db: sqlite3.Connection, record: str) -> None:
    """Entities and facts that only this record supported drop out of every view."""
    for table in ("mention", "statement"):
        db.execute(f"DELETE FROM {table} WHERE record = ?", (record,))
    SqliteRegistry(db).forget(record)
    put_setting(db, GRAPH_CHANGED, "yes")


def sentences_of(db: sqlite3.Connection, record: str) -> dict[Span, int]:
    """The record's sentences in order, each with its passage number."""
    rows = db.execute(
        "SELECT start, end, number FROM passage WHERE record = ? AND start >= 0 ORDER BY start",
        (record,),
    )
    return {(start, end): number for start, end, number in rows}


def save_graph(
    db: sqlite3.Connection,
    seen: Observations,
    content: Content,
    alignment: Alignment,
    facts: Iterable[Fact | None],
) -> None:
    """`facts` gives the fact that each statement supports, if any."""
    passages = sentences_of(db, seen.record)
    sentences = list(passages)
    for mention, entity in zip(seen.mentions, alignment.entities, strict=True):
        sentence = sentences[bisect_right(sentences, mention.start, key=lambda span: span[0]) - 1]
        db.execute(
            "INSERT OR IGNORE INTO entity VALUES (?, ?, ?)",
            (entity, mention.type, alignment.scopes.get(entity)),
        )
        db.execute(
            "INSERT INTO mention VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                *(seen.record, mention.start, mention.end, mention.type, mention.text),
                *(fold(mention.text), mention.confidence, passages[sentence]),
                *(dump(content.locate(mention.start, mention.end)), entity),
            ),
        )
    for statement, fact in zip(seen.statements, facts, strict=True):
        head, tail = seen.mentions[statement.head], seen.mentions[statement.tail]
        supports = (fact.id, fact.position, dump(fact.time)) if fact else (None, None, None)
        db.execute(
            "INSERT INTO statement VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                *(seen.record, head.start, statement.relation, tail.start, statement.confidence),
                *(passages[statement.sentence], *supports),
            ),
        )
        if fact:
            _add_fact(db, fact)
    SqliteRegistry(db).add(seen.record, alignment)
    put_setting(db, GRAPH_CHANGED, "yes")


def replace_inferences(db: sqlite3.Connection, inferred: Iterable[Fact]) -> None:
    db.execute("DELETE FROM fact WHERE origin = 'inferred'")
    for fact in inferred:
        _add_fact(db, fact)
        steps = [(fact.id, number, step.fact) for number, step in enumerate(fact.path)]
        db.executemany("INSERT INTO step VALUES (?, ?, ?)", steps)


def _add_fact(db: sqlite3.Connection, fact: Fact) -> None:
    own = (dump(fact.time), fact.confidence) if fact.path else (None, None)
    db.execute(
        "INSERT OR IGNORE INTO fact VALUES (?, ?, ?, ?, ?, ?, ?)",
        (fact.id, fact.head, fact.relation, fact.tail, fact.origin, *own),
    )

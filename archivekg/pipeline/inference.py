"""Layer 5: brings the inferred facts, and the links from faces to people, up to date."""

import sqlite3
from collections.abc import Iterator

from archivekg.domain.graph import Fact
from archivekg.store.access import count_restricted
from archivekg.store.database import put_setting, setting, transaction
from archivekg.store.facts import GRAPH_CHANGED, replace_inferences
from archivekg.store.gallery import link_faces
from archivekg.store.view import snapshot


def settle_graph(db: sqlite3.Connection) -> None:
    if not setting(db, GRAPH_CHANGED):
        return
    inferred = list(_inferences(db))
    with transaction(db):
        replace_inferences(db, inferred)
        link_faces(db)
        put_setting(db, GRAPH_CHANGED, "")


def _inferences(db: sqlite3.Connection) -> Iterator[Fact]:
    """Restricted facts may add inferences for staff, but never change those that others see."""
    from archivekg.reasoning.reasoner import Reasoner

    reasoner = Reasoner()
    with snapshot(db, "export") as view:
        entities, facts = view.outline()
    shared = reasoner.infer(entities, facts)
    yield from shared
    if not count_restricted(db):
        return
    known, unrestricted = {fact.id for fact in shared}, {fact.id for fact in facts}
    with snapshot(db, "staff") as view:
        entities, facts = view.outline()
    for fact in reasoner.infer(entities, facts):
        if fact.id not in known and any(step.fact not in unrestricted for step in fact.path):
            yield fact

"""Brings Neo4j into step with an archive.

Each node and relationship carries a digest of its content, so Neo4j itself says what it holds and
nothing is remembered between runs. That is why a wiped database is rebuilt, and why a sync that
was cut short is finished by the next one.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from neo4j import ManagedTransaction, Session

from archivekg.domain.graph import Graph
from archivekg.store.neo4j import statements
from archivekg.store.neo4j.connection import Neo4jTarget
from archivekg.store.neo4j.projection import ENTITY, RECORD, Projection, Properties
from archivekg.store.neo4j.schema import Names, ensure_schema

BATCH_ROWS = 2000
BASES = (RECORD, ENTITY)


@dataclass(frozen=True)
class SyncReport:
    # What Neo4j holds of this archive, counted there after the sync.
    records: int
    entities: int
    facts: int
    appearances: int
    # Nodes and relationships together.
    written: int
    removed: int


@dataclass(frozen=True, slots=True)
class _Change:
    statement: str
    row: object
    # The properties that the statement clears before it sets any.
    clears: tuple[str, ...] = ()


def sync(graph: Graph, target: Neo4jTarget) -> SyncReport:
    """Write what is new or changed, and remove what the graph no longer has."""
    with target.session() as session:
        ensure_schema(session)
        return _Sync(session, graph).run()


class _Sync:
    def __init__(self, session: Session, graph: Graph) -> None:
        self._session = session
        self._archive = graph.archive_id
        self._projection = Projection(graph)
        self._names = Names(session)
        # What Neo4j holds. Each entry that the graph has too is struck off; the rest is stale.
        self._nodes = {
            (base, node): (digest, label)
            for base in BASES
            for node, digest, label in self._read(statements.held_nodes(base))
        }
        self._links = {
            (head, kind, tail, link): (digest, element)
            for base in BASES
            for head, kind, tail, link, digest, element in self._read(statements.held_links(base))
        }

    def run(self) -> SyncReport:
        self._apply(self._returning_nodes())
        written = self._apply(self._changed_nodes()) + self._apply(self._changed_links())
        removed = self._apply(self._stale_links()) + self._apply(self._stale_nodes())
        self._session.run(statements.DELETE_BARE_NODES, archive=self._archive).consume()
        return SyncReport(
            records=self._count(statements.count_nodes(RECORD)),
            entities=self._count(statements.count_nodes(ENTITY)),
            facts=self._count(statements.count_links(ENTITY)),
            appearances=self._count(statements.count_links(RECORD)),
            written=written,
            removed=removed,
        )

    def _returning_nodes(self) -> Iterator[_Change]:
        if withdrawn := {node for (node,) in self._read(statements.HELD_WITHDRAWN)}:
            for node in self._projection.nodes():
                if node.id in withdrawn:
                    yield _Change(statements.restore_nodes(node.base), node.id)

    def _changed_nodes(self) -> Iterator[_Change]:
        for node in self._projection.nodes():
            label = self._names.label(node.label)
            row = _row(node.id, node.properties | {"label": label})
            digest, former_label = self._nodes.pop((node.base, node.id), (None, None))
            if row["digest"] != digest:
                statement = statements.write_nodes(node.base, label, former_label)
                yield _Change(statement, row, tuple(node.properties))

    def _changed_links(self) -> Iterator[_Change]:
        for link in self._projection.links():
            kind = self._names.type(link.type)
            row = _row(link.id, link.properties)
            digest, _ = self._links.pop((link.head, kind, link.tail, link.id), (None, None))
            if row["digest"] != digest:
                statement = statements.write_links(link.head_base, kind)
                yield _Change(statement, [link.head, link.tail, row], tuple(link.properties))

    def _stale_links(self) -> Iterator[_Change]:
        for (*_, link), (_, element) in self._links.items():
            yield _Change(statements.DELETE_LINKS, [element, link])

    def _stale_nodes(self) -> Iterator[_Change]:
        ours = {base: self._projection.node_properties(base) for base in BASES}
        for (base, node), (_, label) in self._nodes.items():
            yield _Change(statements.withdraw_nodes(base, label), node, ours[base])

    def _apply(self, changes: Iterable[_Change]) -> int:
        """Commits the changes in batches that share a statement, and counts them."""
        batches: dict[str, list[_Change]] = defaultdict(list)
        count = 0
        for change in changes:
            count += 1
            batches[change.statement].append(change)
            if len(batches[change.statement]) == BATCH_ROWS:
                self._session.execute_write(self._write, batches.pop(change.statement))
        for batch in batches.values():
            self._session.execute_write(self._write, batch)
        return count

    def _write(self, transaction: ManagedTransaction, batch: list[_Change]) -> None:
        transaction.run(
            batch[0].statement,
            archive=self._archive,
            rows=[change.row for change in batch],
            blank=dict.fromkeys(batch[0].clears),
        ).consume()

    def _read(self, statement: str) -> Iterable[Any]:
        return self._session.run(statement, archive=self._archive)

    def _count(self, statement: str) -> int:
        [(count,)] = self._read(statement)
        return int(count)


def _row(element_id: str, properties: Properties) -> Properties:
    """The properties to store. Absent ones are not sent, as packing them costs the most."""
    row = {name: value for name, value in properties.items() if value is not None}
    digest = hashlib.blake2b(repr(row).encode(), digest_size=8).hexdigest()
    return row | {"id": element_id, "digest": digest}

"""The first load of a graph into Neo4j, against one MERGE a row.

Both write the same nodes, relationships and properties through the official driver to one local
server, under the same constraints and indexes. The peer sends one parameterised, indexed MERGE a
row, each in its own transaction. The graph is generated: 100 records, 900 entities, 1,000 facts
and 2,000 mentions. Each side first loads a warm-up graph, so that plans are cached and the server's
code is compiled. The accuracy is the share of rows that are then counted in Neo4j.
"""

import random
from collections.abc import Iterator
from datetime import date

from archivekg.domain.dates import DateRange
from archivekg.domain.graph import Appearance, Entity, Evidence, Fact
from archivekg.domain.ontology import RELATIONS, TYPES
from archivekg.domain.records import Place, Record
from archivekg.store.neo4j.connection import Neo4jTarget
from archivekg.store.neo4j.projection import ENTITY, Projection
from archivekg.store.neo4j.sync import sync
from scripts.benchmark.measure import Comparison, timed
from scripts.local_neo4j import temporary_server
from scripts.local_neo4j.graphs import MemoryGraph

RECORDS = 100
QUOTE = "In 1881 Zhan Tianyou graduated from Yale University, and that year he returned to China."
YEAR = DateRange("1881", date(1881, 1, 1), date(1881, 12, 31))


def generate(records: int) -> Iterator[Record | Entity | Fact | Appearance]:
    chance = random.Random(0)
    entities = [f"e-{number:016x}" for number in range(9 * records)]
    for entity in entities:
        yield Entity(entity, chance.choice(TYPES), f"Name {entity}", (f"别名{entity}",))
    for number in range(records):
        record = f"r-{number:016x}"
        yield Record(record, f"Report {number}", ("a.pdf",), "done", kind="document", summary=QUOTE)
        evidence = (Evidence(record, QUOTE, Place(1, (72.0, 90.5, 520.0, 104.0))),)
        named = chance.sample(entities, 20)
        for entity in named:
            yield Appearance(entity, "mention", 2, 0.9, evidence[0])
        for head, tail in zip(named[:10], named[10:], strict=True):
            relation, fact = chance.choice(list(RELATIONS)), f"f-{chance.getrandbits(64):016x}"
            yield Fact(fact, head, relation, tail, "extracted", 0.9, evidence, time=YEAR)


def merge_each_row(graph: MemoryGraph, target: Neo4jTarget) -> None:
    projection = Projection(graph)
    with target.session() as session:

        def merge(statement: str, properties: dict, **keys: str) -> None:
            row = {name: value for name, value in properties.items() if value is not None}
            session.run(statement, archive=graph.archive_id, row=row, **keys).consume()

        for node in projection.nodes():
            merge(
                f"MERGE (n:{node.base} {{archive: $archive, id: $id}}) "
                f"SET n += $row, n:{node.label}",
                node.properties,
                id=node.id,
            )
        for link in projection.links():
            merge(
                f"MATCH (a:{link.head_base} {{archive: $archive, id: $head}}) "
                f"MATCH (b:{ENTITY} {{archive: $archive, id: $tail}}) "
                f"MERGE (a)-[r:{link.type} {{archive: $archive, id: $id}}]->(b) SET r += $row",
                link.properties,
                head=link.head,
                tail=link.tail,
                id=link.id,
            )


def stored(archive: str, rows: int, target: Neo4jTarget) -> str:
    query = "MATCH (n {archive: $archive}) RETURN sum(1 + COUNT { (n)-->() })"
    with target.session() as session:
        [count] = session.run(query, archive=archive).value()
    return f"{count / rows:.1%} stored"


def run() -> list[Comparison]:
    items = list(generate(RECORDS))
    with temporary_server() as server:
        target = Neo4jTarget(*server.environment().values())
        sync(MemoryGraph("warm-up", items), target)
        merge_each_row(MemoryGraph("peer warm-up", list(generate(RECORDS // 5))), target)
        _, peer_seconds = timed(lambda: merge_each_row(MemoryGraph("peer", items), target))
        _, seconds = timed(lambda: sync(MemoryGraph("ours", items), target))
        counts = (stored(archive, len(items), target) for archive in ("ours", "peer"))
        work = f"Neo4j first load, {len(items):,} rows"
        return [Comparison(work, "one MERGE a row", seconds, peer_seconds, *counts)]


if __name__ == "__main__":
    print(*run())

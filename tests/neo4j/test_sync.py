"""Later syncs: changes, removals, interruptions, and data that is not ours."""

import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from archivekg.domain.graph import Appearance, Entity, Evidence, Fact
from archivekg.domain.records import Place, Record
from archivekg.store.neo4j import sync as sync_module
from archivekg.store.neo4j.sync import SyncReport, sync
from scripts.local_neo4j.graphs import MemoryGraph

NOTHING = MemoryGraph("ours", [])


@pytest.fixture
def contents(cypher):
    """All of one archive, in a form that compares across archives."""

    def read(archive="ours"):
        nodes = "MATCH (n {archive: $a}) RETURN labels(n), n {.*, archive: null} ORDER BY n.id"
        links = (
            "MATCH (a {archive: $a})-[r]->(b) "
            "RETURN a.id, type(r), b.id, r {.*, archive: null} ORDER BY r.id"
        )
        return [(set(labels), n) for labels, n in cypher(nodes, a=archive)], cypher(
            links, a=archive
        )

    return read


def edited(graph, item_id, **changes):
    items = [replace(i, **changes) if getattr(i, "id", "") == item_id else i for i in graph.items]
    return replace(graph, items=items)


def random_graph(chance):
    """Ids repeat from one graph to the next, while all else about them changes."""
    entities = chance.sample("abcdefgh", chance.randint(1, 8))
    items = [Entity(e, chance.choice(["Person", "Place"]), chance.choice("XY")) for e in entities]
    for record in chance.sample("123", chance.randint(0, 3)):
        items.append(Record(record, "T", (), "done", kind=chance.choice(["image", None])))
        evidence = Evidence(record, "quote", Place(chance.choice([1, None])))
        items.append(Appearance(chance.choice(entities), "mention", 1, 1.0, evidence))
        for fact in range(chance.randint(0, 4)):
            head, tail = chance.choices(entities, k=2)
            relation = chance.choice(["born_in", "located_in"])
            items.append(
                Fact(f"{record}.{fact}", head, relation, tail, "extracted", 1, (evidence,))
            )
    return MemoryGraph("ours", items)


def test_a_second_sync_writes_nothing(graph, target):
    assert replace(sync(graph, target), written=0) == sync(graph, target)


def test_only_what_changed_is_written(graph, target, cypher):
    sync(graph, target)
    report = sync(edited(graph, "study", time=None), target)
    assert (report.written, report.removed) == (1, 0)
    assert cypher("MATCH ()-[r {id: 'study'}]->() RETURN r.time, r.latest") == [[None, None]]


def test_any_series_of_syncs_ends_like_a_first_load(target, cypher, contents):
    chance = random.Random(1)
    for _ in range(8):
        graph = random_graph(chance)
        sync(graph, target)
        cypher("MATCH (n {archive: 'fresh'}) DETACH DELETE n")
        sync(replace(graph, archive_id="fresh"), target)
        assert contents() == contents("fresh")


def test_a_wiped_database_is_rebuilt(graph, target, cypher, contents):
    first, before = sync(graph, target), contents()
    cypher("MATCH (n) DETACH DELETE n")
    cypher("DROP CONSTRAINT archivekg_entity")
    cypher("DROP INDEX archivekg_search")
    assert (sync(graph, target), contents()) == (first, before)
    indexes = cypher("SHOW INDEXES YIELD name, state WHERE name STARTS WITH 'archivekg'")
    assert [state for _, state in indexes] == ["ONLINE"] * 3


def test_an_interrupted_sync_is_finished_by_the_next(graph, target, contents, monkeypatch):
    class Interrupted(MemoryGraph):
        def appearances(self):
            yield next(super().appearances())
            raise KeyboardInterrupt

    monkeypatch.setattr(sync_module, "BATCH_ROWS", 2)
    with pytest.raises(KeyboardInterrupt):
        sync(Interrupted("ours", graph.items), target)
    assert 0 < sync(graph, target).written < 10
    sync(replace(graph, archive_id="fresh"), target)
    assert contents() == contents("fresh")


def test_two_syncs_at_once_make_no_duplicates(graph, target):
    sync(NOTHING, target)
    with ThreadPoolExecutor() as pool:
        list(pool.map(sync, [graph] * 2, [target] * 2))
    assert sync(graph, target) == SyncReport(2, 7, 6, 4, written=0, removed=0)


def test_other_archives_and_users_nodes_are_left_alone(graph, target, cypher, contents):
    cypher("CREATE (:Person {id: 'zhan', archive: 'ours'})-[:BORN_IN {id: 'born'}]->(:Place)")
    sync(replace(graph, archive_id="theirs"), target)
    before = contents(), contents("theirs")
    sync(graph, target)
    assert sync(NOTHING, target) == SyncReport(0, 0, 0, 0, written=0, removed=19)
    assert (contents(), contents("theirs")) == before


def test_a_users_constraints_neither_refuse_nor_catch_our_data(graph, target, cypher):
    cypher("CREATE CONSTRAINT names FOR (p:Person) REQUIRE p.name IS UNIQUE")
    cypher("CREATE CONSTRAINT quotes FOR ()-[r:EDUCATED_AT]-() REQUIRE r.quote IS UNIQUE")
    try:
        cypher("CREATE (:Person {name: '詹天佑'})")
        sync(graph, target)
        query = "RETURN COUNT { (:Person) }, COUNT { (:ArchivePerson)-[:ARCHIVE_EDUCATED_AT]->() }"
        assert cypher(query) == [[1, 2]]
    finally:
        cypher("DROP CONSTRAINT names")
        cypher("DROP CONSTRAINT quotes")


def test_what_a_user_added_survives_an_update(graph, target, cypher):
    sync(graph, target)
    cypher(
        "MATCH (n {id: 'yale'})<-[r {id: 'study'}]-(m) "
        "SET n:Checked, n.note = 'mine', r.note = 'also' CREATE (m)-[:EDUCATED_AT]->(n)"
    )
    report = sync(edited(edited(graph, "yale", type="Place"), "study", confidence=0.5), target)
    assert report == SyncReport(2, 7, 6, 4, written=2, removed=0)
    found = cypher(
        "MATCH (n:Checked&Place&!Organization)<-[r]-({id: 'zhan'}) "
        "RETURN n.note, r.note, r.confidence ORDER BY r.note"
    )
    assert found == [["mine", "also", 0.5], ["mine", None, None]]


@pytest.mark.parametrize(
    ("addition", "undo"),
    [
        ("CREATE (:Note)-[:ABOUT]->(n)", "MATCH (n:Note) DETACH DELETE n"),
        ("SET n.note = 'mine'", "MATCH (n) REMOVE n.note"),
        ("SET n:Checked", "MATCH (n) REMOVE n:Checked"),
    ],
)
def test_a_removed_node_keeps_only_the_users_data(graph, target, cypher, contents, addition, undo):
    sync(graph, target)
    cypher(f"MATCH (n) WHERE n.id IN ['zhan', 'scan'] {addition}")
    before = contents()
    assert sync(NOTHING, target) == SyncReport(0, 0, 0, 0, written=0, removed=19)
    shells, links = contents()
    assert [(labels - {"Checked"}, n.keys() - {"note"}) for labels, n in shells] == [
        ({"ArchiveWithdrawn"}, {"archive", "id"})
    ] * 2
    assert not links

    sync(graph, target)
    assert contents() == before

    sync(NOTHING, target)
    cypher(undo)
    sync(NOTHING, target)
    assert cypher("MATCH (n) RETURN n") == []

"""What a user finds in Neo4j after a sync."""

import re
from datetime import date
from importlib.resources import files

import pytest

from archivekg.domain.graph import Entity, Fact
from archivekg.domain.ontology import RELATIONS, TYPES
from archivekg.store.neo4j.sync import SyncReport, sync
from scripts.local_neo4j.graphs import MemoryGraph

SHIPPED = files("archivekg.store.neo4j")
QUERIES = SHIPPED.joinpath("starter.cypher").read_text("utf-8").split(";")[:-1]


@pytest.fixture
def report(graph, target):
    return sync(graph, target)


def test_the_report_counts_what_neo4j_holds(report, cypher):
    assert report == SyncReport(2, 7, 6, 4, written=19, removed=0)
    assert cypher("RETURN COUNT { () }, COUNT { ()-->() }") == [[9, 10]]


def test_a_position_shows_its_scope(report, cypher):
    found = cypher("MATCH (:Person)-[:HOLDS_POSITION]->(p:Position) RETURN p.name, p.caption")
    assert found == [["会长", "会长 (中华工程师学会)"]]


def test_a_fact_carries_its_evidence(report, cypher):
    [[fact]] = cypher("MATCH ()-[r:BORN_IN]->() RETURN properties(r)")
    assert (fact["record"], fact["quote"]) == ("scan", "詹天佑出生在南海县。")
    assert (fact["page"], fact["box"]) == (2, [10, 20, 300.5, 44])
    assert fact["records"] == ["scan", "tape"]
    assert fact["citations"] == [
        "鐵路檔案, page 2, box 10 20 300 44: 詹天佑出生在南海县。",
        "Interview, 1:02:05: Both studied at Yale.",
    ]


def test_times_compare_as_dates(report, cypher):
    query = "MATCH ()-[r]->() WHERE r.earliest <= $day <= r.latest RETURN r.time, r.position"
    assert cypher(query, day=date(1881, 6, 1)) == [["1881年", "student"]]


def test_a_date_entity_has_its_range(target, cypher):
    sync(MemoryGraph("ours", [Entity("day", "Date", "1861年4月")]), target)
    query = "MATCH (d:Date) RETURN toString(d.earliest), toString(d.latest)"
    assert cypher(query) == [["1861-04-01", "1861-04-30"]]


def test_records_link_to_what_they_mention_and_show(report, cypher):
    query = "MATCH (:Video)-[r]->({name: '詹天佑'}) RETURN type(r), r.count, r.start, r.timecode"
    assert sorted(cypher(query)) == [
        ["MENTIONS", 1, 3725.5, "1:02:05"],
        ["SHOWS", 2, 3725.5, "1:02:05"],
    ]


def test_an_inferred_fact_has_its_own_type_and_a_readable_path(report, cypher):
    found = cypher("MATCH ()-[r {origin: 'inferred'}]->() RETURN type(r), r.path, r.path_facts")
    path = "詹天佑 -born_in-> 南海县; 南海县 -located_in-> 粤"
    assert found == [["INFERRED_BORN_IN", path, ["born", "in"]]]


def test_the_index_finds_both_languages_and_both_scripts(report, cypher):
    expected = {
        '"天佑"': "zhan",
        "粤": "yue",
        '"容闳"': "yung",
        '"容閎"': "yung",
        '"铁路"': "scan",
        "jeme": "zhan",
        "YALE": "yale",
        "graduates": "tape",
    }
    search = "CALL db.index.fulltext.queryNodes('archivekg_search', $q) YIELD node RETURN node.id"
    for query, node in expected.items():
        assert cypher(search, q=query) == [[node]], query


def test_quotes_and_backticks_stay_text(target, cypher):
    text = 'O\'Neil "Jr" `x`}) \\u0060 $rows \\'
    entity = Entity(text, text, text, (text,))
    graph = MemoryGraph(text, [entity, Fact(text, text, text, text, "curated", 1.0)])
    assert sync(graph, target) == SyncReport(0, 1, 1, 0, written=2, removed=0)
    assert cypher("MATCH (n)-[r]->() RETURN n.name, n.type, r.relation") == [[text] * 3]
    assert sync(MemoryGraph(text, []), target).removed == 2


@pytest.mark.parametrize("query", QUERIES, ids=lambda query: query.split("//")[1][1:24])
def test_a_starter_query_returns_rows(report, cypher, query):
    assert cypher(query)


def test_the_style_sheet_covers_the_ontology():
    selectors = set(re.findall(r"^\w+\.(\w+)", SHIPPED.joinpath("browser.grass").read_text(), re.M))
    assert {*TYPES, *(f"INFERRED_{name.upper()}" for name in RELATIONS)} <= selectors

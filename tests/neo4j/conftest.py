"""One real Neo4j for the session, emptied before each test."""

from datetime import date

import pytest

from archivekg.domain.dates import DateRange
from archivekg.domain.graph import Appearance, Entity, Evidence, Fact, Step
from archivekg.domain.records import Place, Record
from archivekg.store.neo4j.connection import Neo4jTarget
from scripts.local_neo4j import missing_tools, temporary_server
from scripts.local_neo4j.graphs import MemoryGraph


@pytest.fixture(scope="session")
def server(require):
    require(not missing_tools(), "Java and Maven")
    with temporary_server() as running:
        yield running


@pytest.fixture(scope="session")
def cypher(server):
    with Neo4jTarget(*server.environment().values()).session() as session:
        yield lambda query, **parameters: session.run(query, parameters).values()


@pytest.fixture
def target(server, cypher):
    cypher("MATCH (n) DETACH DELETE n")
    return Neo4jTarget(*server.environment().values())


@pytest.fixture(scope="session")
def graph():
    """Two records, seven entities, six facts and four appearances."""
    page = Evidence("scan", "詹天佑出生在南海县。", Place(2, (10, 20, 300.5, 44)))
    tape = Evidence("tape", "Both studied at Yale.", Place(start=3725.5, end=3728.0))
    year = DateRange("1881年", date(1881, 1, 1), date(1881, 12, 31))
    path = (Step("born", "zhan", "born_in", "nanhai"), Step("in", "nanhai", "located_in", "yue"))
    items = [
        Record("scan", "鐵路檔案", ("a.tif",), "done", kind="image", reference="A·01", date=year),
        Record("tape", "Interview", ("b.mp4",), "done", kind="video", summary="Two graduates."),
        Entity("zhan", "Person", "詹天佑", ("Jeme Tien Yow",)),
        Entity("yung", "Person", "容閎", ("Yung Wing",)),
        Entity("yale", "Organization", "Yale University"),
        Entity("society", "Organization", "中华工程师学会"),
        Entity("chair", "Position", "会长", scope="society"),
        Entity("nanhai", "Place", "南海县"),
        Entity("yue", "Place", "粤"),
        Fact("born", "zhan", "born_in", "nanhai", "extracted", 0.9, (page, tape)),
        Fact("in", "nanhai", "located_in", "yue", "extracted", 0.8, (page,)),
        Fact("guess", "zhan", "born_in", "yue", "inferred", 0.7, (page,), path=path),
        Fact("study", "zhan", "educated_at", "yale", "extracted", 0.9, (tape,), "student", year),
        Fact("study2", "yung", "educated_at", "yale", "extracted", 0.9, (tape,)),
        Fact("post", "zhan", "holds_position", "chair", "curated", 1.0),
        Appearance("zhan", "mention", 3, 0.95, page),
        Appearance("zhan", "mention", 1, 0.9, tape),
        Appearance("zhan", "face", 2, 0.8, tape),
        Appearance("yung", "mention", 1, 0.9, tape),
    ]
    return MemoryGraph("ours", items)

"""Files in, and the same graph back from Neo4j."""

import json

import pytest

from archivekg import Archive

TEXTS = {
    "lincoln.txt": "Abraham Lincoln was born in Hardin County. Hardin County is in Kentucky.",
    "cai.txt": "蔡元培于1868年出生在绍兴。1917年，蔡元培出任北京大学校长。",
    "memo.txt": "TOP SECRET\n\nAbraham Lincoln met Allan Pinkerton in Philadelphia.",
}


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    folder = tmp_path_factory.mktemp("end-to-end")
    for name, text in TEXTS.items():
        (folder / name).write_text(text, encoding="utf-8")
    archive = Archive(folder / "archive")
    archive.ingest(*(folder / name for name in TEXTS), workers=1)
    return archive


@pytest.fixture
def configured(server, target, monkeypatch):
    for name, value in server.environment().items():
        monkeypatch.setenv(name, value)


def test_neo4j_holds_what_the_export_holds(archive, configured, command, exported, cypher):
    report = json.loads(command("neo4j", "sync", "--json", "--archive", archive.folder).stdout)
    export = exported(archive)
    for kind, count, pattern in (
        ("record", "records", "(x:ArchiveRecord)"),
        ("entity", "entities", "(x:ArchiveEntity)"),
        ("fact", "facts", "(:ArchiveEntity)-[x]->()"),
    ):
        ids = sorted(line["id"] for line in export[kind])
        assert cypher(f"MATCH {pattern} RETURN x.id ORDER BY x.id") == [[i] for i in ids]
        assert report[count] == len(ids) > 0
    assert cypher("MATCH (:Person {name: '蔡元培'})-[:BORN_IN]->(p) RETURN p.name") == [["绍兴"]]


def test_a_restricted_record_is_there_only_on_request(archive, configured, command, cypher):
    def everything(*options):
        command("neo4j", "sync", "--archive", archive.folder, *options)
        return str(cypher("MATCH (n) RETURN properties(n), [(n)-[r]->() | properties(r)]"))

    assert "Pinkerton" in everything("--include-restricted")
    shared = everything()
    assert "Lincoln" in shared
    assert not any(word in shared for word in ("Pinkerton", "Philadelphia", "memo"))
    assert everything("--public") == "[]"


def test_ingest_syncs_by_itself_and_never_widens_the_audience(archive, configured, cypher):
    for last, records in (("public", 0), ("staff", 2)):
        archive.sync_neo4j(audience=last)
        archive.ingest(archive.folder.parent / "cai.txt")
        assert cypher("MATCH (r:ArchiveRecord) RETURN count(r)") == [[records]]


def test_ingest_goes_on_when_neo4j_refuses(archive, configured, command, monkeypatch):
    monkeypatch.setenv("NEO4J_DATABASE", "missing")
    done = command("ingest", archive.folder.parent / "cai.txt", "--archive", archive.folder)
    assert "NEO4J_DATABASE" in done.stdout

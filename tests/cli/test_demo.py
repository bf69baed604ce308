"""The main job from end to end: all four media, both languages, all five layers."""

import json

import pytest

from archivekg import Archive


@pytest.fixture(scope="module")
def demo(command, tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    return folder / "demo-archive", command("demo", cwd=folder)


@pytest.fixture(scope="module")
def graph(demo, exported):
    return exported(Archive(demo[0]))


def test_results_go_to_stdout_and_progress_to_stderr(demo):
    _, done = demo
    assert "10 files: 10 done." in done.stdout
    assert "—born_in→" in done.stdout
    assert "Reading 1/10" in done.stderr


def test_every_medium_yields_entities_in_both_languages(graph):
    naming = {record for entity in graph["entity"] for record in entity["records"]}
    assert {(r["type"], r["language"]) for r in graph["record"] if r["id"] in naming} == {
        (medium, language)
        for medium in ("video", "audio", "image", "document")
        for language in ("zh", "en")
    }
    assert all(r["summary"] and r["keywords"] and r["topics"] for r in graph["record"])


def test_every_fact_opens_at_its_page_box_or_timecode(graph):
    records = {record["id"]: record for record in graph["record"]}
    entities = {entity["id"] for entity in graph["entity"]}
    assert len(graph["fact"]) > 30
    for fact in graph["fact"]:
        assert {fact["head"], fact["tail"]} <= entities
        assert 0 < fact["confidence"] <= 1
        assert fact["evidence"]
        for evidence in fact["evidence"]:
            record = records[evidence["record"]]
            assert record["text"][slice(*evidence["span"])] == evidence["quote"]
            if record["type"] in ("audio", "video"):
                assert 0 <= evidence["start"] < evidence["end"] <= record["duration"] + 0.5
            else:
                assert evidence["page"] >= 1
                assert "box" in evidence or not record["files"][0].endswith((".jpg", ".pdf"))


def test_an_inference_walks_stated_facts_from_its_head_to_its_tail(graph):
    facts = {fact["id"]: fact for fact in graph["fact"]}
    inferred = [fact for fact in facts.values() if fact["origin"] == "inferred"]
    assert inferred
    for fact in inferred:
        at = fact["head"]
        for step in fact["path"]:
            assert facts[step["fact"]]["origin"] == "extracted"
            (at,) = {step["head"], step["tail"]} - {at}
        assert at == fact["tail"]


def test_one_person_is_one_entity_across_languages_and_media(demo, command):
    (dossier,) = json.loads(command("show", "詹天佑", "--json", "--archive", demo[0]).stdout)
    assert "Zhan Tianyou" in (dossier["entity"]["name"], *dossier["entity"]["aliases"])
    assert len({dossier["records"][record]["kind"] for record in dossier["entity"]["records"]}) >= 3


def test_search_and_status_report_it(demo, command):
    assert "page 1" in command("search", "耶魯", "--archive", demo[0]).stdout
    status = json.loads(command("status", "--json", "--archive", demo[0]).stdout)
    assert status["batches"][0]["outcomes"] == {"done": 10}


@pytest.mark.parametrize(
    "arguments", ["demo", "status", "search Yale", "show 詹天佑", "export -", "people list"]
)
def test_a_command_with_no_model_to_run_loads_none(demo, command, monkeypatch, arguments):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    done = command(*arguments.split(), "--archive", demo[0])
    imported = {line.rsplit("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"torch", "ctranslate2", "openvino", "gensim", "neo4j"}


def test_an_export_never_overwrites_the_archive(demo, command):
    command("export", demo[0] / "archive.sqlite", "--archive", demo[0], code=2)
    assert Archive(demo[0]).status().totals.records == 10

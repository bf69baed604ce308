import gzip
import json
import re
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from archivekg.cli import cli

ROOT = Path(__file__).parents[2]


def call(*arguments):
    return CliRunner().invoke(cli, [str(argument) for argument in arguments])


def commands(group=cli, prefix=""):
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from commands(command, f"{name} ")
        else:
            yield prefix + name, command


def test_every_command_and_option_has_help_and_is_in_the_manual():
    manual = (ROOT / "docs/commands.md").read_text("utf-8")
    for name, command in commands():
        assert command.help
        assert f"`{name}" in manual
        assert all(p.opts[0] in manual for p in command.params if isinstance(p, click.Option))


def test_links_in_the_docs_lead_somewhere():
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("archivekg/**/*.md")]
    links = [
        page.parent / target
        for page in pages
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    ]
    assert links
    assert [link for link in links if not link.exists()] == []


def test_a_failed_file_gives_exit_code_3_and_a_harmless_line(tmp_path):
    bad = tmp_path / "\x1b[2Jbad.pdf"
    bad.write_bytes(b"%PDF-1.4 and nothing more")
    done = CliRunner().invoke(
        cli, ["ingest", str(bad), "--archive", str(tmp_path / "a")], color=True
    )
    assert done.exit_code == 3
    assert "1 file: 1 failed." in done.stdout
    assert "\x1b" not in done.output
    missing = call("show", "Nobody", "--archive", tmp_path / "a")
    assert missing.exit_code == 1
    assert "no entity is named Nobody" in missing.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("status", "no archive"),
        ("ingest typo", "no file or folder"),
        ("ingest . --workers 0", "--workers"),
        ("export out --format doc", "--format"),
        ("export out --public --include-restricted", "contradict"),
        ("neo4j sync", "NEO4J_URI"),
        ("people import typo", "typo"),
        ("people remove Ann", "no archive"),
    ],
)
def test_a_wrong_call_gives_exit_code_2_and_leaves_nothing(
    tmp_path, monkeypatch, arguments, message
):
    monkeypatch.chdir(tmp_path)
    done = call(*arguments.split())
    assert done.exit_code == 2
    assert message in done.stderr
    assert list(tmp_path.iterdir()) == []


def test_predict_uses_only_id_and_text_and_its_output_feeds_alignment(tmp_path):
    text = "Marie Curie was born in Warsaw."
    rows = [{"id": "a", "text": text, "entities": [{"start": 0}]}, {"id": 2, "text": ""}]
    saved = "\ufeff" + "\r\n\r\n".join(map(json.dumps, rows))
    (tmp_path / "rows.jsonl.gz").write_bytes(gzip.compress(saved.encode()))
    printed = call("predict", "extraction", tmp_path / "rows.jsonl.gz").stdout
    first, second = map(json.loads, printed.splitlines())
    assert [text[e["start"] : e["end"]] for e in first["entities"]] == ["Marie Curie", "Warsaw"]
    assert [(r["head"], r["label"], r["tail"]) for r in first["relations"]] == [(0, "born_in", 1)]
    assert second == {"id": 2, "text": "", "entities": [], "relations": []}

    (tmp_path / "found.jsonl").write_text(printed, "utf-8")
    aligned = json.loads(
        call("predict", "alignment", tmp_path / "found.jsonl").stdout.splitlines()[0]
    )
    assert len({span["cluster"] for span in aligned["entities"]}) == 2


@pytest.mark.parametrize("bad", ["{oops", "[1]", '{"id": 1}', '{"text": "\\ud800"}'])
def test_a_bad_row_is_reported_by_line(tmp_path, bad):
    (tmp_path / "rows.jsonl").write_text('{"text": "Fine."}\n' + bad)
    done = call("predict", "extraction", tmp_path / "rows.jsonl")
    assert done.exit_code == 2
    assert "line 2" in done.stderr

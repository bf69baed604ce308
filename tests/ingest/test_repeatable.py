"""The graph does not depend on workers, interruptions or crashes."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from archivekg import Archive, Settings
from archivekg.archive import SAMPLE
from archivekg.pipeline.reading import preprocess
from archivekg.pipeline.workers import Failure, run_on_files
from archivekg.preprocessing.engines import Engines


@pytest.fixture(scope="module")
def expected(write_batch, tmp_path_factory, exported):
    archive = Archive(tmp_path_factory.mktemp("archive"))
    archive.ingest(write_batch(), workers=1)
    graph = exported(archive)
    assert any(fact["origin"] == "inferred" for fact in graph["fact"])
    return graph


def test_two_workers_give_the_same_graph(write_batch, tmp_path, exported, expected):
    archive = Archive(tmp_path)
    archive.ingest(write_batch(), workers=2)
    assert exported(archive) == expected


def test_a_transcript_does_not_depend_on_a_workers_threads(monkeypatch):
    def transcript(threads):
        monkeypatch.setenv("OMP_NUM_THREADS", threads)
        (read,) = run_on_files(preprocess, [(SAMPLE / "hartford-en.mp3", "a.mp3")], Engines(), 1)
        return read.content.segments

    assert transcript("1") == transcript("2") != []


def test_a_run_interrupted_at_every_stage_ends_the_same(write_batch, tmp_path, exported, expected):
    folder = write_batch()
    stops = [("Taking in", 1), ("Reading", 1), ("Finding topics", 0), ("Extracting", 2)]
    for stop in [*stops, ("Reasoning", 0)]:

        def interrupt(progress, stop=stop):
            if (progress.stage, progress.done) == stop:
                raise KeyboardInterrupt

        with pytest.raises(KeyboardInterrupt):
            Archive(tmp_path, progress=interrupt).ingest(folder)
        assert Archive(tmp_path).status().batches[-1].finished is None
    archive = Archive(tmp_path)
    assert archive.ingest(folder).ok
    assert exported(archive) == expected


def test_a_killed_run_leaves_no_worker_and_ends_the_same(write_batch, tmp_path, exported, expected):
    folder = write_batch()
    script = (
        "import os, sys, archivekg\n"
        "def die(now): (now.stage, now.done) == ('Reading', 1) and os.kill(os.getpid(), 9)\n"
        "archivekg.Archive(sys.argv[1], progress=die).ingest(sys.argv[2])"
    )
    # The workers share the captured pipes, so this returns only once they have gone too.
    killed = subprocess.run(
        [sys.executable, "-c", script, tmp_path, folder], capture_output=True, timeout=120
    )
    assert killed.returncode == -signal.SIGKILL
    assert Archive(tmp_path).ingest(folder).ok
    assert exported(Archive(tmp_path)) == expected


def test_a_change_of_model_redoes_the_work_without_doubling_it(
    write_batch, tmp_path, exported, expected
):
    from archivekg.models.hub import find_model

    folder = write_batch()
    Archive(tmp_path).ingest(folder)
    archive = Archive(tmp_path, Settings(en_encoder=str(find_model(Settings().en_encoder))))
    assert archive.ingest(folder).outcomes == {"done": 3}
    assert exported(archive) == expected


@pytest.mark.parametrize("workers", [1, 2])
def test_a_crash_costs_only_its_own_file(workers):
    def job(path, name, engines):
        if name == "crash":
            os.kill(os.getpid(), signal.SIGKILL)
        return 1 / len(name)

    files = [(Path(), name) for name in ("a", "crash", "bb", "", "cccc")]
    first, crashed, third, raised, last = run_on_files(job, files, Engines(), workers)
    assert (first, third, last) == (1, 0.5, 0.25)
    assert isinstance(crashed, Failure)
    assert "crashed" in crashed.cause
    assert "ZeroDivisionError" in raised.cause


def test_two_wordings_of_one_date_support_one_fact(expected):
    born = [fact for fact in expected["fact"] if fact["relation"] == "born_on"]
    assert {fact["time"]["earliest"]: len(fact["evidence"]) for fact in born} == {
        "1809-02-12": 2,
        "1868-01-01": 1,
    }


def test_keywords_keep_names_whole(expected):
    keywords = {keyword for record in expected["record"] for keyword in record["keywords"]}
    assert {"蔡元培", "北京大学", "Hardin County"} <= keywords

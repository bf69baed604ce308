import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def require():
    """Skips a test whose prerequisite is missing, except in CI, where nothing may skip."""

    def check(present, what):
        if not present:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")

    return check


@pytest.fixture(scope="session")
def data(require):
    folder = Path(os.environ.get("ARCHIVEKG_DATA", ROOT.parent / "shared" / "data"))
    require(folder.is_dir(), "the shared data; set ARCHIVEKG_DATA")
    return folder.resolve()


@pytest.fixture(scope="session", autouse=True)
def no_destinations():
    """A developer's own Neo4j or archive must never receive what the tests ingest."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [n for n in os.environ if n.startswith(("NEO4J_", "ARCHIVEKG_ARCHIVE"))]:
            patch.delenv(name)
        yield


@pytest.fixture(scope="session")
def command():
    """Runs the real `archivekg` command, and checks its exit code."""

    def run(*arguments, code=0, **options):
        done = subprocess.run(
            [sys.executable, "-m", "archivekg", *map(str, arguments)],
            capture_output=True,
            encoding="utf-8",
            **options,
        )
        assert done.returncode == code, done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def exported(tmp_path_factory):
    """An archive's JSONL export, as lists of lines by kind."""

    def export(archive, audience="export"):
        out = tmp_path_factory.mktemp("export") / "graph.jsonl"
        archive.export(out, audience=audience)
        lines = [json.loads(line) for line in out.read_text("utf-8").splitlines()]
        return {k: [x for x in lines if x["kind"] == k] for k in ("record", "entity", "fact")}

    return export

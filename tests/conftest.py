import os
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

import shutil
import subprocess

import pytest

from archivekg.preprocessing.engines import Engines


@pytest.fixture(scope="session")
def engines():
    return Engines()


@pytest.fixture(scope="session")
def speech(data):
    return data / "media" / "speech"


@pytest.fixture(scope="session")
def video(data):
    return data / "media" / "video"


@pytest.fixture
def ffmpeg(require, tmp_path):
    """Runs ffmpeg and returns the file that it made, without an extension, as an archive has it."""
    require(shutil.which("ffmpeg"), "ffmpeg")

    def make(name, *arguments):
        """Text is split at spaces; a path is an input."""
        words = [
            word
            for argument in arguments
            for word in (argument.split() if isinstance(argument, str) else ["-i", str(argument)])
        ]
        subprocess.run(["ffmpeg", "-v", "error", *words, name], check=True, cwd=tmp_path)
        return (tmp_path / name).rename(tmp_path / name.replace(".", "_"))

    return make

import io

import pytest
from PIL import Image, ImageDraw, ImageFont

from archivekg.preprocessing.engines import Engines
from archivekg.preprocessing.reader import read_file


@pytest.fixture(scope="session")
def engines():
    return Engines()


@pytest.fixture(scope="session")
def documents(data):
    return data / "media" / "documents"


@pytest.fixture
def stored(tmp_path):
    """Saves content as the archive does, under a name with no extension."""

    def store(content):
        path = tmp_path / f"original-{len(list(tmp_path.iterdir()))}"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return store


@pytest.fixture
def read(stored, engines):
    return lambda content, name="file": read_file(stored(content), name, engines)


@pytest.fixture
def texts(read):
    return lambda content, name="file": [s.text for s in read(content, name).segments]


@pytest.fixture(scope="session")
def scan():
    """A PNG of the words "Treaty of Tientsin", in its left half."""
    image, file = Image.new("RGB", (1000, 200), "white"), io.BytesIO()
    font = ImageFont.load_default(48)
    ImageDraw.Draw(image).text((40, 70), "Treaty of Tientsin", "black", font)
    image.save(file, "PNG")
    return file.getvalue()

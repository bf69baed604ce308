import pytest

TEXTS = {
    "lincoln.txt": "Abraham Lincoln was born in Hardin County on February 12, 1809.\n"
    "Abraham Lincoln married Mary Todd in 1842.",
    "county.txt": "Hardin County is in Kentucky.\nAbraham Lincoln was born on 12 Feb. 1809.",
    "信函/蔡元培.txt": "蔡元培于1868年出生在绍兴。\n1917年，蔡元培出任北京大学校长。",
}


@pytest.fixture(scope="session")
def write_batch(tmp_path_factory):
    """A new folder with these files, by default a few short biographies."""

    def write(files=None):
        folder = tmp_path_factory.mktemp("batch")
        for name, content in (TEXTS if files is None else files).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return folder

    return write

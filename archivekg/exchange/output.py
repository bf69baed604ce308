"""Opens the destination of an export."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from archivekg.domain.errors import UsageError
from archivekg.store.database import FILE_NAME


@contextmanager
def output(out: str | os.PathLike[str], archive: Path) -> Iterator[IO[str]]:
    """An earlier file of this name is replaced only once the new one is whole."""
    if out == "-":
        yield sys.stdout
        return
    path, archive = Path(out).resolve(), archive.resolve()
    if path.is_dir():
        raise UsageError(f"{out} is a folder; name the file to write")
    if path.is_relative_to(archive / "originals") or (
        path.parent == archive and path.name.startswith(FILE_NAME)
    ):
        raise UsageError(f"{out} is part of the archive itself; choose another file")
    if Path(out).exists() and not Path(out).is_file():
        # A pipe or a device, such as /dev/stdout, is written to and never replaced.
        with Path(out).open("w", encoding="utf-8") as stream:
            yield stream
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("w", encoding="utf-8", newline="\n") as stream:
            yield stream
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)

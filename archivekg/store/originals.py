"""The archive's own copies of the files it was given, named by checksum and never changed."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from archivekg.domain.errors import UnreadableFile


class Originals:
    def __init__(self, archive: Path) -> None:
        self._folder = archive / "originals"

    def path(self, checksum: str) -> Path:
        return self._folder / checksum[:2] / checksum

    @contextmanager
    def staged(self, stream: IO[bytes], depth: int) -> Iterator[tuple[Path, str]]:
        """A temporary copy of the stream, and its SHA-256. For the holder of the writer's lock.

        Each depth of nesting has one name, so what a killed run left behind is overwritten.
        """
        self._folder.mkdir(exist_ok=True)
        copy, digest = self._folder / f"incoming-{depth}", hashlib.sha256()
        try:
            with copy.open("wb") as written:
                while chunk := _read(stream):
                    digest.update(chunk)
                    written.write(chunk)
                written.flush()
                os.fsync(written.fileno())
            yield copy, digest.hexdigest()
        finally:
            copy.unlink(missing_ok=True)

    def keep(self, copy: Path, checksum: str) -> None:
        self.path(checksum).parent.mkdir(exist_ok=True)
        copy.replace(self.path(checksum))


def _read(stream: IO[bytes]) -> bytes:
    # A failure to read is this file's alone. A failure to write, as on a full disk, ends the run.
    try:
        return stream.read(1 << 20)
    except OSError as error:
        raise UnreadableFile(f"the file cannot be read: {error.strerror}") from error

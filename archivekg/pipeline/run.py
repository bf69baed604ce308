"""One exclusive spell of work on an archive."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from archivekg.domain.errors import ArchiveKGError, UsageError
from archivekg.domain.settings import Settings, thread_budget
from archivekg.pipeline.progress import Listener
from archivekg.store.database import connect
from archivekg.store.originals import Originals

# Each worker holds its own models, and can reach 3 GB on a batch with every kind of file.
_MOST_DEFAULT_WORKERS = 4


@dataclass(frozen=True)
class Run:
    folder: Path
    db: sqlite3.Connection
    originals: Originals
    settings: Settings
    listener: Listener
    workers: int


def default_workers() -> int:
    """A file a core gets more done than several cores on one file."""
    return min(thread_budget(), _MOST_DEFAULT_WORKERS)


@contextmanager
def exclusive_run(
    folder: Path, settings: Settings, listener: Listener, workers: int | None = None
) -> Iterator[Run]:
    """Creates the archive if need be. Readers are not held up."""
    if workers is None:
        workers = default_workers()
    if workers < 1:
        raise UsageError(f"workers must be at least 1, not {workers}")
    with connect(folder, create=True) as db:
        lock = FileLock(folder / "writer.lock")
        try:
            lock.acquire(timeout=0)
        except Timeout:
            raise ArchiveKGError(
                f"another process is adding to {folder}; try again when it has finished"
            ) from None
        try:
            yield Run(folder, db, Originals(folder), settings, listener, workers)
        finally:
            lock.release()

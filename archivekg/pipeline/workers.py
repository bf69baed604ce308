"""Runs a job on each file in worker processes, so that a decoder's crash costs only its file."""

import os
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path
from threading import Thread
from typing import TypeVar

from archivekg.domain.errors import ModelUnavailable, UnreadableFile
from archivekg.domain.settings import thread_budget
from archivekg.preprocessing.engines import Engines

Result = TypeVar("Result")
Job = Callable[[Path, str, Engines], Result]

# Files handed out ahead of the one awaited, for each worker. Bounds the results held in memory.
_AHEAD = 8
# By default glibc hands each large buffer back to the system, and faults it in again at the next
# layer of a network. That is up to two fifths of Whisper's encoding time.
_KEEP_MEMORY = {
    "MALLOC_ARENA_MAX": "1",
    "MALLOC_MMAP_THRESHOLD_": str(256 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(512 << 20),
}
_engines = Engines()


@dataclass(frozen=True, slots=True)
class Failure:
    cause: str


def _adopt(engines: Engines, parent: int) -> None:
    global _engines
    _engines = engines
    Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    """A killed ingest cannot stop its workers, which would keep their models in memory for ever."""
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


def _attempt(job: Job[Result], path: Path, name: str) -> Result | Failure:
    try:
        return job(path, name, _engines)
    except ModelUnavailable:
        raise
    except UnreadableFile as error:
        return Failure(str(error))
    except Exception as error:
        return Failure(f"unexpected {type(error).__name__} while reading: {error}")


def run_on_files(
    job: Job[Result], files: Sequence[tuple[Path, str]], engines: Engines, workers: int
) -> Generator[Result | Failure, None, None]:
    """Yields a result for each path and name, in their order whichever worker finishes first."""
    from loky import BrokenProcessPool

    done = 0
    while done < len(files):
        try:
            for result in _in_pool(job, files[done:], engines, workers):
                done += 1
                yield result
        except BrokenProcessPool:
            # Any file in flight may be the culprit. The first is tried alone, to tell.
            try:
                yield from _in_pool(job, files[done : done + 1], engines, 1)
            except BrokenProcessPool:
                yield Failure("the decoder crashed, or ran out of memory, on this file")
            done += 1


def _in_pool(
    job: Job[Result], files: Sequence[tuple[Path, str]], engines: Engines, workers: int
) -> Iterator[Result | Failure]:
    # loky, unlike multiprocessing, does not run the caller's script again in each worker.
    from loky import ProcessPoolExecutor

    workers = min(workers, len(files))
    threads = str(max(1, thread_budget() // workers))
    pool = ProcessPoolExecutor(
        workers,
        initializer=_adopt,
        initargs=(engines, os.getpid()),
        # numpy rounds differently on several threads, which is enough to change a transcript.
        env={"OMP_NUM_THREADS": threads, "OPENBLAS_NUM_THREADS": "1", **_KEEP_MEMORY},
    )
    try:
        pending: deque[Future[Result | Failure]] = deque()
        for path, name in files:
            pending.append(pool.submit(_attempt, job, path, name))
            if len(pending) > _AHEAD * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(kill_workers=True)

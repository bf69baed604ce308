"""What every stage's benchmark returns, and how it is timed."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Comparison:
    """The same work, done by archivekg and by a peer, with models already loaded."""

    work: str
    peer: str
    seconds: float
    peer_seconds: float
    # Such as "WER 7.9%".
    accuracy: str
    peer_accuracy: str


def timed(job: Callable[[], T]) -> tuple[T, float]:
    started = time.perf_counter()
    result = job()
    return result, time.perf_counter() - started


def run_stage(stage: str) -> list[Comparison]:
    return import_module(f"scripts.benchmark.{stage}").run()

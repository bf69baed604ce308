"""How long jobs tell their caller where they are."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Progress:
    stage: str
    done: int
    total: int
    # The file now being worked on, if there is one.
    item: str = ""


Listener = Callable[[Progress], None]


def silent(progress: Progress) -> None:
    """The listener for callers who give none."""


def track(
    listener: Listener, stage: str, items: Sequence[T], name: Callable[[T], str]
) -> Iterator[T]:
    for done, item in enumerate(items):
        listener(Progress(stage, done, len(items), name(item)))
        yield item
    if items:
        listener(Progress(stage, len(items), len(items)))

"""What extraction observes in one record, before anything is decided about identity."""

from dataclasses import dataclass

# Character offsets into a record's text; the end is exclusive.
Span = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Mention:
    start: int
    end: int
    type: str
    text: str
    confidence: float = 1.0


@dataclass(frozen=True, slots=True)
class Statement:
    """A relation that one sentence states. Its ints index the record's mentions."""

    head: int
    relation: str
    tail: int
    confidence: float
    sentence: Span
    position: int | None = None
    time: int | None = None

"""The knowledge graph: entities, facts, and the evidence under them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, Protocol

from archivekg.domain.dates import DateRange
from archivekg.domain.records import Place, Record

Origin = Literal["catalogue", "extracted", "inferred", "curated"]


@dataclass(frozen=True, slots=True)
class Entity:
    id: str
    type: str
    name: str
    aliases: tuple[str, ...] = ()
    records: tuple[str, ...] = ()
    # For a Position, the id of the organisation or place that it belongs to.
    scope: str | None = None


@dataclass(frozen=True, slots=True)
class Evidence:
    record: str
    quote: str
    place: Place
    # Where the quote stands in the record's text.
    span: tuple[int, int] | None = None


@dataclass(frozen=True, slots=True)
class Step:
    """One fact on an inference's path, with its head and tail as that fact has them."""

    fact: str
    head: str
    relation: str
    tail: str


@dataclass(frozen=True, slots=True)
class Fact:
    """An inferred fact has a path, and its evidence is that of the facts on the path."""

    id: str
    head: str
    relation: str
    tail: str
    origin: Origin
    confidence: float
    evidence: tuple[Evidence, ...] = ()
    position: str | None = None
    time: DateRange | None = None
    path: tuple[Step, ...] = ()


@dataclass(frozen=True, slots=True)
class Appearance:
    """A record names an entity, or shows a person's face. The evidence is the first time."""

    entity: str
    how: Literal["mention", "face"]
    count: int
    confidence: float
    evidence: Evidence


class Graph(Protocol):
    """All that one audience may see of an archive, as one consistent snapshot."""

    @property
    def archive_id(self) -> str: ...
    def records(self) -> Iterator[Record]: ...
    def entities(self) -> Iterator[Entity]: ...
    def facts(self) -> Iterator[Fact]: ...
    def appearances(self) -> Iterator[Appearance]: ...

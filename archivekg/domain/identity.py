"""What alignment is told about a record, and what it decides."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol

from archivekg.domain.dates import DateRange
from archivekg.domain.mentions import Mention, Statement

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True, slots=True)
class Meaning:
    """Unit vectors from the encoder of one language. They compare only within that language."""

    language: str
    text: "NDArray[np.float32]"
    summary: "NDArray[np.float32]"
    # A row a mention: the sentence around it. Zero where that is in the other language.
    contexts: "NDArray[np.float32]"


@dataclass(frozen=True, slots=True)
class Observations:
    """All that the first three layers found in one record."""

    record: str
    text: str
    mentions: Sequence[Mention]
    meaning: Meaning
    statements: Sequence[Statement] = ()
    kind: str | None = None
    source: str | None = None
    date: DateRange | None = None
    keywords: Sequence[str] = ()
    topics: Sequence[str] = ()
    faces: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class Sighting:
    """One record's view of one entity, kept so that later records can be compared with it."""

    entity: str
    # Blocking keys: only sightings that share one are compared.
    keys: tuple[str, ...]
    # Features, in a form that only the alignment layer reads.
    profile: bytes


@dataclass(frozen=True, slots=True)
class Doubt:
    """Two entities that may be one, left apart for a person to decide."""

    entity: str
    other: str
    score: float
    reasons: tuple[str, ...]


@dataclass(slots=True)
class Alignment:
    # An entity id for each mention.
    entities: list[str] = field(default_factory=list)
    # For each scoped Position, the entity that scopes it.
    scopes: dict[str, str] = field(default_factory=dict)
    sightings: list[Sighting] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)


class Registry(Protocol):
    def sightings(self, keys: Collection[str]) -> list[Sighting]:
        """A bounded number of earlier sightings under these keys, in a fixed order."""
        ...

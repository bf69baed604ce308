"""What the archive answers with: batch reports, search hits and dossiers."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

from archivekg.domain.graph import Appearance, Entity, Evidence, Fact
from archivekg.domain.records import Access, Record, Status

# How a file stood to what the archive already held. A ZIP or mailbox is "unpacked", and its
# members are listed after it; "skipped" is for the hidden files that operating systems leave.
Arrival = Literal["new", "unchanged", "duplicate", "unpacked", "skipped"]


@dataclass(frozen=True, slots=True)
class FileOutcome:
    name: str
    arrival: Arrival
    record: str | None = None
    # None if the file is no record, or has not been through every layer yet.
    status: Status | None = None
    access: Access | None = None
    problems: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def outcome(self) -> str:
        """One word for the summary. A file with problems says so on every run."""
        if self.record and self.status != "done":
            return self.status or "waiting"
        return "done" if self.arrival == "new" else self.arrival


@dataclass(frozen=True, slots=True)
class Batch:
    number: int
    started: str
    # None while the batch runs, or if it was interrupted.
    finished: str | None
    paths: tuple[str, ...]
    outcomes: dict[str, int]


@dataclass(frozen=True, slots=True)
class Totals:
    records: int
    entities: int
    facts: int
    # How many of the facts are inferred.
    inferred: int


@dataclass(frozen=True, slots=True)
class IngestReport:
    batch: int
    files: tuple[FileOutcome, ...]
    # Of the whole archive, after this batch.
    totals: Totals
    # What became of the sync, if Neo4j is configured.
    neo4j: str | None = None
    outcomes: dict[str, int] = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "outcomes", dict(Counter(file.outcome for file in self.files)))

    @property
    def ok(self) -> bool:
        """Whether every file was read in full."""
        return not any(file.status in ("partial", "failed") for file in self.files)


@dataclass(frozen=True, slots=True)
class ArchiveStatus:
    totals: Totals
    # Records that an interrupted ingest left unfinished. The next ingest takes them up.
    waiting: int
    restricted: int
    batches: tuple[Batch, ...]
    failures: tuple[Record, ...]


@dataclass(frozen=True, slots=True)
class Hit:
    record: Record
    # The record's best passages.
    passages: tuple[Evidence, ...]


@dataclass(frozen=True, slots=True)
class Dossier:
    entity: Entity
    # Dated facts first, in order of time.
    facts: tuple[Fact, ...]
    appearances: tuple[Appearance, ...]
    # The other entities, and the records, that the above refer to by id.
    entities: dict[str, Entity]
    records: dict[str, Record]


@dataclass(frozen=True, slots=True)
class Enrolment:
    # How many usable photos each person has in the gallery now.
    people: dict[str, int]
    # A message for each photo that could not be used.
    problems: tuple[str, ...]

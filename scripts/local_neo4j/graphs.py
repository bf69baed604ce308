"""An archive's graph in memory, for tests and the benchmark."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from archivekg.domain.graph import Appearance, Entity, Fact
from archivekg.domain.records import Record


@dataclass(frozen=True)
class MemoryGraph:
    archive_id: str
    items: Sequence[Record | Entity | Fact | Appearance]

    def records(self) -> Iterator[Record]:
        return (item for item in self.items if isinstance(item, Record))

    def entities(self) -> Iterator[Entity]:
        return (item for item in self.items if isinstance(item, Entity))

    def facts(self) -> Iterator[Fact]:
        return (item for item in self.items if isinstance(item, Fact))

    def appearances(self) -> Iterator[Appearance]:
        return (item for item in self.items if isinstance(item, Appearance))

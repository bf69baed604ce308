"""Runs the aligner over labelled records: to gather training pairs, or to be scored."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Protocol

from archivekg.alignment.aligner import Aligner
from archivekg.alignment.features import Features
from archivekg.alignment.frequencies import Frequencies
from archivekg.alignment.model import Model
from archivekg.alignment.pairs import Pair
from archivekg.alignment.projection import Projection
from archivekg.domain.identity import Alignment, Observations, Registry

# One group's candidates, and whether each is right. If none is, the group is a new entity.
Example = list[tuple[Features, bool]]
_CERTAIN = 10.0


@dataclass(frozen=True, slots=True)
class LinkedRecord:
    observations: Observations
    # For each mention its true entity, or None where that is not known.
    gold: Sequence[Hashable | None]


class WritableRegistry(Registry, Protocol):
    def add(self, record_id: str, alignment: Alignment) -> None: ...


class _Teacher:
    """A judge that answers from the gold labels, and notes down what it was asked."""

    def __init__(self) -> None:
        self.examples: list[Example] = []
        self.gold: Sequence[Hashable | None] = ()
        self.entities: dict[str, Hashable | None] = {}

    def odds(self, pairs: Sequence[Pair]) -> list[float]:
        answers = []
        for mention, choice in groupby(pairs, lambda pair: pair.mention):
            ours, example = self.gold[mention], []
            for pair in choice:
                other = pair.candidate
                theirs = self.entities[other] if isinstance(other, str) else self.gold[other]
                if ours is not None and theirs is not None:
                    example.append((pair.features, ours == theirs))
                same = ours == theirs and (ours is not None or pair.way == "same")
                answers.append(_CERTAIN if same else -_CERTAIN)
            if example:
                self.examples.append(example)
        return answers

    def reasons(self, pair: Pair) -> list[str]:
        return []


def gather_examples(
    records: Iterable[LinkedRecord],
    registry: WritableRegistry,
    frequencies: Frequencies,
    projection: Projection,
) -> list[Example]:
    """The very choices that blocking yields when every earlier decision was right."""
    teacher = _Teacher()
    aligner = Aligner(Model(frequencies, projection, teacher))
    for record in records:
        teacher.gold = record.gold
        entities = align_records([record], registry, aligner)
        for entity, gold in zip(entities, record.gold, strict=True):
            teacher.entities.setdefault(entity, gold)
    return teacher.examples


def align_records(
    records: Iterable[LinkedRecord], registry: WritableRegistry, aligner: Aligner
) -> list[str]:
    """The entity of every mention, record after record."""
    entities = []
    for record in records:
        alignment = aligner.align(record.observations, registry)
        registry.add(record.observations.record, alignment)
        entities += alignment.entities
    return entities

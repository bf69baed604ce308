"""A graph with facts hidden, and the answers: what the models learn from and are scored on."""

from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np

from archivekg.domain.graph import Entity, Fact
from archivekg.reasoning.arrays import Ints, Mask, among
from archivekg.reasoning.network import Network
from archivekg.reasoning.vocabulary import RELATION
from archivekg.reasoning.walks import Walks

Triple = tuple[str, str, str]


@dataclass
class Exercise:
    entities: list[Entity] = field(default_factory=list)
    shown: list[Fact] = field(default_factory=list)
    # The true facts that are not shown. Any other is false, if its question is judged.
    hidden: set[Triple] = field(default_factory=set)
    # For each head, the relations that its source has labels for.
    judged: dict[str, Collection[str]] = field(default_factory=dict)


class Marker:
    """An exercise's network, and its answers in that network's numbers."""

    def __init__(self, exercise: Exercise) -> None:
        self.network = network = Network(exercise.entities, exercise.shown)
        index = network.index
        hidden = [
            (index[head], RELATION[relation], index[tail])
            for head, relation, tail in exercise.hidden
            if head in index and tail in index
        ]
        heads, relations, tails = np.transpose(hidden)
        self._hidden = np.sort(network.key(heads, relations, tails))
        self._answerable = np.zeros((len(index), len(RELATION)), bool)
        self._answerable[heads, relations] = True
        self._judged = np.array(
            [[name in exercise.judged[entity] for name in RELATION] for entity in network.ids]
        )

    def questions(self) -> Walks:
        walks = Walks.start(self.network, np.arange(len(self.network.ids)))
        return self.judged(walks)

    def judged(self, walks: Walks) -> Walks:
        rows: Mask = self._judged[walks.heads, walks.relations]
        return walks[rows]

    def answerable(self, walks: Walks) -> Ints:
        """The rows whose question has a hidden answer."""
        return np.flatnonzero(self._answerable[walks.heads, walks.relations])

    def right(self, walks: Walks) -> Mask:
        return among(walks.keys(self.network), self._hidden)

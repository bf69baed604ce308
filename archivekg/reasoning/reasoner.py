"""Infers facts from the stated ones, each with the path that it rests on."""

from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np

from archivekg.domain.graph import Entity, Fact, Step
from archivekg.domain.ids import stable_id
from archivekg.reasoning.arrays import NONE, Floats, Mask, best
from archivekg.reasoning.conflicts import conflicting
from archivekg.reasoning.model import Models
from archivekg.reasoning.network import Network
from archivekg.reasoning.search import Floors, search
from archivekg.reasoning.vocabulary import RELATION_NAMES, SYMMETRIC
from archivekg.reasoning.walks import Walks

# A path that is less sound than this gives only a good guess, even from certain facts.
MIN_SOUNDNESS = 0.9
# What must be left of that once it is multiplied by the confidence of each step.
MIN_CONFIDENCE = 0.7


class Reasoner:
    def __init__(self, models: Models | None = None) -> None:
        self._models = models or Models.load()

    def infer(self, entities: Iterable[Entity], facts: Iterable[Fact]) -> list[Fact]:
        """The new facts that follow from `facts`, whose order does not matter.

        Earlier inferences among them are ignored, so nothing outlives its support. So are facts
        that the default ontology does not cover, and those about an entity that is not given.
        """
        network = Network(entities, facts, MIN_CONFIDENCE)
        if not network.ids:
            return []
        batches = search(network, self._models.walker, Floors(support=MIN_CONFIDENCE))
        sound, scores = zip(*(self._judge(walks) for walks in batches), strict=True)
        walks, confidences = Walks.join(sound), np.concatenate(scores)

        rows = np.flatnonzero(_contemporary(network, walks))
        rows = rows[best(walks.keys(network)[rows], confidences[rows])]
        clash = conflicting(network, walks.heads[rows], walks.relations[rows], walks.tails[rows])
        return list(_facts(network, walks[rows[~clash]], confidences[rows[~clash]]))

    def _judge(self, walks: Walks) -> tuple[Walks, Floats]:
        soundness = self._models.soundness(walks.tokens)
        # Rounded down, so that no inference passes for certain or outranks its steps.
        confidences = np.floor(soundness * walks.support * 1000) / 1000
        kept = (soundness >= MIN_SOUNDNESS) & (confidences >= MIN_CONFIDENCE)
        return walks[kept], confidences[kept]


def _contemporary(network: Network, walks: Walks) -> Mask:
    """False where dated steps share no day: a post held in 1920, in a firm bought in 1990."""
    # The extra, last row is what the padding NONE indexes.
    days = np.tile([-np.inf, np.inf], (len(network.facts) + 1, 1))
    for row, fact in enumerate(network.facts):
        if fact.time:
            days[row] = fact.time.earliest.toordinal(), fact.time.latest.toordinal()
    overlap: Mask = days[walks.facts, 0].max(axis=1) <= days[walks.facts, 1].min(axis=1)
    # Two children need not be born in one year to be siblings.
    overlap |= SYMMETRIC[walks.relations]
    return overlap


def _facts(network: Network, walks: Walks, confidences: Floats) -> Iterator[Fact]:
    @cache
    def step(row: int) -> Step:
        fact = network.facts[row]
        return Step(fact.id, fact.head, fact.relation, fact.tail)

    symmetric = SYMMETRIC.tolist()
    columns = (walks.heads, walks.relations, walks.tails, walks.facts, confidences)
    for start, relation, end, rows, confidence in zip(*(c.tolist() for c in columns), strict=True):
        head, name, tail = network.ids[start], RELATION_NAMES[relation], network.ids[end]
        path = tuple([step(row) for row in rows if row != NONE])
        if symmetric[relation] and head > tail:
            head, tail, path = tail, head, path[::-1]
        # A visit to Shenzhen in 1992 is a visit to Guangdong in 1992.
        time = None if symmetric[relation] else network.facts[rows[0]].time
        identifier = stable_id("i", head, name, tail)
        yield Fact(identifier, head, name, tail, "inferred", confidence, time=time, path=path)

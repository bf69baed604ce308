"""The stated facts as arrays that can be walked in bulk."""

from collections.abc import Iterable, Sequence
from itertools import repeat
from operator import attrgetter

import numpy as np

from archivekg.domain.graph import Entity, Fact
from archivekg.reasoning.arrays import NONE, Ints, Mask, among, best, runs, spread
from archivekg.reasoning.structure import CONTAINING, Nesting, circular
from archivekg.reasoning.vocabulary import (
    ALLOWED,
    MOVE,
    MOVES,
    RELATION,
    STEP_TOKENS,
    SYMMETRIC,
    TYPE,
    Shape,
)


class Network:
    """Entities and facts are numbered in the order of their ids, whatever order they came in.

    An edge is a fact in one direction. The edges that leave an entity under one token are a
    bundle, the most confident first. A fact below `min_confidence` is stated, but has no edges.
    """

    def __init__(
        self, entities: Iterable[Entity], facts: Iterable[Fact], min_confidence: float = 0.0
    ) -> None:
        # A bare "minister" would join all who ever were one.
        known = [e for e in entities if e.type in TYPE and (e.scope or e.type != "Position")]
        known.sort(key=attrgetter("id"))
        self.ids = [entity.id for entity in known]
        self.index = index = dict(zip(self.ids, range(len(known)), strict=True))
        self.types, scopes = _numbers(known, "type", TYPE), _numbers(known, "scope", index)

        self.facts = sorted([f for f in facts if f.origin != "inferred"], key=attrgetter("id"))
        self.confidences = np.array([fact.confidence for fact in self.facts], np.float64)
        heads, tails = _numbers(self.facts, "head", index), _numbers(self.facts, "tail", index)
        relations = _numbers(self.facts, "relation", RELATION)

        rows = np.flatnonzero((np.minimum(heads, tails) != NONE) & (relations != NONE))
        keys = self.key(heads[rows], relations[rows], tails[rows])
        surest = best(keys, self.confidences[rows])
        self._stated, rows = keys[surest], rows[surest]
        heads, relations, tails = heads[rows], relations[rows], tails[rows]

        usable = ALLOWED[relations, self.types[heads], self.types[tails]] & (heads != tails)
        usable &= self.confidences[rows] >= min_confidence
        # One holder's second employer says nothing of the post's other holders.
        usable &= (relations != RELATION["position_in"]) | (tails == scopes[heads])
        usable[usable] = ~circular(heads[usable], relations[usable], tails[usable], len(known))
        # An organisation nests in a larger one; its seat is no rival to that.
        nests = usable & np.isin(relations, CONTAINING) & (self.types[heads] == self.types[tails])
        self.nesting = Nesting(heads[nests], tails[nests], len(known))
        self._bundle(rows[usable], heads[usable], relations[usable], tails[usable])

    def key(self, heads: Ints, relations: Ints | int, tails: Ints) -> Ints:
        """One number a fact, the same for both directions of a symmetric one."""
        turned = SYMMETRIC[relations] & (heads > tails)
        first, second = np.where(turned, tails, heads), np.where(turned, heads, tails)
        keys: Ints = (relations * len(self.ids) + first) * len(self.ids) + second
        return keys

    def states(self, heads: Ints, relations: Ints | int, tails: Ints) -> Mask:
        return among(self.key(heads, relations, tails), self._stated)

    def stated(self, relation: int) -> tuple[Ints, Ints]:
        """The heads, in order, and the tails of one relation's facts."""
        pairs = len(self.ids) ** 2
        start, end = np.searchsorted(self._stated, [relation * pairs, (relation + 1) * pairs])
        return np.divmod(self._stated[start:end] - relation * pairs, len(self.ids))

    def bundles(self, entities: Ints) -> tuple[Ints, Ints]:
        """The bundles that leave some entities, beside the position of each one's entity."""
        return spread(self._first_bundles[entities], self.bundle_counts[entities])

    def _bundle(self, rows: Ints, heads: Ints, relations: Ints, tails: Ints) -> None:
        sources, targets = np.concatenate([heads, tails]), np.concatenate([tails, heads])
        backward = np.concatenate([np.zeros_like(relations), ~SYMMETRIC[relations]])
        moves = MOVE[np.tile(relations, 2), backward, self.types[targets]]
        facts = np.tile(rows, 2)

        groups = sources * len(MOVES) + moves
        order = np.argsort(groups, kind="stable")
        tokens = moves * len(Shape)
        tokens[order] += self.nesting.shapes(groups[order], targets[order])

        bundles = sources * STEP_TOKENS + tokens
        order = np.lexsort((-self.confidences[facts], bundles))
        self.edge_targets, self.edge_facts = targets[order], facts[order]
        self.bundle_starts, self.bundle_sizes = runs(bundles[order])
        owners, self.bundle_tokens = np.divmod(bundles[order][self.bundle_starts], STEP_TOKENS)
        self.bundle_counts = np.bincount(owners, minlength=len(self.ids))
        self._first_bundles = np.cumsum(self.bundle_counts) - self.bundle_counts


def _numbers(items: Sequence[object], field: str, numbers: dict[str, int]) -> Ints:
    """Looks up a field of each item, with no Python loop. What is not found is NONE."""
    found = map(numbers.get, map(attrgetter(field), items), repeat(NONE))
    return np.fromiter(found, np.int64, len(items))

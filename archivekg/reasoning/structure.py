"""Local structure: which facts run in circles, and how places and bodies nest."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from archivekg.reasoning.arrays import NONE, Ints, Mask, among, best, runs, spread
from archivekg.reasoning.vocabulary import RELATION, Shape

CONTAINING = (RELATION["located_in"], RELATION["part_of"])
ORDERING = (*CONTAINING, RELATION["parent_of"])
# Deeper than any gazetteer, from a room to a continent.
_LEVELS = 10
# Targets are compared in pairs, so their number is bounded.
_CROWD = 8


def circular(heads: Ints, relations: Ints, tails: Ints, size: int) -> Mask:
    """Marks the facts that together put something inside itself, or make it its own ancestor."""
    ordering = np.isin(relations, ORDERING)
    links = (np.ones(ordering.sum(), bool), (heads[ordering], tails[ordering]))
    _, circles = connected_components(coo_array(links, (size, size)), connection="strong")
    marked: Mask = ordering & (circles[heads] == circles[tails])
    return marked


class Nesting:
    """What lies in what, by facts that run in no circle."""

    def __init__(self, inner: Ints, outer: Ints, size: int) -> None:
        self._size = size
        self._links = np.sort(inner * size + outer)
        depths = np.zeros(size, np.int64)
        for _ in range(_LEVELS):
            np.maximum.at(depths, inner, depths[outer] + 1)
        nearest = best(inner, depths[outer])
        self._container = np.full(size, NONE)
        self._container[inner[nearest]] = outer[nearest]

    def apart(self, some: Ints, others: Ints) -> Mask:
        """Marks the pairs that lie side by side in one container, like two provinces."""
        container = self._container[some]
        marked: Mask = (container != NONE) & (container == self._container[others])
        marked &= some != others
        return marked

    def shapes(self, groups: Ints, targets: Ints) -> Ints:
        """Each target's Shape within its group. The groups are sorted."""
        starts, sizes = runs(groups)
        starts, sizes = np.repeat(starts, sizes), np.repeat(sizes, sizes)
        shapes = np.select(
            [sizes == 1, sizes > _CROWD], [Shape.ALONE, Shape.CROWD], Shape.UNRELATED
        )
        one, other = spread(starts, np.where(shapes == Shape.UNRELATED, sizes, 0))
        nested = self._within(targets[one], targets[other])
        shapes[one[nested]] = shapes[other[nested]] = Shape.NESTED
        shapes[one[self.apart(targets[one], targets[other])]] = Shape.APART
        return shapes

    def _within(self, inner: Ints, outer: Ints) -> Ints:
        """The positions of the pairs whose first lies in their second, at any remove."""
        rows, found = np.arange(len(inner)), []
        for _ in range(_LEVELS):
            found.append(rows[among(inner * self._size + outer[rows], self._links)])
            inner = self._container[inner]
            rows, inner = rows[inner != NONE], inner[inner != NONE]
        return np.concatenate(found)

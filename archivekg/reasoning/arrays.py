"""The few array idioms that graph work in numpy needs."""

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

# Stands for a missing entity, and pads a path that is shorter than its row.
NONE = -1


def spread(starts: Ints, sizes: Ints) -> tuple[Ints, Ints]:
    """Every index in some ranges, beside the number of the range that it is from."""
    owners = np.repeat(np.arange(len(starts)), sizes)
    return owners, np.arange(len(owners)) + (starts - np.cumsum(sizes) + sizes)[owners]


def runs(keys: Ints) -> tuple[Ints, Ints]:
    """The start and size of each run of equal keys."""
    starts = np.flatnonzero(np.diff(keys, prepend=keys[:1] - 1))
    return starts, np.diff(starts, append=len(keys))


def best(groups: Ints, scores: Floats | Ints, count: int = 1) -> Ints:
    """The indices of each group's highest scores, by group. A tie goes to the earlier one."""
    order = np.lexsort((-scores, groups))
    starts, sizes = runs(groups[order])
    return order[spread(starts, np.minimum(sizes, count))[1]]


def among(keys: Ints, ordered: Ints) -> Mask:
    """Like `np.isin`, without sorting the second array again on each call."""
    if not len(ordered):
        return np.zeros(len(keys), bool)
    found: Mask = ordered.take(np.searchsorted(ordered, keys), mode="clip") == keys
    return found

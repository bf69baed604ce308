"""B-cubed: how right each mention's cluster is, averaged over mentions."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple


class BCubed(NamedTuple):
    precision: float
    recall: float
    f1: float


def b_cubed(gold: Sequence[Hashable | None], predicted: Sequence[Hashable]) -> BCubed:
    """Mentions whose gold is None are not linked, and are left out."""
    both = Counter(pair for pair in zip(gold, predicted, strict=True) if pair[0] is not None)
    if not both:
        return BCubed(1.0, 1.0, 1.0)
    entities = Counter(entity for entity, _ in both.elements())
    clusters = Counter(cluster for _, cluster in both.elements())
    precision = sum(n * n / clusters[cluster] for (_, cluster), n in both.items()) / both.total()
    recall = sum(n * n / entities[entity] for (entity, _), n in both.items()) / both.total()
    return BCubed(precision, recall, 2 * precision * recall / (precision + recall))

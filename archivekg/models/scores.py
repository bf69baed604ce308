"""Micro-averaged F1 of predicted entities and relations."""

from collections.abc import Iterable, Sequence, Set

from archivekg.domain.labelled import LabelledText


def f1(pairs: Iterable[tuple[Set[object], Set[object]]]) -> float:
    """Each pair is one text's gold items and predicted items."""
    right = listed = 0
    for gold, predicted in pairs:
        right += len(gold & predicted)
        listed += len(gold) + len(predicted)
    return 2 * right / listed if listed else 1.0


def extraction_scores(
    gold: Sequence[LabelledText], predicted: Sequence[LabelledText]
) -> dict[str, float]:
    pairs = list(zip(gold, predicted, strict=True))
    return {
        "entities": f1((g.entity_keys(), p.entity_keys()) for g, p in pairs),
        "relations": f1((g.relation_keys(), p.relation_keys()) for g, p in pairs),
    }

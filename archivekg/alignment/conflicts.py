"""What rules out that two identities are one. No score overrides these."""

from collections.abc import Sequence

from archivekg.alignment.profile import Days, Identity
from archivekg.alignment.resemblance import NameComparer


def overlap(a: Days, b: Days) -> bool:
    return a[0] <= b[1] and b[0] <= a[1]


def agreement(ours: Sequence[Days | None], theirs: Sequence[Days | None]) -> bool | None:
    """Whether any date of ours fits one of theirs; None if a side has no date."""
    pairs = [overlap(a, b) for a in ours if a for b in theirs if b]
    return any(pairs) if pairs else None


def personal_conflict(ours: Sequence[Identity], theirs: Sequence[Identity]) -> str | None:
    """A conflict that holds whatever the names are."""
    for field, reason in (
        ("kind", "the types differ"),
        ("gender", "one is a man and the other a woman"),
        ("generation", "one is the junior and the other the senior"),
    ):
        a, b = ({getattr(i, field) for i in side} - {""} for side in (ours, theirs))
        if a and b and a.isdisjoint(b):
            return reason
    if agreement([i.born for i in ours], [i.born for i in theirs]) is False:
        return "the dates of birth differ"
    if agreement([i.died for i in ours], [i.died for i in theirs]) is False:
        return "the dates of death differ"
    return None


def conflict(
    ours: Sequence[Identity], theirs: Sequence[Identity], comparer: NameComparer
) -> str | None:
    if reason := personal_conflict(ours, theirs):
        return reason
    a, b = ({n.key: n for i in side for n in i.names} for side in (ours, theirs))
    kind = ours[0].kind or theirs[0].kind
    # A name that both sides bear is an alias, and so clashes with nothing.
    clashes = (
        comparer.compare(a[one], b[other], kind).clash
        for one in a
        if one not in b
        for other in b
        if other not in a
    )
    return next(filter(None, clashes), None)

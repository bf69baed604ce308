"""Small sums on places that several layers need."""

from collections.abc import Iterable

from archivekg.domain.records import Box


def union(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def clock(seconds: float) -> str:
    """As a player shows it: hours, minutes and whole seconds gone."""
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}"

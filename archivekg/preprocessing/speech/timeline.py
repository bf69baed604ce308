"""Looks up timed segments by when they happen."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate

from archivekg.domain.records import Segment


def times(segment: Segment) -> tuple[float, float]:
    return segment.place.start or 0.0, segment.place.end or 0.0


class Timeline:
    def __init__(self, segments: Sequence[Segment]) -> None:
        """`segments` are in the order of their starts."""
        self._starts = [times(segment)[0] for segment in segments]
        self._reach = list(accumulate((times(segment)[1] for segment in segments), max))

    def during(self, start: float, end: float) -> range:
        """The shortest run of segments that holds all those that touch this time."""
        return range(bisect_left(self._reach, start), bisect_right(self._starts, end))

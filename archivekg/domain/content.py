"""A record's text, and the way from any stretch of it back to a page box or timecode."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from archivekg.domain.mentions import Span
from archivekg.domain.places import union
from archivekg.domain.records import Face, PageSize, Place, Record, Segment


@dataclass(frozen=True, slots=True)
class Content:
    text: str = ""
    segments: Sequence[Segment] = ()
    # Where each segment stands in the text.
    spans: Sequence[Span] = ()
    pages: Sequence[PageSize] = ()
    duration: float | None = None
    # Which of the record's sentences make its summary.
    summary_sentences: Sequence[int] = ()

    def locate(self, start: int, end: int) -> Place:
        """The box or time around these characters, on the page where they begin."""
        first = bisect_right(self.spans, start, key=lambda span: span[1])
        after = bisect_left(self.spans, end, key=lambda span: span[0])
        places = [segment.place for segment in self.segments[first:after]]
        if not places:
            return Place()
        places = [place for place in places if place.page == places[0].page]
        boxes = [place.box for place in places if place.box]
        return Place(
            places[0].page,
            union(boxes) if boxes else None,
            min((place.start for place in places if place.start is not None), default=None),
            max((place.end for place in places if place.end is not None), default=None),
        )


@dataclass(frozen=True, slots=True)
class Preprocessed:
    """All that the first layer makes of one record."""

    record: Record
    content: Content
    sentences: Sequence[Span]
    faces: Sequence[Face]
    # Counts of content words, for the topic model.
    terms: dict[str, int]


@dataclass(frozen=True, slots=True)
class Text:
    """What extraction reads. `summary` indexes the sentences."""

    text: str
    language: str
    sentences: Sequence[Span]
    summary: Sequence[int] = ()

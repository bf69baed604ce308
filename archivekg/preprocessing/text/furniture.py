"""Keeps page numbers and running heads from cutting a sentence that runs over a page break."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from archivekg.domain.records import Segment
from archivekg.preprocessing.text.compose import runs_over_page
from archivekg.preprocessing.text.sentences import width

_PAGE_NUMBER = re.compile(
    r"\W*(?:(?:page|p\.|第)? ?(?:\d{1,4}|[ivxlc]{1,6}|[〇一二三四五六七八九十百]{1,4}) ?[页頁]?"
    r"(?:(?: of | ?/ ?|\W*共 ?)\d+ ?[页頁]?)?)\W*",
    re.IGNORECASE,
)
# A running head or foot is among this many segments at a page's edge, and no wider than this.
_EDGE = 2
_WIDEST = 100


def defer_furniture(segments: Sequence[Segment]) -> list[Segment]:
    """The same segments, with such lines moved to the end of the paragraph that they interrupt."""
    furniture = _furniture(segments)
    ordered: list[Segment] = []
    # Furniture since the last line of the body, and from earlier in the open paragraph.
    recent: list[Segment] = []
    deferred: list[Segment] = []
    for index, segment in enumerate(segments):
        if index in furniture:
            recent.append(segment)
            continue
        runs_on = ordered and (
            runs_over_page(ordered[-1], segment) or (segment.continues and not recent)
        )
        if runs_on:
            deferred += [replace(line, continues=False) for line in recent]
        else:
            ordered += deferred + recent
            deferred = []
        ordered.append(segment)
        recent = []
    return ordered + deferred + recent


def _furniture(segments: Sequence[Segment]) -> set[int]:
    found: set[int] = set()
    repeats: dict[str, dict[int | None, int]] = defaultdict(dict)
    for page, group in groupby(enumerate(segments), lambda item: item[1].place.page):
        lines = list(group)
        for index, segment in lines[:_EDGE] + lines[-_EDGE:]:
            if page is None or segment.continues or width(segment.text) > _WIDEST:
                continue
            if _PAGE_NUMBER.fullmatch(segment.text):
                found.add(index)
            else:
                repeats[re.sub(r"[\W\d]", "", segment.text)][page] = index
    return found.union(*(pages.values() for pages in repeats.values() if len(pages) > 1))

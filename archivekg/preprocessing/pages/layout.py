"""Turns a page's lines into segments: in reading order, and marked where they run on."""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import median_low

from archivekg.domain.records import Place, Segment
from archivekg.preprocessing.pages.fragments import join_fragments
from archivekg.preprocessing.pages.geometry import rounded
from archivekg.preprocessing.pages.lines import (
    INDENT,
    SHORTEST_WRAPPED,
    Inscription,
    Line,
    alike,
    straighten,
)
from archivekg.preprocessing.pages.order import reading_order
from archivekg.preprocessing.text.cleaning import UNSPACED

_SENTENCE_END = re.compile(r"""[.!?:。！？：…]['"’”)）」』\]]*$""")
_BROKEN_WORD = re.compile(r"[^\W\d][-\xad]$")
_ITEM = re.compile(
    r"[•●■◆▪*①-⑳]|\[\w{1,3}\]|[(（]\w{1,2}[)）]|\d{1,2}[.)]\s|[\d一二三四五六七八九十]{1,3}、"
    r"|第[\d一二三四五六七八九十百]+[条條章节節]\s|[A-Z][A-Za-z]+:\s"
)
_LABEL = re.compile(r"\w{2,5}[:：]")
_PROSE_START = re.compile(f"[a-z{UNSPACED}]")
_FIRST_WORD = re.compile(rf"[{UNSPACED}]|[^\s{UNSPACED}]+")
# In type sizes. A line this long that stops in mid-sentence has almost surely wrapped.
_LONG_LINE = 18
_NUMBERED_LINES = 15


def arrange(found: Sequence[Inscription], page: int | None) -> list[Segment]:
    lines = straighten(found)
    numbers = _line_numbers(lines)
    ordered = reading_order(join_fragments([line for line in lines if line not in numbers]))
    ordered += numbers
    return [
        Segment(
            line.text,
            Place(page, rounded(line.box)),
            line.source,
            round(line.confidence, 3),
            continues=index > 0 and _runs_on(ordered, index),
        )
        for index, line in enumerate(ordered)
    ]


def _line_numbers(lines: Sequence[Line]) -> list[Line]:
    """A transcript's numbers down the margin, which would break up every sentence."""
    margin = min((line.frame[0] for line in lines if not line.text.isdecimal()), default=0)
    numbers = sorted((line for line in lines if line.frame[2] < margin), key=lambda n: n.middle)
    beside = [line for line in lines if line.frame[0] >= margin]
    # A table's numbered rows have several cells each.
    is_text = len(beside) < 1.5 * len(numbers)
    return numbers if len(numbers) >= _NUMBERED_LINES and is_text else []


def _runs_on(lines: Sequence[Line], index: int) -> bool:
    before, line = lines[index - 1], lines[index]
    drop = (line.middle - before.middle) / before.size
    below = drop > 0.5 and _stacked(before, line)
    next_column = drop < -0.5 and line.frame[0] > before.frame[2] - before.size
    if not (below or next_column) or not (before.level and line.level):
        return False
    if not alike(before.size, line.size) or (below and drop > 3.2):
        return False
    ended = bool(_SENTENCE_END.search(before.text))
    if not ended and line.text[0].islower() and _BROKEN_WORD.search(before.text):
        return True
    if before.width < SHORTEST_WRAPPED * before.size or _ITEM.match(line.text):
        return False
    if _LABEL.match(before.text) and _LABEL.match(line.text):
        return False
    if not ended and line.text[0].islower():
        return True
    column = _column(lines, index - 1)
    if not _is_full(before, column, line):
        return False
    if not below:
        return not ended and len(column) > 1 and not _is_indented(line, _column(lines, index))
    if line.middle - before.middle > 1.35 * _pitch(column):
        return False
    return not (ended and _is_indented(line, _column(lines, index)))


def _stacked(one: Line, other: Line) -> bool:
    overlap = min(one.frame[2], other.frame[2]) > max(one.frame[0], other.frame[0])
    return overlap or _flush(one, other)


def _flush(one: Line, other: Line) -> bool:
    return abs(one.frame[0] - other.frame[0]) < INDENT * one.size


def _column(lines: Sequence[Line], index: int) -> list[Line]:
    """The line, and those just above and below it."""
    line = lines[index]
    return [
        other
        for other in lines[max(0, index - 3) : index + 4]
        if _flush(line, other)
        and alike(line.size, other.size)
        and abs(other.middle - line.middle) < 10 * line.size
    ]


def _is_full(line: Line, column: list[Line], following: Line) -> bool:
    """Whether the next line's first word had no room on this one."""
    word = _FIRST_WORD.match(following.text)
    needed = following.width * (len(word[0]) if word else 0) / len(following.text) + 1.2 * line.size
    edge = max(other.frame[2] for other in column)
    full = [other for other in column if edge - other.frame[2] < needed]
    # Short entries of a list or a title reach the edge too, but each starts with a capital.
    is_prose = len(full) > 1 and any(_PROSE_START.match(other.text) for other in column)
    return line in full and (is_prose or line.width > _LONG_LINE * line.size)


def _is_indented(line: Line, column: list[Line]) -> bool:
    return abs(line.frame[0] - median_low(other.frame[0] for other in column)) > 0.8 * line.size


def _pitch(column: list[Line]) -> float:
    middles = sorted(line.middle for line in column)
    steps = [b - a for a, b in pairwise(middles) if b - a > column[0].size / 2]
    return median_low(steps) if steps else 0.0

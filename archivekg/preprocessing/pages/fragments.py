"""Mends lines that were found in pieces, without joining columns or a table's cells."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from archivekg.domain.places import union
from archivekg.domain.script import HAN
from archivekg.preprocessing.pages.lines import SHORTEST_WRAPPED, Line, alike

# Every line's left, right, middle and size.
Edges = NDArray[np.float64]
_MARKER = re.compile(r"[•●■◆▪*\uf0b7]|\(?\w{1,2}[.)]")
# In type sizes: how far up and down a gutter is followed.
_REACH = 8


def join_fragments(lines: Sequence[Line]) -> list[Line]:
    if not lines:
        return []
    lines = sorted(lines, key=lambda line: line.frame)
    left = np.array([line.frame[0] if line.level else np.inf for line in lines])
    right = np.array([line.frame[2] for line in lines])
    middle = np.array([line.middle for line in lines])
    size = np.array([line.size for line in lines])
    edges = np.array([left, right, middle, size])
    free = np.ones(len(lines), bool)
    joined = []
    for index, line in enumerate(lines):
        if not free[index]:
            continue
        free[index] = False
        while line.level:
            gap, rise = (left - line.frame[2]) / line.size, abs(middle - line.middle) / line.size
            beside = np.flatnonzero(free & (rise < 0.45) & (gap > -1) & (gap < 3))
            if not len(beside) or not alike(size[first := beside[0]], line.size):
                break
            if not _is_attached(line, lines[first]) and _is_gutter(line, lines[first], edges):
                break
            free[first] = False
            line = _joined(line, lines[first])
        joined.append(line)
    return _with_drop_capitals(joined)


def _with_drop_capitals(lines: list[Line]) -> list[Line]:
    """Puts a large initial at the start of the first line beside it."""
    for initial in [line for line in lines if len(line.text) == 1 and line.text.isupper()]:
        _, top, right, bottom = initial.frame
        beside = [
            line
            for line in lines
            if top < line.middle < bottom
            and abs(line.frame[0] - right) < 1.5 * line.size < bottom - top
            and len(line.text) > 1
        ]
        if len(beside) > 1:
            first = min(beside, key=lambda line: line.middle)
            lines[lines.index(first)] = replace(first, text=initial.text + first.text)
            lines.remove(initial)
    return lines


def _is_attached(line: Line, piece: Line) -> bool:
    """Whether the piece follows something too short to be a column, such as a list marker."""
    close = piece.frame[0] - line.frame[2] < 1.6 * line.size
    few = line.width < (SHORTEST_WRAPPED - 1) * line.size and HAN.match(line.text[-1])
    return bool(_MARKER.fullmatch(line.text) or (close and few) or _in_mid_word(line, piece))


def _in_mid_word(line: Line, piece: Line) -> bool:
    touching = piece.frame[0] - line.frame[2] < 0.15 * line.size
    return touching and line.source == piece.source == "text"


def _is_gutter(line: Line, following: Line, edges: Edges) -> bool:
    """Whether the gap after the line runs on up or down the page, between other lines."""
    left, right, middle, size = edges
    start, end = sorted((line.frame[2], following.frame[0]))
    rise = (middle - line.middle) / line.size
    near = (abs(rise) > 0.6) & (abs(rise) < _REACH)
    # A short piece that brings the line up to its column's edge is the end of that line.
    completed = (
        near & (left < start - line.size) & (abs(right - following.frame[2]) < line.size / 2)
    )
    if following.width < (SHORTEST_WRAPPED - 1) * line.size and completed.sum() >= 2:
        return False
    crossing = near & (left < start - line.size) & (right > end + line.size)
    above = rise[crossing & (rise < 0)].max(initial=-_REACH)
    below = rise[crossing & (rise > 0)].min(initial=_REACH)
    channel = near & (rise > above) & (rise < below) & alike(size, line.size)
    starting = (left > start - line.size / 2) & (left < end + line.size / 2)
    ending = abs(right - line.frame[2]) < line.size / 2
    count = int(max((channel & starting).sum(), (channel & ending).sum()))
    # Amid whole lines, the gaps between short phrases line up by chance.
    short = min(line.width, following.width) < 2 * SHORTEST_WRAPPED * line.size
    return count >= (4 if short and above > -_REACH and below < _REACH else 2)


def _joined(first: Line, second: Line) -> Line:
    weights = len(first.text), len(second.text)
    gap = (second.frame[0] - first.frame[2]) / first.size
    space = "" if _in_mid_word(first, second) else " "
    if gap > 0.7 and HAN.match(first.text[-1]) and HAN.match(second.text):
        space = "\u3000"
    return replace(
        first,
        text=first.text + space + second.text,
        box=union([first.box, second.box]),
        frame=union([first.frame, second.frame]),
        size=max(first.size, second.size),
        confidence=float(np.average([first.confidence, second.confidence], weights=weights)),
    )

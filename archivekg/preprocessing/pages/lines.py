"""A line of text on a page, whether recognised or taken from a text layer."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from archivekg.domain.records import Box, Source
from archivekg.domain.script import HAN
from archivekg.preprocessing.pages.geometry import Strip, union

# In type sizes. Anything shorter is a label or a cell, and does not wrap.
SHORTEST_WRAPPED = 6
_MARKER = re.compile(r"[•●■◆▪*\uf0b7]|\(?\w{1,2}[.)]")


@dataclass(frozen=True, slots=True)
class Inscription:
    """A line as it lies on the page as displayed, at whatever angle."""

    text: str
    box: Box
    # As thick as the type is high.
    strip: Strip
    source: Source
    confidence: float = 1.0


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    # On the page as displayed.
    box: Box
    # On the page turned so that its text runs left to right and its lines top to bottom.
    frame: Box
    # The height of the type.
    size: float
    source: Source
    confidence: float = 1.0

    @property
    def width(self) -> float:
        return self.frame[2] - self.frame[0]

    @property
    def middle(self) -> float:
        return (self.frame[1] + self.frame[3]) / 2

    @property
    def level(self) -> bool:
        """False for a line that runs across the page's other lines."""
        return self.frame[3] - self.frame[1] < 1.5 * self.size


def straighten(found: Sequence[Inscription]) -> list[Line]:
    """Places lines in the frame where most of the text is level, which also undoes skew."""
    if not found:
        return []
    angles = np.array([(each.strip.angle + 45) % 360 - 45 for each in found])
    letters = np.array([len(each.text) for each in found])
    quarters = ((angles + 45) // 90).astype(int)
    main = quarters == np.bincount(quarters, letters).argmax()
    flow = float(np.quantile(angles[main], 0.5, weights=letters[main], method="inverted_cdf"))
    cos, sin = math.cos(math.radians(flow)), math.sin(math.radians(flow))
    lines = []
    for each in found:
        strip = each.strip
        x, y = strip.x * cos + strip.y * sin, strip.y * cos - strip.x * sin
        # A line's own slight tilt would only blur its edges.
        tilt = 90 * round((strip.angle - flow) / 90)
        frame = replace(strip, x=x, y=y, angle=tilt).box
        lines.append(
            Line(each.text, each.box, frame, strip.thickness, each.source, each.confidence)
        )
    return lines


def alike(size: Any, other: Any) -> Any:
    """Whether two sizes, or arrays of them, could be one type."""
    return (size < 1.5 * other) & (other < 1.5 * size)


def join_fragments(lines: Sequence[Line]) -> list[Line]:
    """Mends lines that were found in pieces, without joining columns or a table's cells."""
    if not lines:
        return []
    lines = sorted(lines, key=lambda line: line.frame)
    left = np.array([line.frame[0] if line.level else np.inf for line in lines])
    right = np.array([line.frame[2] for line in lines])
    middle = np.array([line.middle for line in lines])
    size = np.array([line.size for line in lines])
    free = np.ones(len(lines), bool)
    joined = []
    for index, line in enumerate(lines):
        if not free[index]:
            continue
        free[index] = False
        piece = line
        while line.level:
            gap, rise = (left - line.frame[2]) / line.size, abs(middle - line.middle) / line.size
            beside = np.flatnonzero(free & (rise < 0.45) & (gap > -1) & (gap < 3))
            if not len(beside) or not alike(size[first := beside[0]], line.size):
                break
            # Other lines that start in the same gap make it a gutter.
            near = (rise > 0.6) & (rise < 6)
            aligned = near & (gap > 0) & (gap < gap[first] + 0.5)
            crossing = near & (gap < 0) & (right > left[first])
            # But short phrases amid whole lines, as in verse, line up by chance.
            chance = (
                crossing.any() and gap[first] < 2 and piece.width < SHORTEST_WRAPPED * line.size
            )
            if (
                gap[first] > 0.3
                and aligned.sum() > 1
                and not (chance or _MARKER.fullmatch(line.text))
            ):
                break
            free[first] = False
            line = _joined(line, piece := lines[first])
        joined.append(line)
    return joined


def _joined(first: Line, second: Line) -> Line:
    weights = len(first.text), len(second.text)
    gap = (second.frame[0] - first.frame[2]) / first.size
    # A text layer's spaces are known; a piece of it may end in mid-word.
    space = "" if first.source == second.source == "text" and gap < 0.15 else " "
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

"""A line of text on a page, whether recognised or taken from a text layer."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from archivekg.domain.records import Box, Source
from archivekg.preprocessing.pages.geometry import Strip

# In type sizes. Anything shorter is a label or a cell, and does not wrap.
SHORTEST_WRAPPED = 5
# The deepest indent of a paragraph.
INDENT = 2.6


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
    # False for a line that runs across the others, or slants over them.
    level: bool
    source: Source
    confidence: float

    @property
    def width(self) -> float:
        return self.frame[2] - self.frame[0]

    @property
    def middle(self) -> float:
        return (self.frame[1] + self.frame[3]) / 2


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
        level = abs((strip.angle - flow + 90) % 180 - 90) < 20
        frame = replace(strip, x=x, y=y, angle=tilt).box
        lines.append(
            Line(each.text, each.box, frame, strip.thickness, level, each.source, each.confidence)
        )
    return lines


def alike(size: Any, other: Any) -> Any:
    """Whether two sizes, or arrays of them, could be one type."""
    return (size < 1.5 * other) & (other < 1.5 * size)

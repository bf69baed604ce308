"""Resizing and turning pictures, and the boxes on them."""

import math
from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from archivekg.domain.records import Box

# RGB, as displayed.
Pixels = NDArray[np.uint8]

_TURNS = {1: cv2.ROTATE_90_COUNTERCLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_CLOCKWISE}


@dataclass(frozen=True, slots=True)
class Strip:
    """A tilted rectangle. `angle` is its direction of reading, in degrees clockwise from right."""

    x: float
    y: float
    length: float
    thickness: float
    angle: float

    @property
    def elongated(self) -> bool:
        """A single character is about square, so its shape tells nothing of its direction."""
        return self.length > 1.5 * self.thickness

    @property
    def tall(self) -> bool:
        return 45 <= self.angle % 180 < 135

    def reversed(self) -> "Strip":
        return replace(self, angle=self.angle + 180)

    def moved(self, scale: float, x: float = 0, y: float = 0) -> "Strip":
        """The strip scaled about the origin, then shifted."""
        centre = self.x * scale + x, self.y * scale + y
        return Strip(*centre, self.length * scale, self.thickness * scale, self.angle)

    @property
    def box(self) -> Box:
        return bounds(cv2.boxPoints(((self.x, self.y), (self.length, self.thickness), self.angle)))

    def part(self, start: float, end: float) -> "Strip":
        """The stretch between two distances from the strip's start, counted in thicknesses."""
        along = (start + end) / 2 * self.thickness - self.length / 2
        angle = math.radians(self.angle)
        x, y = self.x + along * math.cos(angle), self.y + along * math.sin(angle)
        return Strip(x, y, (end - start) * self.thickness, self.thickness, self.angle)


def pixel_count(image: Pixels) -> int:
    return int(image.shape[0] * image.shape[1])


def rescaled(image: Pixels, scale: float, down: float | None = None) -> Pixels:
    """`down` is the scale of the height, if that differs."""
    height, width = image.shape[:2]
    size = max(1, round(width * scale)), max(1, round(height * (down or scale)))
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(image, size, interpolation=method), np.uint8)


def turned(image: Pixels, turns: int) -> Pixels:
    """The image after so many quarter turns anticlockwise."""
    return np.asarray(cv2.rotate(image, _TURNS[turns]), np.uint8) if turns else image


def turned_back(box: Box, turns: int, width: float, height: float) -> Box:
    """Where a box on a turned image, of the given size, stood before the turn."""
    left, top, right, bottom = box
    for _ in range(turns):
        left, top, right, bottom = height - bottom, left, height - top, right
        width, height = height, width
    return left, top, right, bottom


def moved(box: Box, scale: float, x: float = 0, y: float = 0) -> Box:
    """The box scaled about the origin, then shifted."""
    return box[0] * scale + x, box[1] * scale + y, box[2] * scale + x, box[3] * scale + y


def rounded(box: Box) -> Box:
    return round(box[0], 1), round(box[1], 1), round(box[2], 1), round(box[3], 1)


def bounds(points: NDArray[Any]) -> Box:
    (left, top), (right, bottom) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
    return left, top, right, bottom


def intersection(box: Box, other: Box) -> Box:
    """Has no area if the two do not meet."""
    left, top = max(box[0], other[0]), max(box[1], other[1])
    return left, top, max(left, min(box[2], other[2])), max(top, min(box[3], other[3]))


def area(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


def share_inside(box: Box, other: Box) -> float:
    return area(intersection(box, other)) / max(area(box), 1e-9)

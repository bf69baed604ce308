"""Finds lines of text with PP-OCR's detector, at a scale that suits their size."""

import math
from itertools import compress, product
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from archivekg.preprocessing.pages.geometry import Pixels, Strip, rescaled
from archivekg.preprocessing.pages.runtime import Network, read_ocr_model

_TILE = 768
_OVERLAP = 64
# Input sizes are rounded up to this, since each new size costs compilation time and memory.
_STEP = 64
# A tile whose tones differ by no more than this is not searched.
_BLANK = 8
_TEXT = 0.3 * 255
_LINE = 0.5 * 255
_LEVELS = (100, 130, 160, 190, 220)
_STRETCH = 1.35
_UNCLIP = 1.6

Outline = cv2.typing.MatLike


class Detector:
    def __init__(self, path: Path) -> None:
        self._network = Network(read_ocr_model(path))

    def detect(self, image: Pixels, scale: float, vertical: bool = False) -> list[Strip]:
        """Lines found in the image resized by `scale`, in the image's own pixels."""
        # In solid-set vertical text the model cannot tell rows from columns, until they differ.
        stretch = np.array([_STRETCH if vertical else 1, 1])
        chance = self._text_map(rescaled(image, *(scale * stretch).tolist()))
        outlines = _outlines(chance > _TEXT)
        tangled = [_is_tangled(outline) for outline in outlines]
        clean = [outline for outline, bad in zip(outlines, tangled, strict=True) if not bad]
        width, height = np.sum([(0, 0), *(cv2.boundingRect(o)[2:] for o in clean)], axis=0)
        for outline in compress(outlines, tangled):
            clean += _untangle(chance, outline, vertical=height > width)
        return [
            _strip((outline / stretch).astype(np.float32)).moved(1 / scale)
            for outline in clean
            if min(cv2.minAreaRect(outline)[1]) >= 2 and _is_strong(chance, outline)
        ]

    def _text_map(self, image: Pixels) -> Pixels:
        """Each pixel's chance of being text. Tiles bound the memory that a large page takes."""
        height, width = image.shape[:2]
        (tops, tall), (lefts, wide) = _tiling(height), _tiling(width)
        spare = tops[-1] + tall - height, lefts[-1] + wide - width
        padded = cv2.copyMakeBorder(
            image, 0, spare[0], 0, spare[1], cv2.BORDER_CONSTANT, value=_ground(image)
        )
        corners = [
            (top, left)
            for top, left in product(tops, lefts)
            if np.ptp(padded[top : top + tall, left : left + wide]) > _BLANK
        ]
        tiles = self._network.map(
            (padded[top : top + tall, left : left + wide] for top, left in corners),
            lambda tile: np.asarray(cv2.cvtColor(tile, cv2.COLOR_RGB2BGR), np.uint8),
            lambda output: cv2.convertScaleAbs(output[0], alpha=255),
        )
        chance = np.zeros(padded.shape[:2], np.uint8)
        for (top, left), tile in zip(corners, tiles, strict=True):
            down, across = min(top, _OVERLAP // 2), min(left, _OVERLAP // 2)
            chance[top + down : top + tall, left + across : left + wide] = tile[down:, across:]
        return chance[:height, :width]


def _tiling(extent: int) -> tuple[list[int], int]:
    """Where equal, overlapping tiles start along one side, and their size."""
    count = max(1, math.ceil((extent - _OVERLAP) / (_TILE - _OVERLAP)))
    size = _STEP * math.ceil((extent + (count - 1) * _OVERLAP) / count / _STEP)
    return [index * (size - _OVERLAP) for index in range(count)], size


def _ground(image: Pixels) -> list[float]:
    return [float(value) for value in np.median(image[::8, ::8], axis=(0, 1))]


def _outlines(marked: NDArray[np.bool_], offset: cv2.typing.Point = (0, 0)) -> list[Outline]:
    mask = cv2.dilate(marked.view(np.uint8), np.ones((2, 2), np.uint8))
    found = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE, offset=offset)
    return list(found[0])


def _inside(chance: Pixels, outline: Outline) -> tuple[Pixels, NDArray[np.bool_]]:
    """The part of the map around an outline, and which of its pixels are enclosed."""
    left, top, width, height = cv2.boundingRect(outline)
    inside = np.zeros((height, width), np.uint8)
    cv2.fillPoly(inside, [outline], (1,), offset=(-left, -top))
    return chance[top : top + height, left : left + width], inside.view(np.bool_)


def _is_strong(chance: Pixels, outline: Outline) -> bool:
    around, inside = _inside(chance, outline)
    return bool(around[inside].mean() > _LINE)


def _is_tangled(outline: Outline) -> bool:
    """Lines that touch, as beside a drop capital or in solid-set Chinese, are no plain bar."""
    length, thickness = cv2.minAreaRect(outline)[1]
    return min(length, thickness) > 8 and (
        cv2.contourArea(outline) < 0.6 * length * thickness
        or cv2.arcLength(outline, True) > 2.6 * (length + thickness)
        or min(length, thickness) > 0.3 * max(length, thickness) > 12
    )


def _untangle(chance: Pixels, outline: Outline, vertical: bool) -> list[Outline]:
    """Smooths along the page's lines, then raises the threshold until they come apart."""
    around, inside = _inside(chance, outline)
    smooth = cv2.blur(around, (1, 15) if vertical else (15, 1)) * inside
    corner = cv2.boundingRect(outline)[:2]
    best, most = [outline], 0.0
    for level in _LEVELS:
        parts = [part for part in _outlines(smooth > level, corner) if cv2.contourArea(part) > 12]
        plain = sum(cv2.contourArea(part) for part in parts if not _is_tangled(part))
        if len(parts) > 1 and plain > most:
            best, most = parts, plain
    return best


def _strip(outline: Outline) -> Strip:
    (x, y), (length, thickness), angle = cv2.minAreaRect(outline)
    if length < thickness:
        length, thickness, angle = thickness, length, angle + 90
    # The model marks each line's core. This restores the margin that training took off.
    margin = _UNCLIP * length * thickness / (length + thickness)
    return Strip(x, y, length + margin, thickness + margin, (angle + 45) % 180 - 45)

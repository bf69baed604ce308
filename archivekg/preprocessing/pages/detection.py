"""Finds lines of text with PP-OCR's detector, at a scale that suits their size."""

import math
from itertools import product
from pathlib import Path

import cv2
import numpy as np

from archivekg.preprocessing.pages.geometry import Pixels, Strip, rescaled
from archivekg.preprocessing.pages.runtime import Network, read_ocr_model

_TILE = 1024
_OVERLAP = 64
# Input sizes are rounded up to this, since each new size costs compilation time and memory.
_STEP = 64
_TEXT = 0.3 * 255
_LINE = 0.5 * 255
_UNCLIP = 1.6


class Detector:
    def __init__(self, path: Path) -> None:
        self._network = Network(read_ocr_model(path))

    def detect(self, image: Pixels, scale: float) -> list[Strip]:
        """Lines found in the image resized by `scale`, in the image's own pixels."""
        chance = self._text_map(rescaled(image, scale))
        mask = cv2.dilate((chance > _TEXT).view(np.uint8), np.ones((2, 2), np.uint8))
        strips = []
        for outline in cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
            (x, y), (length, thickness), angle = cv2.minAreaRect(outline)
            if min(length, thickness) < 2 or _mean_inside(chance, outline) < _LINE:
                continue
            if length < thickness:
                length, thickness, angle = thickness, length, angle + 90
            # The model marks each line's core. This restores the margin that training took off.
            margin = _UNCLIP * length * thickness / (length + thickness)
            strip = Strip(x, y, length + margin, thickness + margin, (angle + 45) % 180 - 45)
            strips.append(strip.moved(1 / scale))
        return strips

    def _text_map(self, image: Pixels) -> Pixels:
        """Each pixel's chance of being text. Tiles bound the memory that a large page takes."""
        height, width = image.shape[:2]
        (tops, tall), (lefts, wide) = _tiling(height), _tiling(width)
        spare = tops[-1] + tall - height, lefts[-1] + wide - width
        padded = cv2.copyMakeBorder(
            image, 0, spare[0], 0, spare[1], cv2.BORDER_CONSTANT, value=_ground(image)
        )
        corners = list(product(tops, lefts))
        tiles = self._network.map(
            (padded[top : top + tall, left : left + wide] for top, left in corners),
            lambda tile: np.asarray(cv2.cvtColor(tile, cv2.COLOR_RGB2BGR), np.uint8),
            lambda output: cv2.convertScaleAbs(output[0], alpha=255),
        )
        chance = np.empty(padded.shape[:2], np.uint8)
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


def _mean_inside(chance: Pixels, outline: cv2.typing.MatLike) -> float:
    left, top, width, height = cv2.boundingRect(outline)
    inside = np.zeros((height, width), np.uint8)
    cv2.fillPoly(inside, [outline], (1,), offset=(-left, -top))
    return float(cv2.mean(chance[top : top + height, left : left + width], inside)[0])

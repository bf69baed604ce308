"""Finds faces with dlib's HOG detector, and cuts them out level."""

import math
from dataclasses import dataclass

import cv2
import dlib
import numpy as np

from archivekg.domain.records import Box
from archivekg.preprocessing.faces.descriptor import CHIP_SIZE, model_file
from archivekg.preprocessing.pages.geometry import (
    Pixels,
    intersection,
    moved,
    pixel_count,
    rescaled,
    turned,
    turned_back,
    union,
)

LANDMARKS = "shape_predictor_5_face_landmarks.dat"
# The detector's window is 80 pixels, so at most this enlargement finds faces of 40.
_MOST_SCALE = 2.0
_GLANCE = 1_000_000
_MOST_PIXELS = 12_000_000
_WINDOW = 80
# A detection this strong settles which way up the picture is.
_SURE = 0.5
_CELL = 16


@dataclass(frozen=True, slots=True)
class Sighting:
    box: Box
    strength: float
    # The image's quarter turns anticlockwise that stand the face upright.
    turns: int


class FaceDetector:
    def __init__(self) -> None:
        self._detector = dlib.get_frontal_face_detector()
        self._landmarks = dlib.shape_predictor(str(model_file(LANDMARKS)))

    def detect(self, image: Pixels, upright: bool) -> list[Sighting]:
        grey = np.asarray(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), np.uint8)
        found = []
        for left, top, right, bottom in _pictures(grey):
            found += [
                Sighting(moved(seen.box, 1, left, top), seen.strength, seen.turns)
                for seen in self._search(grey[top:bottom, left:right], upright)
            ]
        return sorted(found, key=lambda seen: seen.box)

    def chip(self, image: Pixels, seen: Sighting) -> Pixels:
        """The face, aligned by its eyes and nose as the descriptor expects."""
        left, top, right, bottom = seen.box
        margin = right - left
        x, y = max(0, round(left - margin)), max(0, round(top - margin))
        around = image[y : round(bottom + margin), x : round(right + margin)]
        box = turned_back(moved(seen.box, 1, -x, -y), -seen.turns % 4, *around.shape[1::-1])
        around = np.ascontiguousarray(turned(around, seen.turns))
        shape = self._landmarks(around, dlib.rectangle(*map(round, box)))
        return np.asarray(dlib.get_face_chip(around, shape, CHIP_SIZE), np.uint8)

    def _search(self, grey: Pixels, upright: bool) -> list[Sighting]:
        scale = min(_MOST_SCALE, math.sqrt(_GLANCE / pixel_count(grey)))
        small = rescaled(grey, scale)
        best: list[Sighting] = []
        for turns in (0,) if upright else (0, 1, 3, 2):
            found = self._scan(small, scale, turns)
            # Most pictures are upright, so a faint face on its side is more likely no face.
            if _strongest(found) > max(_strongest(best), _SURE / 2 if turns else 0):
                best = found
            if _strongest(best) >= _SURE:
                break
        # Faces near the smallest size, or none, may mean a group photograph with smaller ones.
        closer = min(_MOST_SCALE, 2.5 * scale, math.sqrt(_MOST_PIXELS / pixel_count(grey)))
        smallest = min((seen.box[2] - seen.box[0] for seen in best), default=0)
        if closer > 1.2 * scale and smallest * scale < 1.5 * _WINDOW:
            return self._scan(rescaled(grey, closer), closer, best[0].turns if best else 0)
        return best

    def _scan(self, grey: Pixels, scale: float, turns: int) -> list[Sighting]:
        grey = turned(grey, turns)
        height, width = grey.shape
        rectangles, strengths, _ = self._detector.run(grey, 0, 0.0)
        boxes = (
            intersection((r.left(), r.top(), r.right(), r.bottom()), (0, 0, width, height))
            for r in rectangles
        )
        return [
            Sighting(moved(turned_back(box, turns, width, height), 1 / scale), strength, turns)
            for box, strength in zip(boxes, strengths, strict=True)
        ]


def _strongest(found: list[Sighting]) -> float:
    return max((seen.strength for seen in found), default=0.0)


def _pictures(grey: Pixels) -> list[tuple[int, int, int, int]]:
    """The parts of an image that are not paper and print, so that a page of text costs nothing."""
    height, width = grey.shape
    scale = min(1.0, math.sqrt(_GLANCE / pixel_count(grey)))
    small = rescaled(grey, scale)
    paper = float(np.quantile(small[::4, ::4], 0.75))
    bare = small > 0.88 * paper
    if paper < 128 or bare.mean() < 0.5:
        return [(0, 0, width, height)]
    # Paper shows between letters everywhere. In a picture there are patches without any.
    shaded = cv2.erode((~bare).view(np.uint8), np.ones((7, 7), np.uint8))
    reach = np.ones((3 * _CELL, 3 * _CELL), np.uint8)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(cv2.dilate(shaded, reach))
    solid = np.bincount(labels[shaded > 0], minlength=len(stats))
    boxes = [
        (x / scale, y / scale, (x + w) / scale, (y + h) / scale)
        for (x, y, w, h, _), count in zip(stats[1:].tolist(), solid[1:], strict=True)
        if count >= 40
    ]
    if not boxes:
        return []
    left, top, right, bottom = map(round, union(boxes))
    return [(left, top, right, bottom)]

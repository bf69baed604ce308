"""Finds faces with dlib's HOG detector, and cuts them out level."""

import math
from dataclasses import dataclass, replace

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
)

LANDMARKS = "shape_predictor_5_face_landmarks.dat"
# The detector's window is 80 pixels, so at most this enlargement finds faces of 40.
_MOST_SCALE = 2.0
# The pixels of a first look, of a second at a photograph every way up, and of a close one.
_GLANCE, _SIDEWAYS, _CLOSE = 1_000_000, 3_000_000, 8_000_000
_WINDOW = 80
# A detection this strong settles which way up the picture is.
_SURE = 0.5
_WAYS_UP = 0, 1, 3, 2
_PATCH = 7


@dataclass(frozen=True, slots=True, order=True)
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
        left, top, right, bottom = map(round, _pictured(grey))
        if right == left or bottom == top:
            return []
        found = self._search(grey[top:bottom, left:right], upright)
        return sorted(replace(seen, box=moved(seen.box, 1, left, top)) for seen in found)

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
        scale = _scale_for(grey, _GLANCE)
        found = self._best_way_up(grey, scale, (0,) if upright else _WAYS_UP)
        if upright:
            return found
        if not found and _paper(grey) is None and _scale_for(grey, _SIDEWAYS) > 1.2 * scale:
            scale = _scale_for(grey, _SIDEWAYS)
            found = self._best_way_up(grey, scale, _WAYS_UP)
        # Faces near the smallest size, or none, may mean a group photograph with smaller ones.
        closer = _scale_for(grey, _CLOSE)
        smallest = min((seen.box[2] - seen.box[0] for seen in found), default=0)
        if closer > 1.2 * scale and smallest * scale < 1.5 * _WINDOW:
            return self._best_way_up(grey, closer, (found[0].turns if found else 0,)) or found
        return found

    def _best_way_up(self, grey: Pixels, scale: float, ways: tuple[int, ...]) -> list[Sighting]:
        resized = rescaled(grey, scale)
        best: list[Sighting] = []
        for turns in ways:
            found = self._scan(resized, scale, turns)
            # Most pictures are upright, so a faint face on its side is more likely no face.
            if _strongest(found) > max(_strongest(best), _SURE / 2 if turns else 0):
                best = found
            if _strongest(best) >= _SURE:
                break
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


def _scale_for(grey: Pixels, pixels: int) -> float:
    return min(_MOST_SCALE, math.sqrt(pixels / pixel_count(grey)))


def _paper(grey: Pixels) -> float | None:
    """The tone of the paper, if the image is mostly bare paper."""
    sample = grey[::4, ::4]
    paper = float(np.quantile(sample, 0.75))
    return paper if paper >= 128 and (sample > 0.9 * paper).mean() >= 0.5 else None


def _strongest(found: list[Sighting]) -> float:
    return max((seen.strength for seen in found), default=0.0)


def _pictured(grey: Pixels) -> Box:
    """The part of an image that is not paper and print, so that a page of text costs little."""
    whole = 0, 0, grey.shape[1], grey.shape[0]
    scale = min(1.0, _scale_for(grey, _GLANCE))
    small = rescaled(grey, scale)
    if (paper := _paper(small)) is None:
        return whole
    # Print is ink and paper, with grey only at its edges. A picture has patches of grey.
    toned = (small < 0.9 * paper) & (small > 0.1 * paper)
    patches = cv2.erode(toned.view(np.uint8), np.ones((_PATCH, _PATCH), np.uint8), borderValue=(0,))
    if cv2.countNonZero(patches) < _WINDOW:
        return 0, 0, 0, 0
    x, y, width, height = cv2.boundingRect(patches)
    # Hair and highlights lie outside the grey.
    margin = _WINDOW / 2 + min(width, height) / 4
    around = x - margin, y - margin, x + width + margin, y + height + margin
    return intersection(moved(around, 1 / scale), whole)

"""Reads the text in a picture of a page, or in a video frame."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path

import numpy as np

from archivekg.domain.records import Box, Segment
from archivekg.domain.script import HAN, simplified
from archivekg.domain.settings import Settings
from archivekg.preprocessing.pages.detection import Detector
from archivekg.preprocessing.pages.geometry import (
    Pixels,
    Strip,
    intersection,
    pixel_count,
    share_inside,
    turned,
    turned_back,
)
from archivekg.preprocessing.pages.layout import arrange
from archivekg.preprocessing.pages.lines import Inscription
from archivekg.preprocessing.pages.orientation import (
    Orientation,
    find_orientation,
    headings_run_leftwards,
)
from archivekg.preprocessing.pages.recognition import Recogniser, Transcript
from archivekg.preprocessing.pages.runtime import package_file

DETECTION_MODEL = "models/PP-OCRv6_det_small.onnx"
RECOGNITION_MODEL = "models/PP-OCRv6_rec_small.onnx"
# The first look at a page has this many pixels, but is never shrunk past `_LEAST_SCALE`.
_GLANCE = 700_000
_LEAST_SCALE = 1 / 3
# If lines are thinner than the first figure there, look again with them as thick as the second.
_THIN, _THICK = 12, 20
# A page is enlarged no further than either of these.
_MOST_SCALE, _MOST_PIXELS = 2.2, 16_000_000
# The share of a detected strip's thickness that is blank.
_MARGIN = 0.3
# About a third of the characters in traditional text have a simplified form.
_TRADITIONAL_SHARE = 0.15
_SURE = 0.95
_FRAME_PIXELS = 400_000
# The detector breaks up letters this tall, as on a title card, unless it looks from further away.
_HUGE = 64

Found = list[tuple[Strip, Transcript]]
# Numbers and Latin words run left to right even in a line that does not.
_REVERSIBLE = re.compile(r"[0-9A-Za-z]+|.")


class Ocr:
    def __init__(self, settings: Settings) -> None:
        self._detector = Detector(_model(settings.ocr_detection_model, DETECTION_MODEL))
        self.recogniser = Recogniser(_model(settings.ocr_recognition_model, RECOGNITION_MODEL))

    def read_page(self, image: Pixels, page: int | None = 1) -> list[Segment]:
        """One segment a line, in reading order, whichever way up the page is."""
        return arrange(self.page_lines(image), page)

    def read_frame(self, image: Pixels) -> list[Segment]:
        """Reads an upright video frame."""
        scale = min(1.0, math.sqrt(_FRAME_PIXELS / pixel_count(image)))
        strips = self._detector.detect(image, scale)
        if doubtful := [strip for strip in strips if strip.thickness * scale > _HUGE]:
            distant = self._detector.detect(image, scale / 2)
            ordinary = [strip for strip in strips if strip not in doubtful]
            huge = [strip for strip in distant if strip.thickness * scale > _HUGE]
            strips = ordinary + huge + _outside(doubtful, [strip.box for strip in huge])
        lines = self._lines(image, strips, Orientation())
        return [replace(segment, source="screen") for segment in arrange(lines, None)]

    def page_lines(self, image: Pixels, known: Sequence[Box] = ()) -> list[Inscription]:
        """The page's lines, in no order, less those that lie in the `known` boxes."""
        scale = min(2.0, max(_LEAST_SCALE, math.sqrt(_GLANCE / pixel_count(image))))
        strips = self._detector.detect(image, scale)
        orientation = find_orientation(image, _outside(strips, known), self.recogniser)
        if orientation.turns:
            known = [turned_back(box, -orientation.turns % 4, *image.shape[1::-1]) for box in known]
            image = turned(image, orientation.turns)
            strips = self._detector.detect(image, scale)
        thickness = _small_print(strips)
        # The first look at vertical text only shows that it is vertical.
        if thickness * scale < _THIN or orientation.vertical:
            most = min(_MOST_SCALE, max(1, math.sqrt(_MOST_PIXELS / pixel_count(image))))
            closer = max(scale, min(_THICK / thickness, most))
            strips = self._detector.detect(image, closer, orientation.vertical)
        return self._lines(image, _outside(strips, known), orientation)

    def _lines(
        self, image: Pixels, strips: list[Strip], orientation: Orientation
    ) -> list[Inscription]:
        strips = [strip if strip.elongated else _upright(strip) for strip in strips]
        texts = self.recogniser.read(image, strips)
        found = [
            self._second_look(image, strip, text)
            if strip.tall and not orientation.vertical
            else (strip, text)
            for strip, text in zip(strips, texts, strict=True)
        ]
        pieces = [
            (piece, text._replace(text=words))
            for strip, text in _in_one_script(_legible(found))
            for piece, words in text.pieces(strip)
        ]
        if orientation.vertical:
            pieces = _with_headings_turned(pieces)
        return [_inscription(*piece, image, orientation.turns) for piece in pieces]

    def _second_look(
        self, image: Pixels, strip: Strip, text: Transcript
    ) -> tuple[Strip, Transcript]:
        """A tall strip on a level page may be one narrow character, or a note running upwards."""
        others = [_upright(strip)] if strip.length < 2.5 * strip.thickness else []
        if text.confidence < _SURE:
            others.append(strip.reversed())
        readings = [*zip(others, self.recogniser.read(image, others), strict=True), (strip, text)]
        return max(readings, key=lambda reading: round(reading[1].evidence, 1))


def _model(given: str, default: str) -> Path:
    return Path(given) if given else package_file("rapidocr", default)


def _small_print(strips: Sequence[Strip]) -> float:
    """How thick the page's smaller lines are."""
    thicknesses = [strip.thickness for strip in strips if strip.length > 2 * strip.thickness]
    return float(np.quantile(thicknesses, 0.25)) if thicknesses else math.inf


def _outside(strips: list[Strip], boxes: Sequence[Box]) -> list[Strip]:
    cores = (replace(strip, thickness=strip.thickness / 3).box for strip in strips)
    return [
        strip
        for strip, core in zip(strips, cores, strict=True)
        if sum(share_inside(core, box) for box in boxes) < 0.5
    ]


def _upright(strip: Strip) -> Strip:
    left, top, right, bottom = strip.box
    return Strip(strip.x, strip.y, right - left, bottom - top, 0)


def _legible(found: Found) -> Found:
    """Leaves out what the models make of specks, textures and ornaments."""
    found = [
        (strip, text)
        for strip, text in found
        if any(map(str.isalnum, text.text))
        and text.confidence >= (0.5 if len(text.text) > 3 else 0.75)
    ]
    if sum(text.evidence for _, text in found if len(text.text) > 3) >= 20:
        return found
    # With no body of text around it, a mark is more likely part of a picture.
    return [
        (s, text) for s, text in found if text.confidence >= (0.85 if len(text.text) > 1 else 0.99)
    ]


def _in_one_script(found: Found) -> Found:
    """The model leans to simplified forms. On a traditional page, close calls go against it."""
    letters = "".join(HAN.findall("".join(text.text for _, text in found)))
    traditional = sum(a != b for a, b in zip(letters, simplified(letters), strict=True))
    if traditional <= _TRADITIONAL_SHARE * len(letters):
        return found
    return [(strip, text._replace(text=text.traditional)) for strip, text in found]


def _with_headings_turned(found: Found) -> Found:
    level = [not strip.tall and HAN.search(text.text) for strip, text in found]
    if not headings_run_leftwards([text.text for _, text in compress(found, level)]):
        return found
    return [
        (strip, text._replace(text="".join(_REVERSIBLE.findall(text.text)[::-1])) if turn else text)
        for (strip, text), turn in zip(found, level, strict=True)
    ]


def _inscription(strip: Strip, text: Transcript, image: Pixels, turns: int) -> Inscription:
    height, width = image.shape[:2]
    box = turned_back(intersection(strip.box, (0, 0, width, height)), turns, width, height)
    x, y, _, _ = turned_back((strip.x, strip.y, strip.x, strip.y), turns, width, height)
    margin = _MARGIN * min(strip.thickness, strip.length)
    tight = Strip(
        x, y, strip.length - 1.3 * margin, strip.thickness - margin, strip.angle + 90 * turns
    )
    return Inscription(" ".join(text.text.split()), box, tight, "ocr", text.confidence)

"""Reads single lines with PP-OCR's recogniser."""

import math
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from archivekg.domain.errors import ModelUnavailable
from archivekg.preprocessing.pages.geometry import Pixels, Strip
from archivekg.preprocessing.pages.runtime import Floats, Network, read_ocr_model

_HEIGHT = 48
# The model gives one guess for every so many pixels of width.
_FRAME = 8
# In thicknesses: more than any space between words.
_GAP = 0.5
_MAX_WIDTH = 6400
_ALPHABET = ["framework", "character"]
SQUEEZE = 1.0


class Transcript(NamedTuple):
    text: str
    confidence: float
    # How far along the strip each character stands, in thicknesses.
    offsets: tuple[float, ...] = ()

    @property
    def evidence(self) -> float:
        """Roughly how many letters were surely read. Text on its head yields few."""
        return sum(map(str.isalnum, self.text)) * self.confidence**3

    def pieces(self, strip: Strip) -> Iterator[tuple[Strip, str]]:
        """The text parted at wide gaps, since the detector may bridge a narrow gutter."""
        marks = [(at, i) for i, at in enumerate(self.offsets) if self.text[i] != " "]
        start, first = 0.0, 0
        for (before, last), (after, following) in pairwise(marks):
            # From a character's centre to its edge, with a little of the gap.
            left, right = (0.55 if self.text[i] > "\u2e7f" else 0.35 for i in (last, following))
            if after - before > left + right + _GAP:
                yield strip.part(start, before + left), self.text[first : last + 1]
                start, first = after - right, following
        yield strip.part(start, strip.length / strip.thickness), self.text[first:]


class Recogniser:
    def __init__(self, path: Path) -> None:
        model = read_ocr_model(path)
        if not model.has_rt_info(_ALPHABET):
            raise ModelUnavailable(
                f"the OCR model {path} does not list its characters; use a recognition model "
                "exported for rapidocr"
            )
        letters = model.get_rt_info(_ALPHABET).astype(str).removesuffix("\n").split("\n")
        self._alphabet = ["", *letters, " "]
        self._known = frozenset(self._alphabet)
        self._network = Network(model)

    def read(self, image: Pixels, strips: Iterable[Strip]) -> list[Transcript]:
        return self._network.map(strips, lambda strip: _cut(image, strip), self._decode)

    def knows(self, text: str) -> bool:
        """Whether the text is mostly in characters that the model can write."""
        letters = [character for character in text if character.isalpha()]
        return 2 * sum(letter in self._known for letter in letters) >= len(letters)

    def _decode(self, chances: Floats) -> Transcript:
        best = chances.argmax(axis=1)
        starts = np.flatnonzero(np.diff(best, prepend=0))
        if not best.any():
            return Transcript("", 0.0)
        written = best[starts] > 0
        # A character that spans several frames is as sure as its best frame.
        sure = np.maximum.reduceat(chances[np.arange(len(best)), best], starts)[written]
        text = "".join(self._alphabet[index] for index in best[starts[written]])
        offsets = (starts[written] + 0.5) * _FRAME / _HEIGHT / SQUEEZE
        return Transcript(text, min(1.0, float(sure.mean())), tuple(offsets.tolist()))


def _cut(image: Pixels, strip: Strip) -> Pixels:
    """The strip, level and at the model's height, padded to one of a few widths."""
    size = max(1, round(strip.length)), max(1, round(strip.thickness))
    move = cv2.getRotationMatrix2D((strip.x, strip.y), strip.angle, 1)
    move[:, 2] += (size[0] - 1) / 2 - strip.x, (size[1] - 1) / 2 - strip.y
    level = cv2.warpAffine(
        image, move, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )
    width = min(_MAX_WIDTH, max(8, round(SQUEEZE * _HEIGHT * strip.length / strip.thickness)))
    method = cv2.INTER_AREA if strip.thickness > _HEIGHT else cv2.INTER_CUBIC
    step = 64 if width <= 1536 else 256
    line = np.full((_HEIGHT, step * math.ceil(width / step), 3), 127, np.uint8)
    line[:, :width] = cv2.resize(level, (width, _HEIGHT), interpolation=method)[..., ::-1]
    return line

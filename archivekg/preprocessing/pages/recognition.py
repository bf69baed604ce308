"""Reads single lines with PP-OCR's recogniser."""

import math
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import groupby, pairwise
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from archivekg.domain.errors import ModelUnavailable
from archivekg.domain.script import simplified
from archivekg.preprocessing.pages.geometry import Pixels, Strip
from archivekg.preprocessing.pages.runtime import Floats, Network, openvino, read_ocr_model

_HEIGHT = 48
# The model gives one guess for every so many pixels of width.
_FRAME = 8
# Characters after this one are as wide as they are high.
_WIDE = "\u2e7f"
# As logits: how far a space may score below the blank, and a traditional form below the simplified.
_SPACE_BIAS, _SCRIPT_BIAS = 2.0, 6.0
_MAX_WIDTH = 6400
_ALPHABET = ["framework", "character"]
# Lines are narrowed a little, which saves time and reads no worse.
_SQUEEZE = 0.9


class Transcript(NamedTuple):
    text: str
    confidence: float
    # How far along the strip each character stands, in thicknesses.
    offsets: tuple[float, ...] = ()
    # The same text, with the traditional form of each character that might as well be one.
    traditional: str = ""

    @property
    def evidence(self) -> float:
        """Roughly how many letters were surely read. Text on its head yields few."""
        return sum(map(str.isalnum, self.text)) * self.confidence**3

    def pieces(self, strip: Strip) -> Iterator[tuple[Strip, str]]:
        """The text parted at wide gaps, since the detector may bridge a narrow gutter."""
        marks = [(at, i) for i, at in enumerate(self.offsets) if self.text[i] != " "]
        steps = [after - before for (before, _), (after, _) in pairwise(marks)]
        pitch = float(np.median(steps)) if len(steps) > 3 else 0.8
        start, first = 0.0, 0
        for (before, last), (after, following) in pairwise(marks):
            pair = self.text[last] + self.text[following]
            if min(pair) > _WIDE:
                # Punctuation stands off centre, so it has more room on one side.
                widest, half = pitch * (1.55 if pair.isalpha() else 1.9), pitch / 2 + 0.15
            else:
                plain_space = following > last + 1 and max(pair) < _WIDE
                # A typewriter's ordinary space is two of its steps.
                widest, half = max(0.9 if plain_space else 1.4, 2.6 * min(pitch, 0.7)), 0.4
            if after - before > widest:
                yield strip.part(start, before + half), self.text[first : last + 1]
                start, first = after - half, following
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
        # Softmax over every frame and character is a tenth of the work, and few frames need it.
        last = model.get_results()[0].input_value(0).get_node()
        if last.get_type_name() == "Softmax":
            model = openvino.Model([last.input_value(0)], model.get_parameters())
        self._network = Network(model)

    def read(self, image: Pixels, strips: Iterable[Strip]) -> list[Transcript]:
        strips = list(strips)
        # Lines of one width follow one another, which saves OpenVINO planning for each afresh.
        ordered = sorted(strips, key=lambda strip: -strip.length / strip.thickness)
        texts = self._network.map(ordered, lambda strip: _cut(image, strip), self._decode)
        found = dict(zip(ordered, texts, strict=True))
        return [found[strip] for strip in strips]

    def knows(self, text: str) -> bool:
        """Whether the text is mostly in characters that the model can write."""
        letters = [character for character in text if character.isalpha()]
        return 2 * sum(letter in self._known for letter in letters) >= len(letters)

    def _decode(self, scores: Floats) -> Transcript:
        best = scores.argmax(axis=1)
        self._restore_spaces(best, scores)
        peaks = scores[np.arange(len(best)), best]
        # A character that spans several frames is as sure as its best frame.
        runs = groupby(range(len(best)), best.__getitem__)
        frames = np.array([max(run, key=peaks.__getitem__) for letter, run in runs if letter], int)
        if not len(frames):
            return Transcript("", 0.0)
        odds = scores[frames]
        odds -= odds.max(axis=1, keepdims=True)
        confidence = float(np.mean(1 / np.exp(odds, out=odds).sum(axis=1)))
        text = "".join(self._alphabet[letter] for letter in best[frames])
        offsets = (frames + 0.5) * _FRAME / _HEIGHT / _SQUEEZE
        traditional = "".join(self._traditional(best[frame], scores[frame]) for frame in frames)
        return Transcript(text, confidence, tuple(offsets.tolist()), traditional)

    def _traditional(self, letter: int, scores: Floats) -> str:
        written = self._alphabet[letter]
        forms = self._traditional_forms.get(written, []) if written > _WIDE else []
        likely = [form for form in forms if scores[form] > scores[letter] - _SCRIPT_BIAS]
        return self._alphabet[max(likely, key=scores.__getitem__, default=letter)]

    @cached_property
    def _traditional_forms(self) -> dict[str, list[int]]:
        forms: dict[str, list[int]] = {}
        for index, letter in enumerate(self._alphabet):
            # A form that Big5 has, such as 后, is traditional too and may be just what is printed.
            if (plain := simplified(letter)) != letter and not plain.encode("big5", "ignore"):
                forms.setdefault(plain, []).append(index)
        return forms

    def _restore_spaces(self, best: NDArray[np.intp], scores: Floats) -> None:
        """In tight Latin print the model often rates a space just below no character at all."""
        doubt = scores[:, 0] - scores[:, -1]
        for before, after in pairwise(np.flatnonzero(best).tolist()):
            pair = self._alphabet[best[before]] + self._alphabet[best[after]]
            if after > before + 1 and pair.isascii() and pair.isalpha():
                frame = before + 1 + doubt[before + 1 : after].argmin()
                if doubt[frame] < _SPACE_BIAS:
                    best[frame] = len(self._alphabet) - 1


def _cut(image: Pixels, strip: Strip) -> Pixels:
    """The strip, level and at the model's height, padded to one of a few widths."""
    width = min(_MAX_WIDTH, max(8, round(_SQUEEZE * _HEIGHT * strip.length / strip.thickness)))
    # Small type is resampled just once, which keeps it sharp. Large type is averaged down.
    times = math.ceil(strip.thickness / (1.5 * _HEIGHT))
    size = np.array([width, _HEIGHT]) * times
    cos, sin = math.cos(math.radians(strip.angle)), math.sin(math.radians(strip.angle))
    axes = np.array([[cos, -sin], [sin, cos]]) * (strip.length, strip.thickness) / size
    # OpenCV cannot warp from an image as long as a scroll.
    left, top, right, bottom = (max(0, round(side)) for side in strip.box)
    left, top = max(0, left - 2), max(0, top - 2)
    origin = np.array([strip.x - left, strip.y - top]) - 0.5 - axes @ ((size - 1) / 2)
    level = cv2.warpAffine(
        image[top : bottom + 2, left : right + 2],
        np.column_stack([axes, origin]),
        size.tolist(),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    step = 32 if width <= 384 else 64 if width <= 1536 else 256
    line = np.full((_HEIGHT, step * math.ceil(width / step), 3), 127, np.uint8)
    line[:, :width] = cv2.resize(level, (width, _HEIGHT), interpolation=cv2.INTER_AREA)[..., ::-1]
    return line

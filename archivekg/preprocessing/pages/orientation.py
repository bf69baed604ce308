"""Which way up a page is, judged from a few of its lines."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from statistics import fmean

from archivekg.domain.script import HAN, simplified
from archivekg.models.words import Crf
from archivekg.preprocessing.pages.geometry import Pixels, Strip
from archivekg.preprocessing.pages.recognition import Recogniser, Transcript

_SAMPLES = 3
# In thicknesses.
_SAMPLE_LENGTH = 6
_GLYPHS = 8
_SURE = 0.95


@dataclass(frozen=True, slots=True)
class Orientation:
    # Quarter turns anticlockwise that stand the characters upright.
    turns: int = 0
    # Once upright, lines run down the page and follow one another leftwards.
    vertical: bool = False


def find_orientation(image: Pixels, strips: Sequence[Strip], recogniser: Recogniser) -> Orientation:
    long = [strip for strip in strips if strip.elongated]
    if not long:
        return Orientation()
    tall = 2 * sum(strip.length for strip in long if strip.tall) > sum(s.length for s in long)
    long = sorted((s for s in long if s.tall == tall), key=lambda s: -s.length / s.thickness)
    # Spread over the longer lines, which read best, so that one stamp or rule cannot decide.
    samples = [
        replace(strip, length=min(strip.length, _SAMPLE_LENGTH * strip.thickness))
        for strip in long[:: max(1, len(long) // (2 * _SAMPLES))][:_SAMPLES]
    ]
    turns = int(tall)
    texts = recogniser.read(image, samples)
    if fmean(text.confidence for text in texts) < _SURE or _evidence(texts) < 4 * len(texts):
        flipped = [sample.reversed() for sample in samples]
        other = recogniser.read(image, flipped)
        if _evidence(other) > 1.2 * _evidence(texts) + 1:
            turns, samples, texts = turns + 2, flipped, other
    if _glyphs_lie_across(image, samples, texts, recogniser):
        return Orientation((turns - 1) % 4, vertical=True)
    return Orientation(turns)


def _evidence(texts: Sequence[Transcript]) -> float:
    return sum(text.evidence for text in texts)


def _glyphs_lie_across(
    image: Pixels, samples: Sequence[Strip], texts: Sequence[Transcript], recogniser: Recogniser
) -> bool:
    """Tells vertical Chinese from a horizontal page on its side.

    The model reads both lines alike. But only in vertical text does a character, cut out and
    turned a quarter back, still read as itself.
    """
    glyphs = [
        (character, sample.part(offset - 0.5, offset + 0.5))
        for sample, text in zip(samples, texts, strict=True)
        for character, offset in list(zip(text.text, text.offsets, strict=True))[1:-1]
        if HAN.match(character)
    ]
    glyphs = glyphs[:: max(1, len(glyphs) // _GLYPHS)][:_GLYPHS]
    again = recogniser.read(image, (replace(s, angle=s.angle - 90) for _, s in glyphs))
    same = sum(glyph[0] in text.text for glyph, text in zip(glyphs, again, strict=True))
    return same > len(glyphs) / 3


def headings_run_leftwards(headings: Sequence[str]) -> bool:
    """Over vertical text, older print sets level lines right to left and newer print does not.

    The model reads left to right regardless, so the direction is the one that spells more words.
    """
    text = simplified(" ".join(headings))
    return _word_count(text[::-1]) > _word_count(text)


def _word_count(text: str) -> int:
    spans = (text[end - size : end] for size in (2, 3, 4) for end in range(size, len(text) + 1))
    return sum(span in _lexicon() for span in spans)


@cache
def _lexicon() -> set[str]:
    return Crf().lexicon

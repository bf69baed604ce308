"""Decides whether a PDF page's text layer says what the page shows."""

import re
from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from archivekg.domain.script import fold
from archivekg.preprocessing.engines import Engines
from archivekg.preprocessing.pages.lines import Inscription
from archivekg.preprocessing.pages.pdf_page import Page

# Control codes, private-use codes other than Symbol's bullets, and the mark of an unnamed glyph.
_UNNAMED = re.compile(r"[\x00-\x1f\x7f-\x9f\ue000-\uefff\uf100-\uf8ff\ufffd]|\(cid:\d+\)")
_SAMPLES = 3
_SAME = 0.85
# Of a sample: its length in type sizes, and the height of its type in pixels.
_LENGTH = 12
_HEIGHT = 32


def trusted_lines(lines: Sequence[Inscription], page: Page, engines: Engines) -> list[Inscription]:
    """The lines that can be believed.

    A wrong font table or an earlier OCR leaves ordinary letters that are not the page's, so a few
    lines are also read from the pixels and compared.
    """
    named = [line for line in lines if 5 * len(_UNNAMED.findall(line.text)) < len(line.text)]
    longest = sorted(named, key=lambda line: -len(line.text))[: max(_SAMPLES, len(named) // 2)]
    votes = 0
    for line in longest[:: max(1, len(longest) // _SAMPLES)][:_SAMPLES]:
        votes += _vote(line, page, engines)
        if abs(votes) > _SAMPLES / 2:
            break
    return named if votes >= 0 else []


def _vote(line: Inscription, page: Page, engines: Engines) -> int:
    """1 if the line's start matches the page, -1 if it does not, and 0 if OCR cannot tell."""
    # PDFium has only Latin fonts of its own, and may draw nothing for other text.
    if any(letter > "\u024f" for letter in _letters(line.text)) and page.borrows_fonts:
        return 0
    size = line.strip.thickness
    start = replace(
        line.strip.part(0, min(line.strip.length / size, _LENGTH)), thickness=1.4 * size
    )
    left, top, _, _ = start.box
    scale = _HEIGHT / size
    image = page.render(start.box, scale)
    if int(image.max()) - int(image.min()) < 16:
        return -1
    seen = engines.ocr.recogniser.read(image, [start.moved(scale, -left * scale, -top * scale)])[0]
    shown, written = _letters(seen.text), _letters(line.text)
    if seen.confidence < 0.9 or len(shown) < 4 or not engines.ocr.recogniser.knows(line.text):
        return 0
    return 1 if SequenceMatcher(None, shown, written[: len(shown)]).ratio() > _SAME else -1


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, fold(text)))

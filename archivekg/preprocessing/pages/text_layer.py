"""Gathers the characters of a PDF page's text layer into lines."""

import ctypes
import math
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass

import pypdfium2 as pdfium
from pypdfium2 import raw

from archivekg.domain.places import union
from archivekg.domain.records import Box
from archivekg.domain.script import HAN
from archivekg.preprocessing.pages.geometry import Strip, intersection
from archivekg.preprocessing.pages.lines import Inscription
from archivekg.preprocessing.pages.pdf_page import Page

# What PDFium puts for a hyphen at the end of a line.
_HYPHENS = {0x02, 0xFFFE}


@dataclass(slots=True)
class _Glyph:
    text: str
    box: Box
    # The direction of its baseline, in degrees clockwise, and the height of its type.
    angle: float
    size: float
    spaced: bool

    def step_to(self, other: "_Glyph") -> tuple[float, float]:
        """From centre to centre: along the baseline, and down from it."""
        x = (other.box[0] + other.box[2] - self.box[0] - self.box[2]) / 2
        y = (other.box[1] + other.box[3] - self.box[1] - self.box[3]) / 2
        cos, sin = math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))
        return x * cos + y * sin, y * cos - x * sin


def text_lines(page: Page) -> list[Inscription]:
    """Lines, or pieces of them. A character that the font does not name becomes U+FFFD."""
    lines = []
    run: list[_Glyph] = []
    vertical = False
    for glyph in _glyphs(page):
        if run:
            last = run[-1]
            along, down = last.step_to(glyph)
            size = max(last.size, glyph.size)
            beside = abs(down) < 0.5 * size and abs(along) < 1.6 * size and not vertical
            beneath = abs(along) < 0.4 * size and 0.5 * size < down < 1.4 * size
            if len(run) == 1 and beneath and HAN.search(last.text + glyph.text):
                vertical = True
            if not (beneath if vertical else beside and abs(glyph.angle - last.angle) < 10):
                lines.append(_line(run, vertical, page))
                run, vertical = [], False
        run.append(glyph)
    if run:
        lines.append(_line(run, vertical, page))
    return lines


def _glyphs(page: Page) -> Iterator[_Glyph]:
    rectangle, matrix = raw.FS_RECTF(), raw.FS_MATRIX()
    a, b, c, d, e, f = page.to_display.get()
    spaced = False
    layer: pdfium.PdfTextPage
    with closing(page.pdf.get_textpage()) as layer:
        handle = layer.raw
        for index in range(layer.count_chars()):
            code = raw.FPDFText_GetUnicode(handle, index)
            text = "-" if code in _HYPHENS else chr(min(code, 0x10FFFF))
            if text.isspace():
                # PDFium guesses line breaks between vertical characters too, so place decides.
                spaced = spaced or text not in "\r\n"
                continue
            # An unnamed character is given its code in the font, which in ASCII is often right.
            if code > 0x7E and raw.FPDFText_HasUnicodeMapError(handle, index) == 1:
                text = "\ufffd"
            raw.FPDFText_GetLooseCharBox(handle, index, ctypes.byref(rectangle))
            raw.FPDFText_GetMatrix(handle, index, ctypes.byref(matrix))
            x0, y0, x1, y1 = rectangle.left, rectangle.top, rectangle.right, rectangle.bottom
            left, right = sorted((a * x0 + c * y0 + e, a * x1 + c * y1 + e))
            top, bottom = sorted((b * x0 + d * y0 + f, b * x1 + d * y1 + f))
            if not (right >= 0 and bottom >= 0 and left <= page.width and top <= page.height):
                continue
            size = raw.FPDFText_GetFontSize(handle, index) * math.hypot(matrix.c, matrix.d)
            # Bitmap fonts state sizes that have nothing to do with their glyphs.
            if not size / 8 < (extent := max(right - left, bottom - top)) < 4 * size:
                size = 1.3 * extent
            angle = (page.rotation - math.degrees(math.atan2(matrix.b, matrix.a)) + 45) % 360 - 45
            if size > 0:
                yield _Glyph(text, (left, top, right, bottom), angle, size, spaced)
            spaced = False


def _line(run: list[_Glyph], vertical: bool, page: Page) -> Inscription:
    text = "".join(" " * glyph.spaced + glyph.text for glyph in run).strip()
    # Characters past U+FFFF arrive in two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    box = left, top, right, bottom = union(glyph.box for glyph in run)
    typical = sorted(run, key=lambda glyph: glyph.size)[len(run) // 2]
    angle = typical.angle + 90 * vertical
    cos, sin = abs(math.cos(math.radians(angle))), abs(math.sin(math.radians(angle)))
    length = (right - left) * cos + (bottom - top) * sin
    strip = Strip((left + right) / 2, (top + bottom) / 2, length, typical.size, angle)
    return Inscription(text, intersection(box, page.box), strip, "text")

"""Looks at the parts of a PDF page that its text layer cannot tell."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from archivekg.domain.places import union
from archivekg.domain.records import Box, Face, Place
from archivekg.preprocessing.engines import Engines
from archivekg.preprocessing.pages.geometry import Pixels, area, moved, rounded
from archivekg.preprocessing.pages.lines import Inscription
from archivekg.preprocessing.pages.pdf_page import Page

MAX_RENDERED_PIXELS = 100_000_000
# Pixels to a point: 200 dpi for drawn type, and no more than 600 dpi for pictures.
_TYPE_SCALE = 200 / 72
_MOST_SCALE = 600 / 72
# In square points. Less than this is a bullet or an icon.
_LEAST_PICTURE = 1500
# In pixels. A page-filling picture with fewer is a background, not a scan.
_LEAST_SCAN = 500_000


class View:
    """A region of a page, rendered when it is first needed."""

    def __init__(self, page: Page, box: Box, scale: float) -> None:
        self._page = page
        self._box = box
        self.scale = min(scale, math.sqrt(MAX_RENDERED_PIXELS / area(box)))
        self.reduced = self.scale < scale / 2
        self.fills_page = area(box) > 0.9 * area(page.box) and area(box) * scale**2 > _LEAST_SCAN

    @cached_property
    def _image(self) -> Pixels:
        return self._page.render(self._box, self.scale)

    def lines(self, known: Sequence[Inscription], engines: Engines) -> list[Inscription]:
        """The lines shown here that are not among those known."""
        left, top, _, _ = moved(self._box, self.scale)
        # A slanting watermark's box would hide the whole page.
        level = [line for line in known if abs((line.strip.angle + 45) % 90 - 45) < 5]
        boxes = [moved(line.box, self.scale, -left, -top) for line in level]
        back = 1 / self.scale, *self._box[:2]
        return [
            replace(line, box=moved(line.box, *back), strip=line.strip.moved(*back))
            for line in engines.ocr.page_lines(self._image, boxes)
        ]

    def faces(self, number: int, engines: Engines) -> list[Face]:
        back = 1 / self.scale, *self._box[:2]
        return [
            replace(face, place=Place(number, rounded(moved(face.place.box, *back))))
            for face in engines.faces.find(self._image)
            if face.place.box
        ]


def picture_view(page: Page) -> View | None:
    """The page's pictures together, at their own resolution, since a scan may be in strips."""
    pictures = page.pictures()
    if sum(area(picture.box) for picture in pictures) < _LEAST_PICTURE:
        return None
    # Compressed scans lay a sharp mask over a coarse background.
    largest = max(area(picture.box) for picture in pictures)
    scale = max(picture.scale for picture in pictures if area(picture.box) > largest / 20)
    return View(page, union(picture.box for picture in pictures), min(scale, _MOST_SCALE))


def whole_view(page: Page, pictures: View | None) -> View:
    """The whole page, finely enough for both its type and its pictures."""
    if pictures and pictures.fills_page:
        return pictures
    return View(page, page.box, max(_TYPE_SCALE, pictures.scale if pictures else 0))

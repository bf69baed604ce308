"""One PDF page as displayed: its coordinates, its pictures and its pixels."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pypdfium2 as pdfium
from pypdfium2 import raw

from archivekg.domain.records import Box
from archivekg.preprocessing.pages.decoding import check_size
from archivekg.preprocessing.pages.geometry import Pixels, area, intersection


@dataclass(frozen=True, slots=True)
class Picture:
    box: Box
    # Its own pixels to a point.
    scale: float


class Page:
    """Boxes are in points from the top left, after the page's crop and rotation."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self.pdf = page
        self.width, self.height = page.get_size()
        self.box: Box = (0, 0, self.width, self.height)
        self.rotation: int = page.get_rotation()
        left, bottom, right, top = page.get_bbox()
        self.to_display = {
            0: pdfium.PdfMatrix(1, 0, 0, -1, -left, top),
            90: pdfium.PdfMatrix(0, 1, 1, 0, -bottom, -left),
            180: pdfium.PdfMatrix(-1, 0, 0, 1, right, -bottom),
            270: pdfium.PdfMatrix(0, -1, -1, 0, top, right),
        }[self.rotation]

    def pictures(self) -> list[Picture]:
        """Raises UnreadableFile for one that is too large to decode."""
        found = []
        for image in self.pdf.get_objects([raw.FPDF_PAGEOBJ_IMAGE]):
            width, height = image.get_px_size()
            check_size(width, height)
            matrix, part = image.get_matrix(), image
            while (part := part.container) is not None:
                matrix = matrix.multiply(part.get_matrix())
            whole = matrix.multiply(self.to_display).on_rect(0, 0, 1, 1)
            if area(shown := intersection(whole, self.box)):
                found.append(Picture(shown, math.sqrt(width * height / area(whole))))
        return found

    def drawing_count(self) -> int:
        return sum(1 for _ in self.pdf.get_objects([raw.FPDF_PAGEOBJ_PATH]))

    @cached_property
    def borrows_fonts(self) -> bool:
        """Whether any visible text is in a font that the file leaves this machine to supply."""
        return any(
            not raw.FPDFFont_GetIsEmbedded(raw.FPDFTextObj_GetFont(text))
            and raw.FPDFTextObj_GetTextRenderMode(text) != raw.FPDF_TEXTRENDERMODE_INVISIBLE
            for text in self.pdf.get_objects([raw.FPDF_PAGEOBJ_TEXT])
        )

    def render(self, box: Box, scale: float) -> Pixels:
        left, top, right, bottom = box
        width, height = (max(1, round(side * scale)) for side in (right - left, bottom - top))
        bitmap = pdfium.PdfBitmap.new_native(width, height, raw.FPDFBitmap_BGR, rev_byteorder=True)
        bitmap.fill_rect((255, 255, 255, 255), 0, 0, width, height)
        # Rounding keeps a scan on its own pixels. The library's own call rounds up, and blurs it.
        place = (round(side * scale) for side in (-left, -top, self.width, self.height))
        flags = raw.FPDF_ANNOT | raw.FPDF_REVERSE_BYTE_ORDER
        raw.FPDF_RenderPageBitmap(bitmap, self.pdf, *place, 0, flags)
        return np.asarray(bitmap.to_numpy(), np.uint8)

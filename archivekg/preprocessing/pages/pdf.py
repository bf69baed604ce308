"""Reads a PDF page by page: its own text where that is true, and OCR for the rest."""

from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

import pypdfium2 as pdfium
from pypdfium2 import raw

from archivekg.domain.dates import parse_date
from archivekg.domain.errors import UnreadableFile
from archivekg.domain.records import Face, PageSize, Reading
from archivekg.preprocessing.engines import Engines
from archivekg.preprocessing.pages.layer_check import trusted_lines
from archivekg.preprocessing.pages.layout import arrange
from archivekg.preprocessing.pages.lines import Inscription
from archivekg.preprocessing.pages.pdf_page import Page
from archivekg.preprocessing.pages.pdf_view import picture_view, whole_view
from archivekg.preprocessing.pages.text_layer import text_lines

# A page with drawings and less text than this may have had its letters turned into outlines.
_SCANT_TEXT = 200
_MANY_DRAWINGS = 500
# A few characters without a name are bullets or ornaments, not lost text.
_STRAY_SYMBOLS = 10


def read_pdf(path: Path, engines: Engines) -> Reading:
    reading = Reading("document")
    with closing(_open(path)) as document:
        _describe(document, reading)
        _each_page(document, partial(_read_page, reading, engines), reading.problems)
    if not reading.pages:
        raise UnreadableFile("the PDF is damaged: none of its pages can be read")
    return reading


def pdf_faces(path: Path, engines: Engines) -> list[Face]:
    faces: list[Face] = []

    def find_faces(page: Page, number: int) -> None:
        if view := picture_view(page):
            faces.extend(view.faces(number, engines))

    with closing(_open(path)) as document:
        _each_page(document, find_faces, [])
    return faces


def _read_page(reading: Reading, engines: Engines, page: Page, number: int) -> None:
    reading.pages.append(PageSize(number, page.width, page.height))
    written = text_lines(page)
    try:
        pictures = picture_view(page)
    except UnreadableFile as error:
        # Rendering any part of the page would decode the picture.
        reading.problems.append(f"page {number}: {error}")
        reading.segments += arrange(written, number)
        return
    lines = trusted_lines(written, page, engines)
    view = pictures
    if _may_be_drawn(page, written, lines):
        view = whole_view(page, pictures)
    if view:
        lines += view.lines(lines, engines)
        if view.reduced:
            reading.problems.append(f"page {number}: too large; small print may be lost")
    reading.segments += arrange(lines, number)
    if pictures:
        reading.faces += pictures.faces(number, engines)


def _may_be_drawn(page: Page, written: list[Inscription], trusted: list[Inscription]) -> bool:
    """Whether the page may show letters that are neither in a picture nor in a true text layer."""
    letters, kept = (sum(len(line.text) for line in lines) for lines in (written, trusted))
    if letters - kept > min(_STRAY_SYMBOLS, kept):
        return True
    return page.drawing_count() > (0 if kept < _SCANT_TEXT else _MANY_DRAWINGS)


def _open(path: Path) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(path)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise UnreadableFile(
                "the PDF is encrypted; save a copy without its password"
            ) from error
        raise UnreadableFile("the PDF is damaged or has no pages") from error


def _each_page(
    document: pdfium.PdfDocument, visit: Callable[[Page, int], None], problems: list[str]
) -> None:
    for index in range(len(document)):
        try:
            # Flattening makes filled-in fields and typed comments part of the page's own text.
            with closing(document[index]) as page:
                if raw.FPDFPage_GetAnnotCount(page):
                    raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
            with closing(document[index]) as page:
                visit(Page(page), index + 1)
        except pdfium.PdfiumError:
            problems.append(f"page {index + 1}: damaged")
        except UnreadableFile as error:
            problems.append(f"page {index + 1}: {error}")


def _describe(document: pdfium.PdfDocument, reading: Reading) -> None:
    def field(name: str) -> str:
        return str(document.get_metadata_value(name)).strip("\0 \t\r\n")

    reading.title = field("Title") or None
    reading.source = field("Author") or None
    reading.date = parse_date(field("CreationDate"))

"""DjVu: a page's hidden text where it has any, and its scan."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import djvu_rs

from archivekg.domain.errors import UnreadableFile
from archivekg.domain.records import PageSize, Place
from archivekg.preprocessing.documents.content import Document, Picture
from archivekg.preprocessing.documents.failures import parsing
from archivekg.preprocessing.documents.wrapping import continuations

if TYPE_CHECKING:
    from archivekg.preprocessing.documents.content import Image

# A broadsheet at 400 dpi. Larger pages are rendered at this size.
_MOST_PIXELS = 100_000_000


def read_djvu(data: bytes) -> Document:
    book, document = djvu_rs.Document.from_bytes(data), Document()
    if metadata := book.metadata():
        document.describe(metadata["title"], metadata["author"], metadata["year"])
    for number in range(1, book.page_count() + 1):
        try:
            with parsing("page"):
                _add_page(document, number, book.page(number - 1))
        except UnreadableFile as error:
            document.reading.problems.append(f"page {number}: {error}")
    return document


def _add_page(document: Document, number: int, page: djvu_rs.Page) -> None:
    document.reading.pages.append(PageSize(number, page.width, page.height))
    layer = page.text_layer()
    lines = list(_lines(layer["zones"])) if layer else []
    texts = [" ".join(line["text"].split()) for line in lines]
    for line, text, continues in zip(lines, texts, continuations(texts), strict=True):
        x, y = line["rect"]["x"], line["rect"]["y"]
        box = (x, y, x + line["rect"]["width"], y + line["rect"]["height"])
        document.add(text, Place(number, box), continues)
    position = len(document.reading.segments)
    scan = Picture(number, position, partial(_render, page), partial(_scale, page), any(texts))
    document.pictures.append(scan)


def _lines(zones: list["djvu_rs.TextZone"]) -> Iterator["djvu_rs.TextZone"]:
    for zone in zones:
        if zone["kind"] == "Line" or not zone["children"]:
            yield zone
        else:
            yield from _lines(zone["children"])


def _render(page: djvu_rs.Page) -> list["Image"]:
    shrink = min(1, (_MOST_PIXELS / (page.width * page.height)) ** 0.5)
    with parsing("page"):
        return [page.render(dpi=page.dpi * shrink).to_numpy()[..., :3].copy()]


def _scale(page: djvu_rs.Page, x: float, y: float) -> tuple[float, float]:
    return x * page.width, y * page.height

"""Reads an image file: its text, its faces and what its EXIF tags say."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from PIL import Image
from PIL.ExifTags import Base as Tag

from archivekg.domain.dates import parse_date
from archivekg.domain.errors import UnreadableFile
from archivekg.domain.records import Face, PageSize, Reading
from archivekg.preprocessing.engines import Engines
from archivekg.preprocessing.pages.decoding import decode_pages, open_image, read_exif
from archivekg.preprocessing.pages.geometry import Pixels


def read_image(path: Path, engines: Engines) -> Reading:
    reading = Reading("image")
    with open_image(path) as image:
        _describe(image, reading)
        for number, page in _readable_pages(image, reading.problems):
            reading.pages.append(PageSize(number, page.shape[1], page.shape[0]))
            reading.segments += engines.ocr.read_page(page, number)
            reading.faces += _faces(page, number, engines)
    return reading


def image_faces(path: Path, engines: Engines) -> list[Face]:
    with open_image(path) as image:
        pages = _readable_pages(image, [])
        return [face for number, page in pages for face in _faces(page, number, engines)]


def open_pages(source: Path | BinaryIO) -> Iterator[Pixels]:
    """Each page as displayed. A page that cannot be decoded raises UnreadableFile."""
    with open_image(source) as image:
        for page in decode_pages(image):
            if isinstance(page, UnreadableFile):
                raise page
            yield page


def _readable_pages(image: Image.Image, problems: list[str]) -> Iterator[tuple[int, Pixels]]:
    """Numbered pages. A damaged one becomes a problem, unless there is no other."""
    errors, number = [], 0
    for number, page in enumerate(decode_pages(image), 1):
        if isinstance(page, UnreadableFile):
            errors.append(page)
            problems.append(f"page {number}: {page}")
        else:
            yield number, page
    if errors and len(errors) == number:
        raise errors[0]


def _faces(page: Pixels, number: int, engines: Engines) -> list[Face]:
    return [replace(f, place=replace(f.place, page=number)) for f in engines.faces.find(page)]


def _describe(image: Image.Image, reading: Reading) -> None:
    exif = read_exif(image)
    # EXIF's other dates tell when the file was scanned or changed.
    if taken := _text(exif.get(Tag.DateTimeOriginal)):
        reading.date = parse_date(taken)
    make, model = _text(exif.get(Tag.Make)), _text(exif.get(Tag.Model))
    camera = model if model.lower().startswith(make.lower()[:4]) else f"{make} {model}".strip()
    reading.source = _text(exif.get(Tag.Artist)) or camera or None


def _text(value: object) -> str:
    if not isinstance(value, str):
        return ""
    # Pillow reads tags as Latin-1. Most writers use UTF-8.
    with suppress(UnicodeError):
        value = value.encode("latin-1").decode()
    return value.strip("\0 ")

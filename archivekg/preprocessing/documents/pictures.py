"""Reads the scans and photos inside a document."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from archivekg.domain.errors import UnreadableFile
from archivekg.domain.records import Face, Place, Reading, Segment
from archivekg.preprocessing.documents.content import Document, Picture, bounds
from archivekg.preprocessing.engines import Engines

if TYPE_CHECKING:
    from archivekg.preprocessing.documents.content import Image

# Icons, bullets and rules are smaller. A strip with one line of text, or a passport photo, is not.
_LEAST_SIDE = 32
_LEAST_PIXELS = 20_000


def read_pictures(document: Document, engines: Engines) -> Reading:
    """The document's reading, with each picture's text standing where the picture does."""
    reading, taken = document.reading, 0
    segments: list[Segment] = []
    for picture, image in _images(document):
        segments += reading.segments[taken : picture.position]
        taken = max(taken, picture.position)
        if not picture.transcribed:
            segments += [
                replace(line, place=_on_page(line.place, picture, image))
                for line in engines.ocr.read_page(image, picture.page)
            ]
        reading.faces += _faces(picture, image, engines)
    reading.segments = segments + reading.segments[taken:]
    return reading


def picture_faces(document: Document, engines: Engines) -> list[Face]:
    return [
        face for picture, image in _images(document) for face in _faces(picture, image, engines)
    ]


def _images(document: Document) -> Iterator[tuple[Picture, "Image"]]:
    for picture in document.pictures:
        try:
            for image in picture.open():
                height, width = image.shape[:2]
                if min(height, width) >= _LEAST_SIDE and height * width >= _LEAST_PIXELS:
                    yield picture, image
        except UnreadableFile as error:
            document.reading.problems.append(f"a picture on page {picture.page}: {error}")


def _faces(picture: Picture, image: "Image", engines: Engines) -> list[Face]:
    faces = engines.faces.find(image)
    return [replace(face, place=_on_page(face.place, picture, image)) for face in faces]


def _on_page(place: Place, picture: Picture, image: "Image") -> Place:
    if picture.placement is None or place.box is None:
        return Place(page=picture.page)
    height, width = image.shape[:2]
    left, top, right, bottom = place.box
    corners = (
        picture.placement(x / width, y / height) for x in (left, right) for y in (top, bottom)
    )
    return Place(page=picture.page, box=bounds(corners))

"""Reads any one file, by handing it to the reader for its format.

Readers are imported when they are needed, so that a text file loads neither OCR nor Whisper.
"""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from archivekg.domain.errors import UnreadableFile
from archivekg.domain.records import Face, Reading
from archivekg.preprocessing.documents.pictures import picture_faces, read_pictures
from archivekg.preprocessing.documents.reader import read_document
from archivekg.preprocessing.engines import Engines
from archivekg.preprocessing.formats import Family, identify


class _MediaReader(NamedTuple):
    read: Callable[[Path, Engines], Reading]
    faces: Callable[[Path, Engines], list[Face]]


def read_file(path: Path, name: str, engines: Engines) -> Reading:
    """A file's text, faces and metadata. `name` is the user's name for the file at `path`.

    Raises UnreadableFile, naming the cause, if none of it can be read.
    """
    found = identify(path, name)
    if media := _media_reader(found.family):
        return media.read(path, engines)
    reading = read_pictures(read_document(path, found), engines)
    if not reading.segments and not reading.faces:
        if reading.problems:
            raise UnreadableFile("; ".join(reading.problems[:3]))
        reading.notes.append("no text")
    return reading


def find_faces(path: Path, name: str, engines: Engines) -> list[Face]:
    """The faces that `read_file` would find, without the cost of OCR or speech recognition."""
    found = identify(path, name)
    if media := _media_reader(found.family):
        return media.faces(path, engines)
    return picture_faces(read_document(path, found), engines)


def _media_reader(family: Family) -> _MediaReader | None:
    if family == "image":
        from archivekg.preprocessing.pages.images import image_faces, read_image

        return _MediaReader(read_image, image_faces)
    if family == "pdf":
        from archivekg.preprocessing.pages.pdf import pdf_faces, read_pdf

        return _MediaReader(read_pdf, pdf_faces)
    if family == "recording":
        from archivekg.preprocessing.video.reader import read_recording, recording_faces

        return _MediaReader(read_recording, recording_faces)
    return None

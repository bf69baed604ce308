"""What xberg leaves unread in the compound files of Office 97-2003 and WPS."""

import re
from collections.abc import Iterator

import olefile

from archivekg.preprocessing.documents.content import Document
from archivekg.preprocessing.documents.decoding import decode_name

# An OfficeArt picture record (JPEG, PNG or TIFF): its length, checksums, and the file's start.
_PICTURE = re.compile(
    rb"[\x1d\x1e\x29\x2a]\xf0(.{4})(?:.{17}|.{33})(?=\xff\xd8\xff|\x89PNG|II\*\0|MM\0\*)", re.DOTALL
)
_PICTURE_STREAMS = ("Data", "WordDocument", "Pictures")
_CODE_PAGES = {
    936: "gb18030",
    1200: "utf-16-le",
    10000: "mac-roman",
    10008: "gb18030",
    20127: "ascii",
    20936: "gb18030",
    28591: "latin-1",
    54936: "gb18030",
    65001: "utf-8",
}


def decode_code_page(data: bytes, code_page: int | None) -> str:
    """Text in a Windows code page, which files often fail to give."""
    number = (code_page or 0) & 0xFFFF
    try:
        return data.decode(_CODE_PAGES.get(number, f"cp{number}"), errors="replace").strip("\0")
    except LookupError:
        return decode_name(data).strip("\0")


def add_properties(document: Document, file: olefile.OleFileIO) -> None:
    """The creation date, and the title and author in their own code page."""
    properties = file.get_metadata()
    title, author = (
        decode_code_page(value, properties.codepage) if isinstance(value, bytes) else value
        for value in (properties.title, properties.author)
    )
    created = properties.create_time
    document.describe(title, author, created.isoformat() if created else None)


def pictures(file: olefile.OleFileIO) -> Iterator[bytes]:
    """The pictures of a document or presentation."""
    for name in filter(file.exists, _PICTURE_STREAMS):
        stream = file.openstream(name).read()
        for record in _PICTURE.finditer(stream):
            yield stream[record.end() : record.end(1) + int.from_bytes(record[1], "little")]

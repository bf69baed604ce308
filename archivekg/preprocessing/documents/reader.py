"""Hands a document to the parser for its format."""

from email.message import Message
from pathlib import Path

from archivekg.domain.errors import UnreadableFile
from archivekg.preprocessing.documents.content import Document
from archivekg.preprocessing.documents.decoding import decode
from archivekg.preprocessing.documents.failures import parsing
from archivekg.preprocessing.documents.limits import MAX_DOCUMENT_BYTES, MAX_TEXT_BYTES, check_size
from archivekg.preprocessing.documents.mail import parse_mail, read_mail
from archivekg.preprocessing.documents.markup import read_html, read_markdown
from archivekg.preprocessing.documents.ofd import read_ofd
from archivekg.preprocessing.documents.outlook import as_internet_mail
from archivekg.preprocessing.documents.plain import read_json, read_text
from archivekg.preprocessing.documents.subtitles import read_subtitles
from archivekg.preprocessing.documents.tables import read_table
from archivekg.preprocessing.documents.xmltext import read_xml
from archivekg.preprocessing.formats import Format

_TEXT_READERS = {
    "html": read_html,
    "xml": read_xml,
    "json": read_json,
    "markdown": read_markdown,
    "text": read_text,
}


def read_document(path: Path, found: Format) -> Document:
    with parsing("document"):
        match found.family:
            case "zip" | "mbox":
                raise UnreadableFile("the file only holds other files, and has to be unpacked")
            case "mail" | "outlook":
                return read_mail(open_mail(path, found))
            case "office":
                from archivekg.preprocessing.documents.office import read_office

                return read_office(_load(path, MAX_DOCUMENT_BYTES), found.detail)
            case "djvu":
                from archivekg.preprocessing.documents.djvu import read_djvu

                return read_djvu(_load(path, MAX_DOCUMENT_BYTES))
            case "ofd":
                return read_ofd(_load(path, MAX_DOCUMENT_BYTES))
        text = decode(_load(path, MAX_TEXT_BYTES))
        if found.family == "table":
            return read_table(text, found.detail)
        if found.family == "subtitles":
            return read_subtitles(text, found.detail)
        return _TEXT_READERS[found.family](text)


def open_mail(path: Path, found: Format) -> Message:
    data = _load(path, MAX_DOCUMENT_BYTES)
    return parse_mail(as_internet_mail(data) if found.family == "outlook" else data)


def _load(path: Path, limit: int) -> bytes:
    check_size(path.stat().st_size, limit)
    return path.read_bytes()

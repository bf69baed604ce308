"""Plain text, and JSON as far as it holds text."""

import json
import re
from collections.abc import Iterator
from typing import Any

from archivekg.domain.errors import UnreadableFile
from archivekg.domain.records import Place
from archivekg.preprocessing.documents.content import Document
from archivekg.preprocessing.documents.wrapping import add_lines, continuations

_NOT_SPACE = re.compile(r"\S")


def read_text(text: str) -> Document:
    """A form feed starts a new page."""
    pages = enumerate(text.split("\f"), 1)
    lines = [
        (line, place)
        for number, page in pages
        for place in [Place(page=number)]
        for line in page.splitlines()
    ]
    document = Document()
    joined = continuations([line for line, _ in lines])
    for (line, place), continues in zip(lines, joined, strict=True):
        # Rules of dashes and stars hold no text.
        if line.strip(" \t-=_*~"):
            document.add(line, place, continues)
    return document


def read_json(text: str) -> Document:
    """A CORD-19 paper, or else the values of any JSON or JSON Lines file."""
    document = Document()
    try:
        for value in _values(text):
            if isinstance(value, dict) and isinstance(value.get("body_text"), list):
                _add_paper(document, value)
            else:
                _add_strings(document, value)
    except json.JSONDecodeError as error:
        raise UnreadableFile(
            f"the JSON is damaged at line {error.lineno}, column {error.colno}: {error.msg}"
        ) from error
    return document


def _values(text: str) -> Iterator[Any]:
    decoder, end = json.JSONDecoder(strict=False), 0
    while found := _NOT_SPACE.search(text, end):
        value, end = decoder.raw_decode(text, found.start())
        yield value


def _add_strings(document: Document, value: Any) -> None:
    if isinstance(value, str):
        add_lines(document, value.splitlines())
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            _add_strings(document, item)


def _add_paper(document: Document, paper: dict[str, Any]) -> None:
    """The bibliography is left out: its names belong to other works."""
    metadata = paper.get("metadata") or {}
    authors = ", ".join(map(_author_name, metadata.get("authors") or []))
    document.describe(metadata.get("title"), authors)
    document.add(metadata.get("title") or "")
    document.add(authors)
    section = None
    for part in ("abstract", "body_text", "back_matter"):
        for paragraph in paper.get(part) or []:
            if paragraph.get("section") != section:
                section = paragraph.get("section")
                document.add(section or "")
            document.add(paragraph.get("text") or "")
    for _, figure in sorted((paper.get("ref_entries") or {}).items()):
        document.add(figure.get("text") or "")


def _author_name(author: dict[str, Any]) -> str:
    parts = [author.get("first"), *(author.get("middle") or []), author.get("last")]
    return " ".join(filter(None, parts))

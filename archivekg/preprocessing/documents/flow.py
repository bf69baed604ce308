"""Gathers the scraps of text between tags into lines and paragraphs."""

import re

from archivekg.domain.script import HAN_RANGES
from archivekg.preprocessing.documents.content import Document
from archivekg.preprocessing.documents.wrapping import add_lines

_CHINESE = f"[{HAN_RANGES}\u3001-\u303f\uff01-\uff5e]"
# A line break in the source is a space in English, and nothing in Chinese.
_CHINESE_BREAK = re.compile(rf"(?<={_CHINESE})[ \t]*[\r\n]\s*(?={_CHINESE})")
_SPACES = re.compile(r"[ \t\r\n]+")


def join_source_lines(text: str) -> str:
    if "\n" in text and not text.isascii():
        text = _CHINESE_BREAK.sub("", text)
    # Ideographic spaces are kept, as they mark a paragraph's first line.
    return _SPACES.sub(" ", text).strip(" ")


class Flow:
    def __init__(self, document: Document) -> None:
        self.document = document
        self._scraps: list[str] = []
        self._lines: list[str] = []

    def write(self, text: str | None) -> None:
        if text:
            self._scraps.append(text)

    def write_lines(self, text: str) -> None:
        """Write text whose line breaks count."""
        self._lines += text.splitlines()

    def end_line(self) -> None:
        self._lines.append(join_source_lines("".join(self._scraps)))
        self._scraps.clear()

    def end_paragraph(self) -> None:
        if self._scraps:
            self.end_line()
        if self._lines:
            add_lines(self.document, self._lines)
            self._lines = []

"""Gathers the scraps of text between tags into lines and paragraphs."""

import re

from archivekg.domain.script import HAN_RANGES
from archivekg.preprocessing.documents.content import Document
from archivekg.preprocessing.documents.wrapping import add_lines

_CHINESE = f"[{HAN_RANGES}\u3001-\u303f\uff01-\uff5e]"
# A line break in the source is a space in English, and nothing in Chinese.
_CHINESE_BREAK = re.compile(rf"(?<={_CHINESE})[ \t]*[\r\n]\s*(?={_CHINESE})")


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
        line = "".join(self._scraps)
        self._scraps.clear()
        if "\n" in line and not line.isascii():
            line = _CHINESE_BREAK.sub("", line)
        # Ideographic spaces are kept, as they mark a paragraph's first line.
        self._lines.append(re.sub(r"[ \t\r\n]+", " ", line).strip(" "))

    def end_paragraph(self) -> None:
        if self._scraps:
            self.end_line()
        if self._lines:
            add_lines(self.document, self._lines)
            self._lines = []

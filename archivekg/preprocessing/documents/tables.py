"""CSV and its kin, a segment a row."""

import csv
import html
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from archivekg.preprocessing.documents.content import Document

_DELIMITERS = ",;\t|"
# Excel's own way to name the delimiter, on a first line of its own.
_EXCEL_HINT = re.compile(r"\A\"?sep=(.)\"?\s*\n")
_ROWS_SAMPLED = 200
# Catalogue systems export their notes with HTML or EAD tags in them.
_BLOCK_TAG = re.compile(r"</?(?:p|br|lb|div|ul|ol|li)\b[^<>]*>", re.IGNORECASE)
_INLINE_TAG = re.compile(
    r"</?(?:a|b|i|u|em|emph|strong|span|title)(?:\s+\w+=[^<>]*)?>", re.IGNORECASE
)


def find_delimiter(text: str, named_as_table: bool) -> str | None:
    """The delimiter that cuts most rows into the same number of cells, if this is a table."""
    if hint := _EXCEL_HINT.match(text):
        return hint[1]
    scores = {mark: _regularity(text, mark, named_as_table) for mark in _DELIMITERS}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] else None


def _regularity(text: str, delimiter: str, named_as_table: bool) -> int:
    """How many cells stand in rows of the commonest length. Zero for prose."""
    if delimiter not in text:
        return 0
    rows = [row for row in islice(_rows(text, delimiter), _ROWS_SAMPLED) if "".join(row).strip()]
    lengths = Counter(len(row) for row in rows if len(row) > 1)
    if not lengths:
        return 0
    length, count = max(lengths.items(), key=lambda item: (item[1], item[0]))
    if not named_as_table:
        # In prose a space follows a comma, and a tab indents the line.
        spaced = sum(cell.startswith(" ") for row in rows for cell in row[1:])
        filled = sum(sum(map(bool, row)) > 1 for row in rows)
        if count < max(2, 0.7 * len(rows)) or spaced > count / 2 or filled < len(rows) / 2:
            return 0
    return count * count * (length - 1) // len(rows) + 1


def _rows(text: str, delimiter: str) -> Iterator[list[str]]:
    # The module's own limit on a cell is shorter than some catalogues' scope notes.
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    return csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)


def read_table(text: str, delimiter: str) -> Document:
    document = Document()
    for row in _rows(_EXCEL_HINT.sub("", text), delimiter):
        document.add_row(map(_without_markup, row))
    return document


def _without_markup(cell: str) -> str:
    if "<" not in cell:
        return cell
    return html.unescape(_INLINE_TAG.sub("", _BLOCK_TAG.sub(" ", cell)))

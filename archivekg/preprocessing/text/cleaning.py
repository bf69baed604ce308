"""Removes what fonts, converters and OCR leave in text, and nothing that its author wrote."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import replace

from archivekg.domain.records import Segment
from archivekg.domain.script import HAN_RANGES
from archivekg.preprocessing.text.old_type import mend_old_type

# Characters that are written with no space between them.
UNSPACED = f"{HAN_RANGES}○\u3001-\u303f\u3040-\u30ff！（），：；？"

_LINE_BREAK = re.compile(r"\r\n?|[\v\f\x85\u2028\u2029]")
_INVISIBLE = re.compile(
    r"[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ud800-\udfff"
    r"\ufe00-\ufe0f\ufeff\ufff9-\uffff\U000e0000-\U000e01ef]"
    # A symbol font's bullets, and glyphs that a PDF could not name.
    r"|[\uf020-\uf0ff]|\(cid:\d+\)"
    # Joiners are part of the spelling in Arabic and Indic scripts only.
    r"|(?<![\u0600-\u0dff])[\u200c\u200d]"
)
# Ligatures, the long s, and the radicals and vertical forms that PDFs give for ordinary characters.
_GLYPH_VARIANTS = re.compile(r"[\ufb00-\ufb06ſ\u2f00-\u2fd5\ufe35-\ufe44]")
_SAME_CHARACTER = str.maketrans(
    "⺠⻄⻅⻆⻉⻋⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻬⻮⻰⻳︐︑︒︓︔︕︖‐‑",
    "民西见角贝车长门青韦页风飞食马骨鬼鱼鸟卤麦黄齐齿龙龟，、。：；！？--",
)
_RULES = re.compile(r"([-_=*~.·•─━═])(?: ?\1){4,}")
_SPACES = re.compile(r"\s+")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_DATE_SPACES = re.compile(r"(?<=\d) (?=[年月日])|(?<=[年月]) (?=\d)")
_WORD = re.compile(f"[{HAN_RANGES}]{{2}}")
_ADDRESS = re.compile(r"(?<![!-~])[!-~]*?(?:://|www\.|@)[!-~]*")


def clean(segments: Iterable[Segment]) -> list[Segment]:
    """The segments with their text cleaned, less those that say nothing."""
    kept: list[Segment] = []
    # False once the segment that began this paragraph has been dropped.
    open_paragraph = False
    for segment in segments:
        text = clean_text(segment.text, spoken=segment.place.start is not None)
        if segment.source == "ocr":
            text = mend_old_type(text)
        continues = segment.continues and open_paragraph
        # A line of punctuation alone counts if it closes the line before.
        if any(map(str.isalnum, text)) or (text and continues):
            kept.append(replace(segment, text=text, continues=continues))
            open_paragraph = True
        else:
            open_paragraph = continues
    return kept


def clean_text(text: str, spoken: bool = False) -> str:
    """In `spoken` text, such as a subtitle, a space between Chinese words marks a pause."""
    # A soft hyphen is seen only at the end of a line.
    text = re.sub(r"\xad\s*$", "-", _LINE_BREAK.sub("\n", text))
    text = _INVISIBLE.sub("", text)
    if not text.isascii():
        text = _GLYPH_VARIANTS.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
        text = unicodedata.normalize("NFC", text.translate(_SAME_CHARACTER))
    text = _RULES.sub(" ", text).strip()
    return _DATE_SPACES.sub("", _SPACES.sub(lambda match: _space(match, spoken), text))


def without_addresses(text: str) -> str:
    """Web and mail addresses stay in a record's text, but are not among its words."""
    return _ADDRESS.sub(" / ", text) if "@" in text or "://" in text or "www." in text else text


def _space(match: re.Match[str], spoken: bool) -> str:
    """What a run of white space becomes."""
    gap, text, (start, end) = match[0], match.string, match.span()
    if "\n" in gap:
        return "\n"
    if "\t" in gap:
        return "\t"
    if text[start - 1] in "，。、；：！？（《" or text[end] in "，。、；：！？）》":
        return ""
    if not (_UNSPACED.match(text, end) and _UNSPACED.match(text, start - 1)):
        return " "
    # A wide gap between words parts a list's names or a table's cells; it is not letter spacing.
    between_words = start > 1 and _WORD.match(text, start - 2) and _WORD.match(text, end)
    return "\u3000" if between_words and (spoken or gap != " ") else ""

"""Finds a classification stamp: a marking that stands alone, never the same word in a sentence."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from archivekg.domain.records import Segment
from archivekg.domain.script import simplified

# Highest first. Markings are compared with their spaces and punctuation taken out.
_CLASSES = (
    "绝对机密|绝对秘密|绝密|topsecret|mostsecret",
    "极机密|极密|机密|secret",
    "秘密|密件|confidential|restricted|classified",
)
_CLASS = "|".join(_CLASSES)
_PERIOD = r"[\d一二三四五六七八九十]{1,3}(?:年|个月)|长期|永久|启用前"
# What may share a stamp's line: labels, copy numbers, urgency and handling caveats.
_BESIDE = (
    rf"{_PERIOD}|原?密级|密等|保密期限|及解密条件或|国家|商业|内部|文件|资料|材料|级|特急|加急|平急|特提|急件"
    r"|最速件|速件|注意保密|注意保存|会后收回|阅后退回|不得外传|严禁外传|已解密|编号|份号|第|号|份|\d"
    r"|security|classification|information|strictly|highly|very|most|private|personal|and|copy|no"
    r"|page|of|eyes|only|noforn|orcon|nodis|exdis|limdis|sensitive|si|sci|tk|umbra|ultra|cosmic"
    r"|nato|uk|us|data|urgent|priority|immediate|telegram|extracts?|draft|declassified"
    r"|donot(?:copy|distribute)|notfor(?:publication|distribution)|forinternaluse|relto[a-z]+"
)
_MARKING = re.compile(rf"(?:{_BESIDE})*(?:{_CLASS})(?:{_BESIDE}|{_CLASS})*")
_STARRED = re.compile(
    rf"(?:^|(?<=[\s\d:(\[【]))(?:绝 ?密|机 ?密|秘 ?密) ?[★☆*] ?(?:{_PERIOD}|\d+ 年|(?=\s|$))"
)
_CELLS = re.compile(r"\t|\||\s{2,}|\u3000")
_PROSE = re.compile(r"[。，,？?！“”\"「」《》]")
_LONGEST = 80


def find_stamp(segments: Iterable[Segment]) -> str | None:
    """The record's highest marking, as written. Give the segments before they are cleaned."""
    markings = [
        marking
        for segment in segments
        if segment.source in ("text", "ocr", "screen")
        for number, line in enumerate(segment.text.splitlines())
        for marking in _markings(line.strip(), wrapped=segment.continues and number == 0)
    ]
    return min(markings, key=_level, default=None)


def _key(text: str) -> str:
    return re.sub(r"[\W_]", "", simplified(unicodedata.normalize("NFKC", text)).lower())


def _level(marking: str) -> int:
    return next(n for n, names in enumerate(_CLASSES) if re.search(names, _key(marking)))


def _markings(line: str, wrapped: bool) -> Iterator[str]:
    """`wrapped` lines run on from the one before, so a lone word there may just end a sentence."""
    if "密" in line and not _PROSE.search(line):
        starred = _STARRED.finditer(simplified(line).replace("：", ":").replace("＊", "*"))
        yield from (line[match.start() : match.end()].strip() for match in starred)
    for piece in (line, *_CELLS.split(line)):
        if len(piece) > _LONGEST or piece.islower() or _PROSE.search(piece.replace(", ", " ")):
            continue
        # In a row of cells, or in mid-paragraph, only capitals or Han set a marking apart.
        if piece.isascii() and not piece.isupper() and (wrapped or piece != line):
            continue
        if not (wrapped and "密" in piece) and _MARKING.fullmatch(_key(piece)):
            yield " ".join(piece.split()).strip("[]()（）【】.-—* ")

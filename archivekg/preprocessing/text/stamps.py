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
    "秘密|密件|confidential|restricted",
)
_CLASS = "|".join(_CLASSES)
_PERIOD = r"[\d一二三四五六七八九十]{1,3} ?(?:年|个月)|长期|永久|启用前"
# What may share a stamp's line: labels, copy numbers, urgency and handling caveats.
_BESIDE = (
    rf"(?>{_PERIOD}|原?密级|密等|保密期限|及解密条件或|内部|文件|资料|材料|级|特急|加急|平急|特提"
    r"|急件|最?速件|注意保[密存]|会后收回|阅后退回|不得外传|严禁外传|已解密|[编份]号|第\d+[号份]"
    r"|security(?:information)?|classification|strictly|highly|very|private|personal|company|and"
    r"|(?:copy|page)?(?:no)?\d+(?:of\d+)?|copy|eyesonly|noforn|orcon|nodis|exdis|limdis|sensitive"
    r"|sci|si|tk|umbra|ultra|cosmic|nato|urgent|priority|immediate|telegram|extracts?|draft"
    r"|declassified|donot(?:copy|distribute)|notfor(?:publication|distribution)"
    r"|forinternaluse(?:only)?|relto[a-z]+|most(?!secret))"
)
_MARKING = re.compile(rf"{_BESIDE}*(?:{_CLASS})(?:{_BESIDE}|{_CLASS})*")
# A star or a label makes a marking of the word, whatever else its line holds.
_FLAGGED = re.compile(
    rf"(?:^|(?<=[\s\d:：(（\[【]))(?:[绝机秘] ?密 ?[★☆*＊] ?(?:{_PERIOD}|(?=[\s;]|$))"
    r"|密\s*级[\s:：;]+[绝机秘] ?密(?=[\s;]|$))"
)
_CELLS = re.compile(r"\t|\||\s{2,}|\u3000")
# A sentence's punctuation, or a heading's number.
_PROSE = re.compile(r"[。，、？?！“”\"「」《》]|^\d{1,2}[.．)]")
_HINT = re.compile(r"密|s ?e ?c ?r|c ?o ?n ?f|r ?e ?s ?t", re.IGNORECASE)
_LONGEST = 80


def find_stamp(segments: Iterable[Segment]) -> str | None:
    """The record's highest marking, as written. Give the segments before they are cleaned."""
    markings: list[str] = []
    before = ""
    for segment in segments:
        if segment.source in ("text", "ocr", "screen") and _HINT.search(segment.text):
            wrapped = segment.continues and before[-1:].isalpha()
            for number, line in enumerate(segment.text.splitlines()):
                markings += _markings(line.strip(), wrapped and number == 0)
        before = segment.text.rstrip()
    return min(markings, key=_level, default=None)


def _key(text: str) -> str:
    return re.sub(r"[\W_]", "", simplified(unicodedata.normalize("NFKC", text)).lower())


def _level(marking: str) -> int:
    return next(n for n, names in enumerate(_CLASSES) if re.search(names, _key(marking)))


def _markings(line: str, wrapped: bool) -> Iterator[str]:
    """`wrapped` lines run on from the one before, so a lone word there may just end a sentence."""
    if "密" in line and not _PROSE.search(line):
        flagged = _FLAGGED.finditer(simplified(line))
        yield from (line[match.start() : match.end()].strip() for match in flagged)
    for piece in (line, *_CELLS.split(line)):
        if len(piece) > _LONGEST or piece.islower() or _PROSE.search(piece):
            continue
        # In a row of cells, or in mid-paragraph, only capitals or Han set a marking apart.
        if piece.isascii() and not piece.isupper() and (wrapped or piece != line):
            continue
        if not (wrapped and "密" in piece) and _MARKING.fullmatch(_key(piece)):
            yield " ".join(piece.split()).strip("[]()（）【】.-—* ")

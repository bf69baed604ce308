"""Text as comparable units, and how those units sound."""

import re
from dataclasses import dataclass
from functools import lru_cache

from archivekg.domain.script import HAN, HAN_RANGES, fold

_UNIT = re.compile(rf"[{HAN_RANGES}]|[^\W_{HAN_RANGES}]+(?:['’][a-z]+)?", re.IGNORECASE)
# Distinctions that many speakers of Mandarin do not make.
_BLURRED = re.compile(r"(?<=^[zcs])h|(?<=n)g$")
# English spellings of one sound, and doubled letters.
_SPELLINGS = [
    (re.compile(spelling), sound)
    for spelling, sound in (
        (r"ph", "f"),
        (r"c(?=[eiy])|z", "s"),
        (r"ck|c(?!h)|q", "k"),
        (r"y|ee|ea|ie", "i"),
        (r"(.)\1", r"\1"),
        (r"['’]", ""),
    )
]


@dataclass(frozen=True, slots=True)
class Unit:
    """A Han character or a word, folded, and where it stands in its text."""

    key: str
    start: int
    end: int


def units(text: str) -> list[Unit]:
    return [
        Unit(fold(match[0]).replace("’", "'"), match.start(), match.end())
        for match in _UNIT.finditer(text)
    ]


@lru_cache(maxsize=65_536)
def sound(key: str) -> str:
    """A rough spelling of a unit's sound, shared by its homophones."""
    if HAN.match(key):
        from pypinyin import lazy_pinyin

        return _BLURRED.sub("", lazy_pinyin(key)[0])
    for spelling, replacement in _SPELLINGS:
        key = spelling.sub(replacement, key)
    return key

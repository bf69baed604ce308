"""Dates as archives know them: the original words, and the days that they may mean."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import cache

from archivekg.domain import dates_chinese, dates_english, dates_numeric
from archivekg.domain.dates_calendar import Days, Form, between
from archivekg.domain.mentions import Span
from archivekg.domain.script import simplified

# One character for one, so that offsets hold: full-width and capital ASCII, dashes and spaces.
_PLAIN = {code + 0xFEE0: chr(code).lower() for code in range(0x21, 0x7F)}
_PLAIN |= {ord(capital): capital.lower() for capital in "ABCDEFGHIJKLMNOPQRSTUVWXYZΟО"}
_PLAIN |= dict.fromkeys(map(ord, "‐‑‒–—―−"), "-") | dict.fromkeys(map(ord, "\xa0\u3000\t"), " ")
_PLAIN |= {ord("’"): "'"}

_NUMBER_LABEL = re.compile(
    r"(?:\b(?:nos?|nr|ref|reference|file|number|serial|version)[.:]{0,2}"
    r"|[#№第]|[编档文字卷案]号:?) ?$"
)
# Words that blur a date without moving it out of its year.
_QUALIFIERS = re.compile(
    r"^(?:(?:circa|about|around|approx|ca|c|early|mid|late|in|the|year|of|from|between|spring"
    r"|summer|autumn|fall|winter|end|beginning)(?![a-z])[-. ]*|大?约|[©\[( ])+"
    r"|(?:左右|前后|(?<=\d{4})\?|[\]).,;~ ])+$"
)
_RANGE_MARK = re.compile(r"[-/~至到]+| (?:to|and|or|until) ")
_LONGEST_DATE = 120


@dataclass(frozen=True, slots=True)
class DateRange:
    """`earliest` and `latest` are inclusive, and have no time zone."""

    original: str
    earliest: date
    latest: date


def parse_date(text: str) -> DateRange | None:
    """Read a string that is one date, such as a Date mention or a metadata field.

    None if it gives no year, or no day that exists. A span, such as 1861-1865, is one date.
    """
    original = text.strip(" \t\r\n\0")
    if len(original) > _LONGEST_DATE:
        return None
    plain = " ".join(_plain(original).split())
    days = _whole(plain) or _range(plain) or _within(plain)
    return DateRange(original, *days) if days else None


def find_dates(text: str) -> list[tuple[Span, DateRange]]:
    """The dates in running text that give a year, in order."""
    return [
        ((start, end), DateRange(text[start:end], *days))
        for (start, end), days in _scan(_plain(text))
        if days
    ]


def _plain(text: str) -> str:
    return simplified(text.translate(_PLAIN))


@cache
def _forms(chinese: bool) -> list[tuple[re.Pattern[str], Form]]:
    forms = (*dates_numeric.FORMS, *dates_english.FORMS, *(dates_chinese.FORMS if chinese else ()))
    return [(re.compile(form.pattern), form) for form in forms]


def _read(form: Form, match: re.Match[str]) -> Days | None:
    try:
        return form.read(match)
    except ValueError:
        return None


def _scan(plain: str) -> Iterator[tuple[Span, Days | None]]:
    """Of forms that overlap, the first and longest wins, even if it names an impossible day."""
    matches = [
        (match, form)
        for pattern, form in _forms(not plain.isascii())
        if not form.alone
        for match in pattern.finditer(plain)
        if not (
            match[0][0].isdigit()
            and _NUMBER_LABEL.search(plain, max(0, match.start() - 12), match.start())
        )
    ]
    reached = 0
    for match, form in sorted(matches, key=lambda found: (found[0].start(), -found[0].end())):
        if match.start() >= reached:
            reached = match.end()
            yield match.span(), _read(form, match)


def _whole(plain: str) -> Days | None:
    """The days, if one form covers all of the string but its qualifiers."""
    bare = _QUALIFIERS.sub("", plain)
    for pattern, form in _forms(not bare.isascii()):
        if match := pattern.fullmatch(bare):
            return _read(form, match)
    return None


def _range(plain: str) -> Days | None:
    for mark in _RANGE_MARK.finditer(plain):
        start, end = _whole(plain[: mark.start()]), _whole(plain[mark.end() :])
        # 101-205 is a run of pages or files.
        if start and end and start[0].year >= 1000:
            with suppress(ValueError):
                return between(start, end)
    return None


def _within(plain: str) -> Days | None:
    """The days of a date among other words, such as a weekday and a time; of several, all."""
    found = [days for _, days in _scan(plain) if days]
    if not found:
        return None
    # 光绪二十年（1894年） says one thing twice.
    start, end = max(start for start, _ in found), min(end for _, end in found)
    if start <= end:
        return start, end
    return min(start for start, _ in found), max(end for _, end in found)

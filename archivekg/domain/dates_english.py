"""Dates in English words, from "the 23d of May, 1850" to a mail header's."""

import re

from archivekg.domain.dates_calendar import (
    YEAR,
    Days,
    Form,
    before_common_era,
    between,
    century,
    days,
    years,
)

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?:jan(?:uary|'?y)?|feb(?:ruary|'?y)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])\.?"
)
_COUNTED = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
_ORDINALS = {word: number for number, word in enumerate(_COUNTED.split(), 1)}
_ORDINALS |= {f"twenty {word}": 20 + n for word, n in _ORDINALS.items() if n < 10}
_ORDINALS |= {"thirtieth": 30, "thirty first": 31}
_ORDINAL = "|".join(word.replace(" ", "[- ]") for word in _ORDINALS)
_DAY = rf"(?:\d\d?(?:st|nd|rd|th|d)?|{_ORDINAL})"
_DAYS = rf"(?P<day>{_DAY})(?:(?: ?- ?| to | and )(?P<last_day>{_DAY}))?"
_COMMA = r" ?[,.]? ?"
_ERA = r"(?:a\.? ?d|c\.? ?e)\b\.?"
_THE_YEAR = rf"(?:(?:of |in )?the year (?:of our lord )?|of |{_ERA} ?)?"
_WHOLE = r"(?!\d|[,.]\d{3})"
# Three digits after a month are a year only beside a day or an era: not in "in May 300 men came".
_ANY_YEAR = rf"{_THE_YEAR}(?P<year>{YEAR}|[1-9]\d\d(?= ?{_ERA}|$)){_WHOLE}"
_TIME = r"\d\d:\d\d(?::\d\d)?"


def _number(day: str | None) -> int:
    if not day:
        return 0
    digits = re.match(r"\d+", day)
    return int(digits[0]) if digits else _ORDINALS[day.replace("-", " ")]


def _month(name: str | None) -> int:
    return _MONTHS.index(name[:3]) + 1 if name else 0


def _written(match: re.Match[str]) -> Days:
    part = match.groupdict().get
    year, month, day = int(match["year"]), _month(part("month")), _number(part("day"))
    end = days(year, _month(part("last_month")) or month, _number(part("last_day")) or day)
    return between(days(year, month, day), end)


def _old_mail(match: re.Match[str]) -> Days:
    """RFC 2822 says which century an old header's two-digit year is in."""
    year = int(match["year"])
    return days(year + (2000 if year < 50 else 1900), _month(match["month"]), int(match["day"]))


def _decade(match: re.Match[str]) -> Days:
    """The 1800s may be ten years or a hundred, so the range is the wider."""
    first = int(match["year"])
    return years(first, first + (99 if first % 100 == 0 and first < 2000 else 9))


FORMS = (
    Form(rf"\b(?P<month>{_MONTH}) ?(?:the )?{_DAYS}(?!\d){_COMMA}{_ANY_YEAR}", _written),
    Form(
        rf"\b{_DAYS}(?: day)?(?: of |[-/.]? ?)(?P<month>{_MONTH})[-/]?{_COMMA}{_ANY_YEAR}", _written
    ),
    Form(
        rf"\b(?P<month>{_MONTH})(?:(?: ?[-/] ?| to | and )(?P<last_month>{_MONTH}))?"
        rf"{_COMMA}{_THE_YEAR}(?P<year>{YEAR}){_WHOLE}",
        _written,
    ),
    Form(
        rf"\b(?P<month>{_MONTH}) (?P<day>{_DAY})(?: ?- ?| to )(?P<last_month>{_MONTH}) "
        rf"(?P<last_day>{_DAY}),? (?P<year>{YEAR})\b",
        _written,
    ),
    Form(
        rf"\b(?P<day>{_DAY}) (?P<month>{_MONTH})(?: ?- ?| to )(?P<last_day>{_DAY}) "
        rf"(?P<last_month>{_MONTH}),? (?P<year>{YEAR})\b",
        _written,
    ),
    Form(rf"(?P<year>{YEAR}),?[- ](?P<month>{_MONTH})(?:[- ]{_DAYS})?", _written, alone=True),
    # As C's asctime and a mailbox's "From" line have it.
    Form(
        rf"\b(?P<month>{_MONTH})  ?(?P<day>\d\d?) {_TIME} (?:[a-z]+ |[+-]\d+ )?(?P<year>{YEAR})\b",
        _written,
    ),
    Form(rf"\b(?P<day>\d\d?) (?P<month>{_MONTH}) (?P<year>\d\d)(?= {_TIME})", _old_mail),
    Form(r"\b(?P<year>(?:1\d|20)\d0)'?s\b", _decade),
    Form(
        rf"\b(?P<ordinal>{_DAY})[- ]century\b(?! b\.?c)",
        lambda match: century(_number(match["ordinal"])),
    ),
    Form(
        rf"(?:(?<=\bin )|(?<=\bsince )|(?<=\buntil )|(?<=\bduring )|(?<=\byear ))"
        rf"(?P<year>{YEAR})(?![a-z\d]|[-/,.:]\d)",
        _written,
    ),
    Form(rf"(?P<year>\d{{1,4}}) ?{_ERA}", _written, alone=True),
    Form(rf"{_ERA} ?(?P<year>\d{{1,4}})", _written, alone=True),
    Form(
        rf"\b(?:(?:{_DAY} )?{_MONTH} (?:{_DAY}, )?)?\d{{1,4}} ?b\.? ?c(?:\.?e)?\b",
        before_common_era,
    ),
)

"""Dates written in digits: ISO 8601, EXIF, PDF, catalogue and day-first or month-first forms."""

import re
from contextlib import suppress

from archivekg.domain.dates_calendar import YEAR, Days, Form, days, years

# Digits that are joined to more digits or letters are part of a code, such as Z109-1949-10-12.
_START = r"(?<![a-z\d])(?<![a-z\d][-/.·:_])"
_END = r"(?![\d号]|(?!t\d)[a-z]|[-/.·:_][a-z\d])"
_TIME = r"(?:[t ]?\d\d(?::?\d\d){0,2}(?:[.,]\d+)?(?:z|[+-]\d\d)?(?:['\d:]{0,7}))?"


def _year_first(match: re.Match[str]) -> Days:
    parts = match.groupdict()
    return days(*(int(parts.get(name) or 0) for name in ("year", "month", "day")))


def _year_last(match: re.Match[str]) -> Days:
    """01/02/1950 is January in America and February elsewhere, so the range covers both."""
    first, second, year = int(match["first"]), int(match["second"]), int(match["year"])
    readings: list[Days] = []
    for month, day in ((first, second), (second, first)):
        # A zero stands for an unknown day; with the month unknown too, only the year is left.
        if month or not day:
            with suppress(ValueError):
                readings.append(days(year, month, day))
    # With no valid reading, min raises the ValueError that says so.
    return min(start for start, _ in readings), max(end for _, end in readings)


def _unknown_digits(match: re.Match[str]) -> Days:
    known = match["known"]
    return years(int(known.ljust(4, "0")), int(known.ljust(4, "9")))


def _short_range(match: re.Match[str]) -> Days:
    return years(int(match["year"]), int(match["year"][:2] + match["last"]))


_COMPACT = rf"(?P<year>{YEAR})(?P<month>[01]\d)(?P<day>[0-3]\d)"
FORMS = (
    Form(
        rf"{_START}(?P<year>{YEAR})(?P<mark>[-/.:·]) ?(?P<month>\d\d?)(?P=mark) ?(?P<day>\d\d?)"
        + _END,
        _year_first,
    ),
    Form(
        rf"{_START}(?P<first>\d\d?)(?P<mark>[-/.]) ?(?P<second>\d\d?)(?P=mark) ?(?P<year>{YEAR})"
        + _END,
        _year_last,
    ),
    Form(rf"\[{_COMPACT}\](?! ?\d+ ?号)", _year_first),
    Form(rf"{_COMPACT}{_TIME}", _year_first, alone=True),
    Form(rf"d:(?P<year>{YEAR})(?P<month>\d\d)?(?P<day>\d\d)?{_TIME}", _year_first, alone=True),
    Form(rf"(?P<year>{YEAR})[-/.](?P<month>0?\d|1[012])", _year_first, alone=True),
    Form(rf"(?P<year>{YEAR})(?P<month>0\d|1[012])", _year_first, alone=True),
    Form(rf"(?P<month>\d\d?)[-/.](?P<year>{YEAR})", _year_first, alone=True),
    Form(rf"(?P<year>{YEAR})[-/](?P<last>1[3-9]|[2-9]\d)", _short_range, alone=True),
    Form(rf"(?P<year>{YEAR}|[1-9]\d\d)", _year_first, alone=True),
    Form(r"(?P<known>(?:1\d|20)\d)[-?xu]", _unknown_digits, alone=True),
    Form(r"(?P<known>1\d|20)[-?xu]{2}", _unknown_digits, alone=True),
)

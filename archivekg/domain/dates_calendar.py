"""What the readers of written dates share: the days that a year, month or day covers."""

import re
from calendar import monthrange
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

# First and last day, inclusive.
Days = tuple[date, date]
# Four digits outside this range are far more often a count or a code.
YEAR = r"(?:1\d{3}|20\d\d)"


@dataclass(frozen=True, slots=True)
class Form:
    """One way of writing a date. `read` raises ValueError if no such date exists."""

    pattern: str
    read: Callable[[re.Match[str]], Days]
    # True if the form means a date only when nothing else is said, as a bare 1861 does.
    alone: bool = False


def years(first: int, last: int) -> Days:
    return between(days(first), days(last))


def days(year: int, month: int = 0, day: int = 0) -> Days:
    """A part that is 0 is unknown, as in a catalogue's 19490000."""
    if not month:
        return date(year, 1, 1), date(year, 12, 31)
    if not day:
        return date(year, month, 1), date(year, month, monthrange(year, month)[1])
    return date(year, month, day), date(year, month, day)


def between(start: Days, end: Days) -> Days:
    if end[1] < start[0]:
        raise ValueError("the range runs backwards")
    return start[0], end[1]


def century(ordinal: int) -> Days:
    return years(max(1, ordinal * 100 - 100), ordinal * 100 - 1)


def before_common_era(match: re.Match[str]) -> Days:
    """Claims the digits of such a date, so that no other form reads them as a later year."""
    raise ValueError(f"{match[0]} is before the year 1")

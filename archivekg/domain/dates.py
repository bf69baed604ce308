"""Dates as archives know them: the original words, and the days that they may mean."""

from dataclasses import dataclass
from datetime import date


@dataclass(frozen=True, slots=True)
class DateRange:
    """`earliest` and `latest` are inclusive, and have no time zone."""

    original: str
    earliest: date
    latest: date


def parse_date(text: str) -> DateRange | None:
    """Read a string that is one date, such as a Date mention or a metadata field."""
    raise NotImplementedError

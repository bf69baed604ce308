"""Chooses a record's own date from its dateline, its metadata and its file name."""

import re
from collections.abc import Sequence
from pathlib import PurePath

from archivekg.domain.dates import DateRange, find_dates, parse_date
from archivekg.domain.records import Reading
from archivekg.domain.script import HAN, simplified
from archivekg.preprocessing.text.sentences import width

_MAIL = (".eml", ".msg", ".mbox", ".emlx")
# How far into a record, in sentences and in width, its heading may reach; and its signature.
_HEAD, _HEAD_WIDTH = 30, 1200
_TAIL = 8
_LONGEST_DATELINE = 220
# A lunar month's safe range is the widest that still dates a record.
_VAGUEST_DAYS = 75

_OWN_LABEL = re.compile(
    r"(?:^|[.(\[|\t] ?)(?:dated?|sent|issued|published|date of issue)(?: ?: ?| )(?:[a-z]+day,? )?$"
    r"|(?:^|[\s|])(?:发文|成文|发布|签发|印发|发表|发送|填表|会议|报告|记录)?(?:日期|时间)\s*[:：]?\s*$",
    re.IGNORECASE,
)
_ISSUED = re.compile(
    r"\W*(?:.*(?:--|[—.]) ?)?(?:done|given|signed|dated|delivered|adopted|approved|issued)\b",
    re.IGNORECASE,
)
_JOINING_WORDS = re.compile(r"of|the|at|on|in|for|and|to|near|upon|off|de[ln]?|l[ae]|a[mu]|this|\w")
_OTHER_EVENT = re.compile(
    r"\b(?:born|died|birth|death|received|rec.?d|due|deadline|expires?|effective|until|since|from"
    r"|before|after|accessed|retrieved|printed|declassified|scanned|ended|ending)\W*(?:on )?$"
    r"|\b(?:of|to|in|for|by)(?: the)? $|[:：]\s*$"
    # The end of a span, such as a life.
    r"|(?:日|\d{4}) ?[-–—－~～] ?$"
    r"|(?:[于在自从至到是为的了]|出生|截止|解密|扫描|打印)[\s（(]*$",
    re.IGNORECASE,
)
# What may trail any dateline's date: a note in brackets, a weekday, a time.
_TRAILING = re.compile(
    r"(?:[\s.,;，)）\]】]|[(（\[][^()（）]*|(?:星期|周)\w|[上下]午|(?:at )?\d\d?(?:[:：.]\d\d)+"
    r"|\d\d?[时点分]|(?:at )?\d{0,2} ?[apAP]\.? ?[mM]\b|T[\d:.]+Z?|[+-]\d\d:?\d\d)*+"
)
_AFTER_ENGLISH = re.compile(r"$|—|--|No\b|(?:[A-Z]\w*+[\s.,]*){1,3}$")
_AFTER_CHINESE = re.compile(
    r"[电讯](?![影视话报子力])|[于在][^，。]*$|[^，。\d]{1,4}$"
    r"|[^，。]{0,40}(?:通过|印发|发布|公布|颁布|批准|签发)[^，。]*$"
)


def record_date(reading: Reading, name: str, sentences: Sequence[str]) -> DateRange | None:
    """A scan's or an office file's metadata dates the copy, so its dateline comes first."""
    path = PurePath(name)
    if reading.date and path.suffix.lower() in _MAIL:
        return reading.date
    outer = _outer_date(reading.date, _named_date(path.stem))
    if reading.kind in ("audio", "video"):
        return outer
    return _dateline(sentences) or outer


def _outer_date(tagged: DateRange | None, named: DateRange | None) -> DateRange | None:
    """A name that gives an earlier day than the metadata dates the original, not the copy."""
    if tagged and named and named.earliest == named.latest < tagged.earliest:
        return named
    return tagged or named


def _named_date(stem: str) -> DateRange | None:
    """Bare digits count only as a whole day, and not inside a reference code: IMG_1949 has none."""
    spaced = re.sub(r"(?<=\d{4})_(\d\d)_(?=\d\d(?!\d))", r"-\1-", stem).replace("_", " ")
    spaced = re.sub(r"(?<=[A-Za-z]{3})-(?=\d{4})|(?<=\d\d)-(?=[A-Za-z]{2})", " ", spaced)
    found = [date for _, date in find_dates(spaced)]
    compact = re.findall(r"(?<![\dA-Za-z.·-])(?:1[89]|20)\d{6}(?![\dA-Za-z号]|[.·-]\d)", spaced)
    found += filter(None, map(parse_date, compact))
    return found[0] if len(found) == 1 and _is_precise(found[0]) else None


def _is_precise(date: DateRange) -> bool:
    return (date.latest - date.earliest).days <= _VAGUEST_DAYS


def _dateline(sentences: Sequence[str]) -> DateRange | None:
    """The first dateline of the heading, else the signature's, else the only one there is."""
    found = {
        index: date for index, sentence in enumerate(sentences) if (date := dateline(sentence))
    }
    # Several dates close together are a table's column or a chronology.
    lone = {
        index: date
        for index, date in found.items()
        if len({found[i].earliest for i in range(index - 4, index + 5) if i in found}) < 3
    }
    heading = [
        date
        for index, date in lone.items()
        if index < _HEAD and sum(map(width, sentences[:index])) < _HEAD_WIDTH
    ]
    signature = [date for index, date in lone.items() if index >= len(sentences) - _TAIL]
    if placed := heading or signature:
        # A day says more than the month on a masthead.
        return next((date for date in placed if date.earliest == date.latest), placed[0])
    only = len({date.earliest for date in found.values()}) == 1
    return next(iter(lone.values())) if only else None


def is_row(line: str) -> bool:
    """Whether the line is three or more cells of a table."""
    return line.count("\t") + line.count("; ") > 1


def dateline(sentence: str) -> DateRange | None:
    """The date, if the sentence is there to give one, as "Paris, May 23, 1861." is."""
    if not re.search(r"\d{4}|\d\.\d\d?\.\d|年.{0,12}月", sentence[:_LONGEST_DATELINE]) or is_row(
        sentence
    ):
        return None
    for (start, end), date in find_dates(sentence[:_LONGEST_DATELINE]):
        before, after = simplified(sentence[:start]), simplified(sentence[end:])
        # A date that could be read two ways is wide, and still the record's own.
        if (_is_precise(date) or re.fullmatch(r"[\d/.-]{8,}", date.original)) and (
            _OWN_LABEL.search(before) or (_leads_to_date(before) and _follows_date(after))
        ):
            return date
    return None


def _leads_to_date(before: str) -> bool:
    """Only a place, an office or a formula of issue stands before a dateline's date."""
    if _OTHER_EVENT.search(before):
        return False
    if HAN.search(before):
        return len(before) <= 30 and not re.search(r"[。；：]|关于|根据|见|载", before)
    if _ISSUED.match(before):
        return True
    words = re.findall(r"[^\W\d_]+(?:-\w+)*", before)
    prose = any(word.islower() and not _JOINING_WORDS.fullmatch(word) for word in words)
    return not prose and not re.search(r"\w.* on (?:the )?$", before)


def _follows_date(after: str) -> bool:
    rest = _TRAILING.sub("", after, count=1)
    return bool((_AFTER_CHINESE if HAN.search(rest) else _AFTER_ENGLISH).match(rest))

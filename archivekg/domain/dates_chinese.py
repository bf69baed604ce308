"""Dates in Chinese: common-era, 民国 and reign years, in digits or numerals, solar or lunar."""

import re
from datetime import date, timedelta

from archivekg.domain.dates_calendar import (
    Days,
    Form,
    before_common_era,
    between,
    century,
    days,
    years,
)

# Each era's first year and its length. These count solar years.
_SOLAR_ERAS = {"民国": (1912, 188), "大正": (1912, 15), "昭和": (1926, 64), "康德": (1934, 12)}
# The Ming and Qing reigns, which count lunar years.
_REIGNS = {
    "洪武": (1368, 35), "建文": (1399, 4), "永乐": (1403, 22), "洪熙": (1425, 1),
    "宣德": (1426, 10), "正统": (1436, 14), "景泰": (1450, 8), "天顺": (1457, 8),
    "成化": (1465, 23), "弘治": (1488, 18), "正德": (1506, 16), "嘉靖": (1522, 45),
    "隆庆": (1567, 6), "万历": (1573, 48), "泰昌": (1620, 1), "天启": (1621, 7),
    "崇祯": (1628, 17), "天命": (1616, 11), "天聪": (1627, 10), "崇德": (1636, 8),
    "顺治": (1644, 18), "康熙": (1662, 61), "雍正": (1723, 13), "乾隆": (1736, 60),
    "嘉庆": (1796, 25), "道光": (1821, 30), "咸丰": (1851, 11), "同治": (1862, 13),
    "光绪": (1875, 34), "宣统": (1909, 3),
}  # fmt: skip
# Folding to simplified script one character at a time turns 乾 into 干.
_REIGNS["干隆"] = _REIGNS["乾隆"]
_ERAS = _SOLAR_ERAS | _REIGNS
_STEMS, _BRANCHES = "甲乙丙丁戊己庚辛壬癸", "子丑寅卯辰巳午未申酉戌亥"
# Typists and OCR put circles and the letter O for 〇.
_DIGITS = str.maketrans("〇○◯οоo零一二三四五六七八九壹贰叁肆伍陆柒捌玖", "0" * 7 + "123456789" * 2)
_TENS = str.maketrans({"拾": "十", "廿": "二十", "卅": "三十", "卌": "四十"})
_NAMED = {"元": 1, "正": 1, "冬": 11, "腊": 12}

_DIGIT = f"[\\d{''.join(map(chr, _DIGITS))}]"
_NUMERAL = f"(?:{_DIGIT}|[十拾廿卅卌百])"
_SMALL = rf"{_NUMERAL}{{1,3}}"
_FOUR = rf"(?:[1一壹]{_DIGIT}{{3}}|[2二贰][0〇○◯οоo零]{_DIGIT}{{2}})"
_CYCLE = f"[{_STEMS}][{_BRANCHES}]"
_TO = " ?[-~至到] ?"
_MONTH_DAY = (
    rf"(?: ?(?:\([^()]{{2,8}}\)|{_CYCLE})?的?(?P<lunar>[农阴旧夏]历)?[春夏秋冬]?(?P<leap>闰)?"
    rf" ?(?P<month>{_SMALL}|[元正冬腊]) ?(?:月|(?={_TO}{_SMALL}月))"
    rf"(?: ?(?P<early>初)?(?P<day>{_SMALL})(?(early)日?| ?(?:[日号]|(?={_TO}{_SMALL}日)|$)))?"
    rf"(?:{_TO}(?=.{{1,3}}[月日])(?:(?P<last_month>{_SMALL})月)?(?:(?P<last_day>{_SMALL})日)?)?)?"
)
# 2019年第12号 numbers a document.
_YEAR_MARK = r" ?年(?!代| ?第? ?\d+ ?号| ?第.{1,5}号)"
_ERA = f"(?:中华|大?[清明]朝?)?(?P<era>{'|'.join(_ERAS)})"


def _number(text: str | None) -> int:
    """Reads 38, 一九四九, 三十八, 卅八 and 一百零二."""
    if not text:
        return 0
    if text in _NAMED:
        return _NAMED[text]
    rest, total = text.translate(_TENS).translate(_DIGITS), 0
    for unit, value in (("百", 100), ("十", 10)):
        if unit in rest:
            count, _, rest = rest.partition(unit)
            total += int(count or 1) * value
    return total + int(rest or 0)


def _lunar(year: int, month: int, day: int) -> Days:
    """A range that holds the date whichever way that year's calendar fell.

    A lunar month is numbered for the solar term in it, which falls near the 21st of the next
    solar month. So it starts in the five weeks up to then, and a leap month just after.
    """
    if not month:
        return between(_lunar(year, 1, 0), _lunar(year, 12, 0))
    if day > 30:
        raise ValueError("no lunar month is that long")
    earliest = date(year, month, 17) + timedelta((day or 1) - 1)
    return earliest, date(year + month // 12, month % 12 + 1, 27) + timedelta((day or 30) - 1)


def _in_year(year: int, match: re.Match[str]) -> Days:
    part = match.groupdict().get
    month, day = _number(part("month")), _number(part("day"))
    lunar = (
        part("era") in _REIGNS
        or part("month") in ("正", "冬", "腊")
        or any(map(part, ("calendar", "lunar", "leap", "early")))
    )
    read = _lunar if lunar else days
    if not (part("last_month") or part("last_day")):
        return read(year, month, day)
    last_month = _number(part("last_month")) or month
    end = read(year + (last_month < month), last_month, _number(part("last_day")))
    return between(read(year, month, day), end)


def _common_era(match: re.Match[str]) -> Days:
    return _in_year(_number(match["year"]), match)


def _era_year(match: re.Match[str]) -> Days:
    first, length = _ERAS[match["era"]]
    count = _number(match["year"])
    if not 1 <= count <= length:
        raise ValueError("the era had no such year")
    return _in_year(first + count - 1, match)


def _cycle_year(match: re.Match[str]) -> Days:
    """光绪甲午 names a year of the sixty-year cycle. A reign that saw it twice covers both."""
    first, length = _REIGNS[match["era"]]
    found = [
        _in_year(year, match)
        for year in range(first, first + length)
        if _STEMS[(year - 4) % 10] + _BRANCHES[(year - 4) % 12] == match["cycle"]
    ]
    return between(min(found), max(found))


def _reign(match: re.Match[str]) -> Days:
    first, length = _REIGNS[match["era"]]
    return between(_lunar(first, 0, 0), _lunar(first + length - 1, 0, 0))


def _decade(match: re.Match[str]) -> Days:
    hundreds = match.groupdict().get("century")
    first = _number(match["decade"]) + (_number(hundreds) * 100 - 100 if hundreds else 0)
    return years(first, first + 9)


_REIGN = f"(?:大?[清明]朝?)?(?P<era>{'|'.join(_REIGNS)})"
_START = rf"(?<!{_NUMERAL})"
FORMS = (
    Form(
        rf"(?:公元|西元|(?P<calendar>[农阴旧夏]历))?{_START}(?P<year>{_FOUR}){_YEAR_MARK}{_MONTH_DAY}",
        _common_era,
    ),
    Form(rf"[公西]元 ?(?P<year>{_SMALL}|元){_YEAR_MARK}{_MONTH_DAY}", _common_era),
    Form(rf"(?P<year>[2-9]\d\d)年{_MONTH_DAY}", _common_era, alone=True),
    Form(rf"(?P<year>{_FOUR})", _common_era, alone=True),
    Form(rf"[公西]元前 ?{_NUMERAL}{{1,4}} ?(?:年{_MONTH_DAY}|世纪)", before_common_era),
    Form(rf"{_ERA} ?(?P<year>{_NUMERAL}{{1,5}}|元){_YEAR_MARK}{_MONTH_DAY}", _era_year),
    Form(rf"{_ERA} ?(?P<year>\d{{1,3}})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?!\d)", _era_year),
    Form(
        rf"(?:中华)?民国?前 ?(?P<year>{_SMALL}){_YEAR_MARK}{_MONTH_DAY}",
        lambda match: _in_year(1912 - _number(match["year"]), match),
    ),
    Form(rf"{_REIGN}(?P<cycle>{_CYCLE})年?{_MONTH_DAY}", _cycle_year),
    Form(rf"{_REIGN}年间", _reign),
    Form(rf"{_REIGN}朝?", _reign, alone=True),
    Form(rf"{_START}(?P<century>{_SMALL}) ?世纪 ?(?P<decade>{_NUMERAL}{{1,2}}) ?年代", _decade),
    Form(rf"{_START}(?P<decade>{_FOUR}) ?年代", _decade),
    Form(
        rf"{_START}(?P<century>[12]?\d|二?十?[一二三四五六七八九十]) ?世纪",
        lambda match: century(_number(match["century"])),
    ),
)

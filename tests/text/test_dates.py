from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from archivekg.domain.dates import find_dates, parse_date

QUICK = settings(max_examples=150, derandomize=True, deadline=None, database=None)


def days(text):
    found = parse_date(text)
    return found and f"{found.earliest} {found.latest}"


@pytest.mark.parametrize(
    "text",
    [
        "1949-10-01", "1949.10.1", "1949/10/1", "19491001", "[19491001]", "１９４９年１０月１日",
        "1949-10-01T23:59:59-08:00", "1949-10-01T15:00:00.000000Z", "1949:10:01 15:00:00\0",
        "D:19491001150000+08'00'", "D:19491001150000Z00'00'", "19491001T150000Z",
        "Sat, 1 Oct 1949 15:00:00 +0800 (CST)", "Sat, 01 Oct 1949 23:00:00 -2000",
        "Sat Oct  1 15:00:00 1949", "October 1, 1949", "Oct. 1st, 1949", "OCTOBER 1,1949",
        "1st of October, 1949", "the first day of October, in the year of our Lord 1949",
        "01-Oct-1949", "1OCT1949", "1949 October 1", "Saturday, October 1, 1949.",
        "1949年10月1日", "1949 年 10 月 1 日", "1949年10月1号", "一九四九年十月一日",
        "壹玖肆玖年拾月壹日",
        "民国38年10月1日", "中華民國三十八年十月一日", "民國卅八年十月一日", "民國38.10.01",
        "民国三十八年（1949）十月一日", "公元1949年10月1日下午3时", "昭和24年10月1日",
    ],
)  # fmt: skip
def test_one_day_in_many_forms(text):
    assert days(text) == "1949-10-01 1949-10-01"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("19490000", "1949-01-01 1949-12-31"),
        ("19490200", "1949-02-01 1949-02-28"),
        ("1861", "1861-01-01 1861-12-31"),
        ("c. 1861", "1861-01-01 1861-12-31"),
        ("[1861?]", "1861-01-01 1861-12-31"),
        ("spring of 1861", "1861-01-01 1861-12-31"),
        ("June, 1878", "1878-06-01 1878-06-30"),
        ("1905-06", "1905-06-01 1905-06-30"),
        ("23d of May, 1850", "1850-05-23 1850-05-23"),
        ("twenty-seventh of May, 1850", "1850-05-27 1850-05-27"),
        ("3 November 644 CE", "0644-11-03 0644-11-03"),
        ("641年3月2日", "0641-03-02 0641-03-02"),
        ("一九五○年六月", "1950-06-01 1950-06-30"),
        ("二〇〇二", "2002-01-01 2002-12-31"),
        ("一九三一年底", "1931-01-01 1931-12-31"),
        ("民国元年", "1912-01-01 1912-12-31"),
        ("民國一百零二年", "2013-01-01 2013-12-31"),
        ("民国前三年", "1909-01-01 1909-12-31"),
        ("光绪二十年（1894年）", "1894-01-17 1894-12-31"),
        ("1960's", "1960-01-01 1969-12-31"),
        ("mid-1850s", "1850-01-01 1859-12-31"),
        ("195-", "1950-01-01 1959-12-31"),
        ("[195?]", "1950-01-01 1959-12-31"),
        ("二十世纪五十年代", "1950-01-01 1959-12-31"),
        ("1950年代", "1950-01-01 1959-12-31"),
        ("the nineteenth century", "1800-01-01 1899-12-31"),
        ("二十一世纪", "2000-01-01 2099-12-31"),
        ("01/02/1950", "1950-01-02 1950-02-01"),
        ("13/02/1950", "1950-02-13 1950-02-13"),
        ("02/13/1950", "1950-02-13 1950-02-13"),
        ("1861–1865", "1861-01-01 1865-12-31"),
        ("1861-65", "1861-01-01 1865-12-31"),
        ("19490101-19501231", "1949-01-01 1950-12-31"),
        ("1949-10-01/1950-02-14", "1949-10-01 1950-02-14"),
        ("July 1-3, 1863", "1863-07-01 1863-07-03"),
        ("May 30 to June 2, 1863", "1863-05-30 1863-06-02"),
        ("1949年9月21日至30日", "1949-09-21 1949-09-30"),
        ("1949年12月30日至1月2日", "1949-12-30 1950-01-02"),
        ("1937年7月至1945年8月", "1937-07-01 1945-08-31"),
        ("1949年3-5月", "1949-03-01 1949-05-31"),
        ("Fri, 1 Jan 99 10:00:00 GMT", "1999-01-01 1999-01-01"),
    ],
)
def test_ranges(text, expected):
    assert days(text) == expected


@pytest.mark.parametrize(
    ("text", "day", "widest"),
    [
        ("宣统三年八月十九日", date(1911, 10, 10), 45),
        ("宣統三年十二月二十五日", date(1912, 2, 12), 45),
        ("光绪二十一年三月二十三日", date(1895, 4, 17), 45),
        ("道光二十二年七月二十四日", date(1842, 8, 29), 45),
        ("1949年农历八月初十", date(1949, 10, 1), 45),
        ("2023年闰二月初一", date(2023, 3, 22), 45),
        ("1985年正月初一", date(1985, 2, 20), 45),
        ("光绪甲午年", date(1894, 7, 25), 410),
        ("乾隆五十八年", date(1793, 9, 14), 410),
        ("清同治七年", date(1868, 7, 28), 410),
    ],
)
def test_a_lunar_date_gives_a_range_that_holds_the_day(text, day, widest):
    found = parse_date(text)
    assert found.earliest <= day <= found.latest
    assert (found.latest - found.earliest).days <= widest


@pytest.mark.parametrize(
    "text",
    [
        "", "May 3", "8th instant", "3月5日", "五十年代", "三十八年", "09年", "01/02/50", "’55",
        "0000:00:00 00:00:00", "00000000", "February 30, 1950", "1949-13-45", "19491301",
        "光绪四十年", "407 BCE", "1200 BC", "公元前1046年", "11983年4月13日", "9999",
        "No. 1949", "国发〔1985〕12号", "第1949号", "公告2019年第12号", "Z109-1949-10-12",
        "Executive Order 1861", "101-205",
    ],
)  # fmt: skip
def test_no_year_or_no_such_day_is_no_date(text):
    assert parse_date(text) is None


def test_running_text_gives_its_dates_and_not_its_numbers():
    text = (
        "Dispatch No. 1861 of May 23, 1861 names 1,500 men and $1950. In 1862 file A-1949-10-12 "
        "came; No. 12 June 1863. 國發〔1985〕12號於民國三十八年十月一日發出，"
        "檔號：1950-01-02，[19450815]。"
    )
    found = find_dates(text)
    assert [text[start:end] for (start, end), _ in found] == [
        "May 23, 1861", "1862", "June 1863", "民國三十八年十月一日", "[19450815]",
    ]  # fmt: skip
    assert all(text[start:end] == when.original for (start, end), when in found)


@QUICK
@given(st.dates(date(1000, 1, 1), date(2099, 12, 31)))
def test_any_day_is_read_back(day):
    forms = ("%Y-%m-%d", "%Y%m%d", "%B %d, %Y", "%d %b %Y", "%Y年%m月%d日", "%Y:%m:%d 12:00:00")
    assert {days(day.strftime(form)) for form in forms} == {f"{day} {day}"}
    either = parse_date(day.strftime("%d/%m/%Y"))
    assert either.earliest <= day <= either.latest


PIECES = (
    "1949 00 13 2 31 - / . [ ] May s İ ٣ "
    "年 月 日 至 十 百 廿 〇 元 初 闰 民国 光绪 甲午 公元 前 世纪 年代"
)


@QUICK
@given(st.lists(st.sampled_from([*PIECES.split(), " "]), max_size=9).map("".join))
def test_any_string_gives_an_ordered_range_or_nothing(text):
    for found in (parse_date(text), *(when for _, when in find_dates(text))):
        assert found is None or (found.earliest <= found.latest and found.original in text)

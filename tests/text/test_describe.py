import opencc
import pytest

from archivekg.domain.dates import parse_date
from archivekg.domain.records import Place, Reading, Segment
from archivekg.preprocessing.text.describe import describe
from archivekg.preprocessing.text.textrank import TERMS
from scripts.shared_data import rows

PROSE = "The delegates discussed the treaty of May 1, 1850 at length.\n"
CHINESE = "根据1980年5月1日的决定，各单位应当按时移交档案。\n"


def described(text, name="record.txt", kind="document", tagged=None, title=None, **segment):
    segments = [Segment(line, **segment) for line in text.split("\n")]
    reading = Reading(kind, segments, title=title, date=tagged and parse_date(tagged))
    return describe(reading, name)


def day(description):
    return description.date and str(description.date.earliest)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Department of State,Washington, May 16, 1861. (Received June 3, 1861.)\n" + PROSE,
            "1861-05-16",
        ),
        ("Port-au-Prince, May 5, 1882. Sir: " + PROSE, "1882-05-05"),
        ("MEMORANDUM\nTO: All staff\nDATE: 12 March 1974\n" + PROSE, "1974-03-12"),
        ("LONDON, May 3, 1961 — The cabinet met today.\n" + PROSE, "1961-05-03"),
        (PROSE * 40 + "Done at Geneva this 12th day of August 1949.", "1949-08-12"),
        ("2026年02月10日 07时41分\n" + CHINESE, "2026-02-10"),
        ("Paris, May 23, 1861, 5 p.m.\n" + PROSE, "1861-05-23"),
        ("01/02/1950\n" + PROSE, "1950-01-02"),
        (
            "国发〔1984〕12号\n"
            + CHINESE * 40
            + "国务院\n一九八五年三月二日\n办公厅1985年3月5日印发",
            "1985-03-02",
        ),
        (CHINESE * 40 + "深圳市档案馆 1985年3月2日\n附件\n" + CHINESE * 40, "1985-03-02"),
        ("论联合政府\n（一九四五年四月二十四日）\n" + CHINESE, "1945-04-24"),
        ("报告\n——2008年3月5日在第十一届全国人民代表大会上\n" + CHINESE, "2008-03-05"),
        (CHINESE + "中華民國三十八年一月五日", "1949-01-05"),
        ("新华社北京1998年1月1日电 代表团今天抵达。", "1998-01-01"),
    ],
)
def test_a_dateline_outranks_the_metadata_of_a_copy(text, expected):
    assert day(described(text, tagged="2020-01-01")) == expected


@pytest.mark.parametrize(
    "text",
    [
        PROSE,
        CHINESE,
        "1949年10月1日，毛泽东在北京宣告中央人民政府成立。",
        "2013年5月14日下午3时，民警在路口巡逻。",
        "李伦，1927年10月30日（农历十月初六），出生于芜湖。",
        "Name; Joined; Office\nSmith; 22 February 2011; London",
        "1949年10月1日在北京举行了开国大典。",
        "周恩来（1898年3月5日－1976年1月8日）\n" + CHINESE,
        "Abraham Lincoln (February 12, 1809 – April 15, 1865) was a lawyer.",
        "On May 3, 1861, Lincoln called for volunteers.",
        "Lincoln left Springfield on February 11, 1861.",
        "Treaty of September 3, 1783\n" + PROSE,
        "John Smith\nBorn May 3, 1820\nDeadline: May 4, 1900",
        "姓名：张三\n出生日期：1950年3月2日",
        "1949-10-01\tA\n1950-02-14\tB\n1951-05-23\tC",
        "国发〔1985〕12号\n档号：1950-01-02",
    ],
)
def test_a_date_that_is_only_mentioned_is_not_the_records(text):
    assert described(text).date is None
    assert day(described(text, kind="image", tagged="2001:02:03 10:00:00")) == "2001-02-03"


def test_a_mail_header_and_a_recordings_tag_outrank_a_quoted_dateline():
    text = "Paris, May 23, 1861.\n" + PROSE
    assert day(described(text, "letter.EML", tagged="2001-02-03")) == "2001-02-03"
    assert day(described(text, "tape.mp3", "audio", tagged="2001-02-03")) == "2001-02-03"


@pytest.mark.parametrize(
    ("name", "tagged", "expected"),
    [
        ("box 1/1949-10-01 开国大典.mp4", "2015-06-01", "1949-10-01"),
        ("IMG_20190501_123456.jpg", None, "2019-05-01"),
        ("minutes-1974_03_12-final.txt", None, "1974-03-12"),
        ("会议纪要19850302.doc", None, "1985-03-02"),
        ("agenda 2030-01-01.doc", "2015-06-01", "2015-06-01"),
        ("IMG_1949.jpg", None, None),
        ("Z109-19490101-003.pdf", None, None),
        ("国发〔1985〕12号.pdf", None, None),
    ],
)
def test_a_date_in_the_file_name(name, tagged, expected):
    assert day(described("", name, tagged=tagged)) == expected


def test_dates_of_diplomatic_letters(data):
    dated = [row for row in rows("text/frus/all")[1::4] if row["date"]]
    right = [str(day(described(row["text"]))).startswith(row["date"]) for row in dated]
    assert sum(right) / len(right) > 0.95


@pytest.mark.parametrize(
    ("line", "stamp"),
    [
        ("绝密", "绝密"),
        ("絕　密", "絕 密"),
        ("机密★10年", "机密★10年"),
        ("000012 機密★1年 国发〔1985〕12号", "機密★1年"),
        ("绝密★启用前", "绝密★启用前"),
        ("密级：秘密", "密级：秘密"),
        ("【秘密】", "秘密"),
        ("发文单位; 办公厅; 密级; 机密; 缓急; 特急", "密级; 机密"),
        ("TOP SECRET", "TOP SECRET"),
        ("S E C R E T", "S E C R E T"),
        ("SECRET//NOFORN", "SECRET//NOFORN"),
        ("[Confidential.]", "Confidential"),
        ("Classification: Secret", "Classification: Secret"),
        ("Office of Naval Intelligence\tCONFIDENTIAL", "CONFIDENTIAL"),
        ("CONFIDENTIAL\nTOP SECRET", "TOP SECRET"),
        *((line, None) for line in ("公开", "非密", "已解密", "密级：公开", "UNCLASSIFIED")),
        *(
            (line, None)
            for line in ("保守国家秘密", "这是一个秘密。", "秘密会议", "秘密。", "国家秘密法")
        ),
        *((line, None) for line in ("SECRET SERVICE", "SECRETARY", "It is a secret.", "secret.")),
        ("密级标注为“机密★10年”的文件，不得复制。", None),
        *(
            (line, None)
            for line in ("NOT CONFIDENTIAL", "3. Confidential", "CLASSIFIED", "No secret")
        ),
    ],
)
def test_stamps(line, stamp):
    assert described(f"{line}\n{PROSE}").stamp == stamp


def test_a_word_that_is_spoken_or_ends_a_wrapped_line_is_no_stamp():
    assert described("Secret", source="speech").stamp is None
    assert described("宇宙的\n秘密", continues=True).stamp is None
    assert described("000012\n秘密", continues=True).stamp == "秘密"


@pytest.mark.parametrize(
    ("given", "text", "title"),
    [
        ("Annual report", "Heading Here\n" + PROSE, "Annual report"),
        (
            "Microsoft Word - a1.doc",
            "No. 45\nMr. Seward to Mr. Pike.\n" + PROSE,
            "Mr. Seward to Mr. Pike.",
        ),
        (
            "无标题",
            "机密★10年\n国务院文件\n国发〔1985〕12号\n关于档案工作的通知\n" + CHINESE,
            "关于档案工作的通知",
        ),
        (None, "Paris, May 23, 1861.\nDear Sir,\n" + PROSE, "letter 7"),
        ("10811.exe", CHINESE, "letter 7"),
    ],
)
def test_titles(given, text, title):
    assert described(text, "box/letter 7.txt", title=given).title == title


def test_a_transcripts_first_line_is_no_title():
    spoken = described("Good Evening Everyone", "tape.mp3", "audio", place=Place(start=0, end=2))
    assert spoken.title == "tape"


def test_summary_and_keywords_follow_the_main_subject():
    found = described(
        "The weather in the harbor town was mild during that particular spring.\n"
        "The United States proposed a treaty on fisheries to the Canadian ministers.\n"
        "Canadian ministers doubted that a treaty would protect their coastal fisheries.\n"
        "A cook baked seven large apple pies with cinnamon.\n"
        "The United States signed the treaty after long talks about fisheries and tariffs."
    )
    assert found.summary_sentences == (1, 2, 4)
    assert found.summary == " ".join(found.text[slice(*found.sentences[i])] for i in (1, 2, 4))
    assert {"treaty", "fisheries", "United States"} <= set(found.keywords[:5])
    assert found.terms["fishery"] == 3
    assert "the" not in found.terms


def test_either_script_gives_the_same_terms_and_keeps_its_own_keywords(data):
    text = rows("text/government-work-reports/all")[0]["text"][:4000]
    plain, traditional = described(text), described(opencc.OpenCC("s2t").convert(text))
    assert len(plain.terms.keys() & traditional.terms.keys()) > 0.95 * len(plain.terms)
    assert "经济" in "".join(plain.keywords)
    assert "經濟" in "".join(traditional.keywords)


def test_a_book_is_summarised_from_all_its_length(data):
    speeches = [row["text"] for row in rows("text/state-of-the-union/all")[:20]]
    found = described("\n".join(speeches))
    assert len(found.text) > 500_000
    assert len(found.summary_sentences) == 3
    assert len(found.terms) == TERMS
    assert all(
        found.text[slice(*found.sentences[i])] in found.summary for i in found.summary_sentences
    )


@pytest.mark.parametrize("text", ["", "1949", "the", "档案", "Archive"])
def test_a_record_with_next_to_no_text(text):
    found = described(text)
    assert (found.text, found.summary, found.title) == (text, text, "record")

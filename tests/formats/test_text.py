import json
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from archivekg.domain.errors import UnreadableFile
from archivekg.preprocessing.documents.wrapping import continuations
from archivekg.preprocessing.text.compose import compose

SIMPLIFIED = [
    "关于詹天佑的生平",
    "詹天佑生于广东省南海县，幼年赴美国留学，后来毕业于耶鲁大学。他回国以后，在福州船政学堂学习，"
    "又主持修建了京张铁路。",
    "京张铁路在1909年建成通车，是中国人自己设计并施工的第一条干线铁路，连接北京和张家口两地。",
]
TRADITIONAL = ["詹天佑生於廣東省南海縣，幼年赴美國留學，後來畢業於耶魯大學。"]
ENGLISH = [
    "The Life of Yung Wing",
    "Yung Wing was born near Macao in 1828, and sailed for New York with Samuel Robbins Brown. "
    "He graduated from Yale College in 1854, and went home to China in that year.",
    "In 1872 he brought the first students of the Chinese Educational Mission to Hartford, "
    "Connecticut, where Joseph Twichell befriended them.",
]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("lines", "encoding"),
    [
        *((SIMPLIFIED, name) for name in ("utf-8-sig", "gb18030", "utf-16", "utf-16-be")),
        (["刘𬱖是一位档案工作者，他的名字里有一个罕见的字。"], "gb18030"),
        (TRADITIONAL, "big5"),
        (["The café’s owner, José, wrote to the consul — twice."], "cp1252"),
    ],
)
def test_encodings_and_line_ends_change_nothing(texts, lines, encoding, newline):
    assert texts((newline.join(lines) + newline).encode(encoding)) == lines


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_mixed_encodings_are_refused_rather_than_garbled(read, encoding):
    with pytest.raises(UnreadableFile, match="mixes encodings"):
        read((SIMPLIFIED[1] * 3).encode(encoding) + b"\xff\n" + SIMPLIFIED[2].encode(encoding))


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize(
    ("paragraphs", "width"),
    [
        (ENGLISH, 40),
        (ENGLISH, 60),
        (ENGLISH, 80),
        (SIMPLIFIED, 16),
        (SIMPLIFIED, 25),
        (SIMPLIFIED, 38),
    ],
)
def test_wrapped_lines_are_rejoined(read, paragraphs, width, gap):
    wrapped = gap.join(textwrap.fill(paragraph, width) for paragraph in paragraphs)
    assert compose(read(wrapped).segments)[0] == "\n".join(paragraphs)


@pytest.mark.parametrize(
    "lines",
    [
        ["关于召开第三届全国档案工作会议的通知", "会议定于五月在北京举行。"],
        [
            "关于召开全国档案工作会议的通知稿件",
            "关于调整机关档案保管期限的请示报告",
            "关于移交历史档案的函",
        ],
        [
            "一、各单位应当在五月以前，将名单报送本局",
            "二、各单位应当在六月以前，将目录报送本局",
            "三、其他",
        ],
        [
            "We have met the main targets for the year.",
            "We have kept prices stable in all regions.",
            "We go on.",
        ],
        ["- letters from the legation, with enclosures", "- telegrams from the consuls, in cipher"],
        ["Department of State,", "Washington, April 10, 1861.", ENGLISH[1]],
    ],
)
def test_headings_lists_and_whole_sentences_stay_apart(lines):
    assert not any(continuations(lines))


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.text("ab A.,。中-1 ", max_size=50), max_size=8))
def test_nothing_runs_on_from_or_into_a_blank_line(lines):
    for index, continues in enumerate(continuations(lines)):
        assert not continues or (index and lines[index - 1].strip() and lines[index].strip())


def test_a_form_feed_turns_the_page(read):
    segments = read("First page.\n\fSecond page.\n").segments
    assert [(s.text, s.place.page) for s in segments] == [("First page.", 1), ("Second page.", 2)]


def test_prose_that_resembles_other_formats_stays_as_written(texts):
    for lines in (
        ["Washington, April 10.", "Sir, I have your letter.", "Yours, Seward."],
        ["From: Mr. Seward", "To: Mr. Adams", "Subject: Blockade"],
        ["From Washington we went on at 10:30 that day.", "Then it rained."],
        ["BMW opened a plant.", "Mortality was lower (p < 0.05**, n > 30**)."],
        ["[Confidential]", "<Translation> The note was sent."],
    ):
        assert texts("\n".join(lines)) == lines


@pytest.mark.parametrize("prefix", ["", "名册\n\n"])
@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_a_table_gives_a_segment_a_row(texts, delimiter, prefix):
    rows = [
        ("档号", "题名", "年"),
        ("007", '"甲, 乙\n丙"', "1959"),
        ("008", "<p>丁</p>", ""),
        ("", "", ""),
        ("009", "戊", "1960"),
    ]
    table = prefix + "\r\n".join(map(delimiter.join, rows))
    assert texts(table)[-4:] == [
        "档号; 题名; 年",
        "007; 甲, 乙 丙; 1959",
        "008; 丁",
        "009; 戊; 1960",
    ]


def test_excel_names_its_delimiter(texts):
    assert texts("sep=;\nname;share\nLi;1,5\n") == ["name; share", "Li; 1,5"]


@pytest.mark.parametrize(
    "subtitles",
    [
        "1\r\n00:00:01,500 --> 00:00:03,000\r\n<i>詹天\r\n佑</i>\r\n\r\n"
        "2\r\n01:00:04,000 --> 01:00:05,000\r\nA & B\r\n1909\r\n",
        "WEBVTT\n\nfirst\n00:01.500 --> 00:03.000 align:start\n<v Li>詹天佑</v>\n\nNOTE check\n\n"
        "second\n01:00:04.000 --> 01:00:05.000\nA &amp; B<01:00:04.500><c> 1909</c>\n",
        "[Script Info]\nScriptType: v4.00+\n\n[Events]\n"
        "Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\n"
        "Dialogue: 0,1:00:04.00,1:00:05.00,Default,,0,0,0,,A & B\\N1909\n"
        "Comment: 0,0:00:00.00,0:00:01.00,Default,,0,0,0,,check this\n"
        "Dialogue: 0,0:00:01.50,0:00:03.00,Default,,0,0,0,,{\\i1}詹天佑\n",
    ],
    ids=["srt", "vtt", "ass"],
)
def test_subtitles_keep_their_timecodes(read, subtitles):
    cues = [(s.text, s.place.start, s.place.end, s.source) for s in read(subtitles).segments]
    assert cues == [("詹天佑", 1.5, 3.0, "subtitle"), ("A & B 1909", 3604.0, 3605.0, "subtitle")]


def test_roll_up_captions_give_each_line_once(texts):
    cues = "00:01.000 --> 00:02.000\none\ntwo\n\n00:02.000 --> 00:03.000\ntwo\nthree\n"
    assert texts(f"WEBVTT\n\n{cues}") == ["one two", "three"]


def test_a_cord19_paper_is_read_without_its_bibliography(read):
    paper = {
        "metadata": {
            "title": "On Bats",
            "authors": [{"first": "A", "middle": ["B"], "last": "Li"}],
        },
        "abstract": [{"text": "In brief.", "section": "Abstract"}],
        "body_text": [{"text": text, "section": "Methods"} for text in ("One.", "Two.")],
        "ref_entries": {"FIGREF0": {"text": "A cave."}},
        "bib_entries": {"BIBREF0": {"title": "Another work"}},
    }
    reading = read(json.dumps(paper))
    assert (reading.title, reading.source) == ("On Bats", "A B Li")
    assert [segment.text for segment in reading.segments] == [
        *("On Bats", "A B Li", "Abstract", "In brief.", "Methods", "One.", "Two.", "A cave.")
    ]


def test_other_json_gives_its_strings(texts):
    assert texts('{"a": "one", "b": [2, {"c": "three"}]}\n{"a": "four"}') == [
        "one",
        "three",
        "four",
    ]


def test_damaged_json_names_the_line(read):
    with pytest.raises(UnreadableFile, match="damaged at line 2"):
        read('{"body_text": [\n{"text": "cut sh')

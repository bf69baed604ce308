import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from archivekg.domain.records import Place, Segment
from archivekg.preprocessing.text.cleaning import clean, clean_text
from archivekg.preprocessing.text.compose import compose
from archivekg.preprocessing.text.furniture import defer_furniture


def paragraph(*lines):
    return [Segment(line, continues=index > 0) for index, line in enumerate(lines)]


def pages(*texts):
    return [
        Segment(line, Place(page=page))
        for page, text in enumerate(texts, 1)
        for line in text.split("\n")
    ]


def cues(*timed):
    return [Segment(text, Place(start=start, end=start + 2), "subtitle") for start, text in timed]


@pytest.mark.parametrize(
    ("raw", "cleaned"),
    [
        ("\ufeffThe o\ufb03ce\x00 of Con\xadgre\u200bſs\xa0 met", "The office of Congress met"),
        ("中 华 人 民 共 和 国 ， 1949 年 10 月", "中华人民共和国，1949年10月"),
        ("中華民國 Foreign Office 檔案", "中華民國 Foreign Office 檔案"),
        ("毛泽东   周恩来\t朱德", "毛泽东\u3000周恩来\t朱德"),
        ("通\u3000\u3000知", "通知"),
        ("⼈⺠⽇报", "人民日报"),
        ("Contents ........ 5 (cid:12)", "Contents 5"),
        ("Cafe\u0301: ½ of 10 m², ①（甲）…", "Café: ½ of 10 m², ①（甲）…"),
        ("대한 민국 می\u200cخواهم", "대한 민국 می\u200cخواهم"),
    ],
)
def test_cleaning_keeps_what_was_written(raw, cleaned):
    assert clean_text(raw) == cleaned


def test_junk_segments_go_and_leave_no_false_join():
    segments = [Segment("Heading"), *paragraph("-----", "正文", "。"), Segment(" \u200b")]
    assert compose(clean(segments))[0] == "Heading\n正文。"


def test_a_subtitles_space_is_a_pause():
    assert clean(cues((0, "各位观众 晚上好")))[0].text == "各位观众\u3000晚上好"


@pytest.mark.parametrize(
    ("lines", "text"),
    [
        (("周恩", "来到了北京"), "周恩来到了北京"),
        (("成立于1949", "年"), "成立于1949年"),
        (("William H.", "Seward"), "William H. Seward"),
        (("in Wash-", "ington"), "in Washington"),
        (("in Wash\xad", "ington"), "in Washington"),
        (("WASH-", "INGTON"), "WASHINGTON"),
        (("Anglo-", "American"), "Anglo-American"),
        (("1861-", "1865"), "1861-1865"),
        (("self-", "government"), "self-government"),
        (("commander-in-", "chief"), "commander-in-chief"),
        (("Chiang Kai-", "shek"), "Chiang Kai-shek"),
        (("In Lon-", "don"), "In London"),
        (("to-day and to-", "day"), "to-day and to-day"),
    ],
)
def test_lines_of_a_paragraph_run_on(lines, text):
    assert compose(clean(paragraph(*lines)))[0] == text


@pytest.mark.parametrize(
    ("first", "second", "joint"),
    [
        ("The note was handed on the same day to the Secretary of", "State, who read it.", " "),
        ("The note was handed on the very same day to Mr.", "Seward, who read it.", " "),
        ("出席今天会议并发表讲话的有国务院总理周恩", "来，以及各部部长。", ""),
        ("The note was handed on the same day to the Secretary.", "He read it.", "\n"),
        ("Results of the survey of the provincial archives", "Next steps", "\n"),
        ("出席今天会议并发表讲话的有国务院各部部长", "二、会议的决定，及其执行", "\n"),
        ("John Smith", "The next letter came, at last.", "\n"),
    ],
)
def test_a_sentence_runs_over_a_page_break(first, second, joint):
    assert compose(pages(first, second))[0] == first + joint + second


def test_page_numbers_and_running_heads_wait_for_the_sentence():
    segments = pages(
        "FOREIGN RELATIONS\nThe note was handed on the same day to the Secretary of\n- 1 -",
        "FOREIGN RELATIONS\nState, who read it.\nHe agreed.\n- 2 -",
    )
    assert compose(defer_furniture(segments))[0].split("\n") == [
        "FOREIGN RELATIONS",
        "The note was handed on the same day to the Secretary of State, who read it.",
        "- 1 -",
        "FOREIGN RELATIONS",
        "He agreed.",
        "- 2 -",
    ]


def test_a_sentence_runs_over_cues_but_not_over_a_pause_or_a_new_speaker():
    segments = cues(
        (0, "Nixon met"), (2, "Zhou Enlai."), (4, "Then"), (20, "Later"), (22, "- Who is it?")
    )
    assert compose(segments)[0] == "Nixon met Zhou Enlai.\nThen\nLater\n- Who is it?"


def test_cues_without_punctuation_do_not_run_on_for_ever():
    text, _ = compose(cues(*((2 * n, "我们继续往前走") for n in range(100))))
    assert 14 <= max(map(len, text.split("\n"))) <= 100


SEGMENTS = st.builds(
    Segment,
    st.text("Ab 1-.\xad\u200b\n\t字。", max_size=8),
    st.builds(Place, st.integers(1, 3)),
    continues=st.booleans(),
)


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.lists(SEGMENTS, max_size=8))
def test_every_segment_is_found_at_its_span(raw):
    cleaned = clean(raw)
    assert clean(cleaned) == cleaned
    segments = defer_furniture(cleaned)
    assert sorted(s.text for s in segments) == sorted(s.text for s in cleaned)
    text, spans = compose(segments)
    assert spans == sorted(spans)
    for segment, (start, end) in zip(segments, spans, strict=True):
        assert segment.text in (text[start:end], text[start:end] + "-")

"""Merging speech with on-screen text, with the real language models."""

import random
from itertools import pairwise

import pytest

from archivekg.domain.records import Place, Segment
from archivekg.domain.settings import Settings
from archivekg.preprocessing.video.merge import merge
from archivekg.preprocessing.video.reader import read_recording

# Any attempt to load a language model fails with these.
NO_MODEL = Settings(zh_encoder="/no/such/model")


def heard(text, start=0, end=4, confidence=0.88):
    return Segment(text, Place(start=start, end=end), "speech", confidence)


def seen(text, start=0, end=4, confidence=0.93):
    return Segment(text, Place(None, (0, 0, 90, 20), start, end), "screen", confidence)


def test_agreement_needs_no_model_and_keeps_both_witnesses():
    speech, lines = (
        heard("他来到北京，参加会议。"),
        [seen("他來到北京", 0, 2), seen("參加會議", 2, 4)],
    )
    [merged] = merge([speech], lines, NO_MODEL)
    assert (merged.text, merged.source) == (speech.text, "merged")
    assert merged.witnesses == (speech, *lines)


def test_each_side_mends_the_other():
    speech, line = heard("这个问题需要我们一起讨轮。"), seen("这个间题需要我们一起讨论")
    assert merge([speech], [line], Settings())[0].text == "这个问题需要我们一起讨论。"


def test_english_is_mended_too():
    speech = heard("The president signed the piece treaty on Monday.")
    line = seen("The presidcnt signed the peace treaty on Monday")
    [merged] = merge([speech], [line], Settings())
    assert merged.text == "The president signed the peace treaty on Monday."


def test_a_clear_subtitle_wins_even_with_a_rare_name():
    speech, line = heard("网络上对左眼进行批判。"), seen("网络上对佐野进行了批判", confidence=0.999)
    assert merge([speech], [line], Settings())[0].text == "网络上对佐野进行了批判。"


def test_numbers_are_spelt_as_on_the_screen():
    speech, line = heard("他以4比2击败了对手。"), seen("他以四比二击败了对手")
    assert merge([speech], [line], NO_MODEL)[0].text == "他以四比二击败了对手。"


def test_a_line_over_two_sentences_joins_them():
    speech = [heard("好的。", 0, 1), heard("我们走吧。", 1, 3), heard("再见。", 9, 10)]
    merged = merge(speech, [seen("好的 我们走吧", 0, 3)], NO_MODEL)
    assert [(s.text, s.place.start, s.place.end) for s in merged] == [
        ("好的。我们走吧。", 0, 3),
        ("再见。", 9, 10),
    ]


@pytest.mark.parametrize(
    "line",
    [
        seen("中央电视台"),
        seen("He came to Beijing"),
        seen("他来到北京", 60, 64),
        seen("他来到北京", 0, 300),
    ],
    ids=["other words", "a translation", "another time", "a standing title"],
)
def test_text_that_is_no_subtitle_stays_apart(line):
    speech = heard("他来到北京。")
    assert merge([speech], [line], NO_MODEL) == [speech, line]


@pytest.mark.parametrize("seed", range(10))
def test_every_segment_survives_once_however_lines_cut_the_speech(seed):
    chance = random.Random(seed)
    text = "".join(chance.choices("天地人山水火木金土日月", k=80))

    def cut(make):
        ends = [0, *sorted(chance.sample(range(4, 80, 4), 8)), 80]
        return [make(text[a:b], a / 4, b / 4) for a, b in pairwise(ends)]

    speech, lines = cut(heard), cut(seen)
    merged = merge(speech, lines, NO_MODEL)
    assert "".join(segment.text for segment in merged) == text
    assert sorted(map(repr, speech + lines)) == sorted(repr(w) for s in merged for w in s.witnesses)


def test_a_subtitled_film_comes_out_as_its_subtitles_say(engines, video):
    reading = read_recording(video / "zh/animation_subtitled_3s.mp4", engines)
    merged = [segment for segment in reading.segments if segment.source == "merged"]
    assert "你们接着善后" in merged[-1].text
    assert {witness.source for witness in merged[-1].witnesses} == {"speech", "screen"}

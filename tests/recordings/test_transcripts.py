"""What happens to Whisper's output: languages, hints, sentences."""

import pytest

from archivekg.preprocessing.speech.hints import Hints, respell
from archivekg.preprocessing.speech.languages import decide
from archivekg.preprocessing.speech.sentences import Word, sentences


def spoken(language, *stretches):
    """Words of 0.3 seconds, from stretches given as a start and a list of words."""
    for start, words in stretches:
        stretch = (start, start + 0.3 * len(words))
        for index, word in enumerate(words):
            yield Word(word, start + 0.3 * index, start + 0.3 * (index + 1), 0.9, language, stretch)


def texts(words):
    return [segment.text for segment in sentences(words)]


def test_pauses_punctuate_mandarin():
    words = spoken("zh", (0, "他來了"), (1.4, "我們開會"), (4, ["好", "嗎?"]), (5, ["3.5", "米"]))
    assert texts(words) == ["他来了我们开会。", "好吗？", "3.5米。"]
    assert texts(spoken("zh", (0, "说" * 30), (9.4, "好的"))) == ["说" * 30 + "，好的。"]


def test_a_stop_at_a_window_edge_does_not_break_a_sentence():
    words = spoken("en", (0, [" Mr.", " Lee", " came."]), (1.2, [" and", " left.", " Yes."]))
    assert texts(words) == ["Mr. Lee came, and left.", "Yes."]


def test_an_endless_sentence_is_cut_into_continuing_parts():
    segments = list(sentences(spoken("en", (0, [" on"] * 200))))
    assert all(s.place.end - s.place.start <= 20.01 for s in segments)
    assert [s.continues for s in segments] == [False] + [True] * (len(segments) - 1)
    assert sum(len(s.text.split()) for s in segments) == 200


def test_a_doubtful_stretch_follows_its_neighbours():
    def heard(en=0.0, zh=0.0, cy=0.0):
        return {"en": en, "zh": zh, "cy": cy}

    window = [heard(zh=0.99), heard(cy=0.7, en=0.2, zh=0.1), heard(en=0.95)]
    assert decide(window, [4, 2, 3], None) == ["zh", "en", "en"]
    assert decide([heard(en=0.5, zh=0.4)], [0.5], "zh") == ["zh"]
    assert decide([heard(cy=0.97)], [6], "en") == ["cy"]


@pytest.mark.parametrize(
    ("text", "prompted", "expected"),
    [
        ("范小轩与大家过生日", "范晓萱与大家过生日", "范晓萱与大家过生日"),
        ("Then Dean Atchison spoke.", "Then Dean Acheson spoke.", "Then Dean Acheson spoke."),
        ("It was Dean Atchison's.", "It was Dean Acheson's.", "It was Dean Acheson's."),
        # Whisper kept its own spelling, only echoed the prompt, or wrote an unspoken name.
        ("他的理想很大", "他的理想很大", "他的理想很大"),
        ("他的理想很大", "李想。他的理想很大", "他的理想很大"),
        ("They spoke.", "Dean Acheson spoke.", "They spoke."),
    ],
)
def test_a_name_only_replaces_words_that_sound_like_it(text, prompted, expected):
    hints = Hints(["范曉萱", "李想", "Dean Acheson", "", "…"])
    assert respell(text, hints.respellings(text), prompted) == expected


def test_few_names_are_offered_however_many_are_known():
    hints = Hints(f"Jon Smith{number}" for number in range(30_000))
    assert len(hints.respellings("John Smith " * 20)) == 6

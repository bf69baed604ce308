"""Groups timed words into sentence-sized segments."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from statistics import fmean

from archivekg.domain.records import Place, Segment
from archivekg.domain.script import HAN_RANGES, simplified
from archivekg.preprocessing.text.sentences import split_sentences

# A pause of this many seconds ends a sentence in any language.
_LONG_PAUSE = 2.0
# Where Mandarin comes without punctuation, these pauses stand for a full stop and a comma.
_STOP_PAUSE, _COMMA_PAUSE = 0.7, 0.3
# A mark in the wrong place breaks a name, so none follows a mere blip of sound, and a comma only
# ends a long run of characters.
_BLIP, _LONG_RUN = 0.25, 20
_LONGEST_SEGMENT = 20.0
_HALF_WIDTH = re.compile(rf"(?<=[{HAN_RANGES}])[,.?!;:]|[,?!;]$(?<!\d,)")
_FULL_STOP = re.compile(r"(?<=[a-z]{3})\.+$")
_FULL_WIDTH = str.maketrans(",.?!;:", "，。？！；：")


@dataclass(frozen=True, slots=True)
class Word:
    """`text` carries its leading space and trailing punctuation."""

    text: str
    start: float
    end: float
    probability: float
    language: str
    # When the voice starts and stops in the stretch that holds the word.
    stretch: tuple[float, float]


def sentences(words: Iterable[Word]) -> Iterator[Segment]:
    for passage in _passages(words):
        passage = _to_the_pauses(passage)
        if passage[0].language == "zh":
            passage = _written_as_mandarin(passage)
        else:
            passage = [*map(_without_false_stop, passage, passage[1:]), passage[-1]]
        for sentence in _sentences(passage):
            for index, part in enumerate(_bounded(sentence)):
                yield Segment(
                    "".join(word.text for word in part).replace("\ufffd", "").strip(),
                    Place(start=round(part[0].start, 2), end=round(part[-1].end, 2)),
                    "speech",
                    round(fmean(word.probability for word in part), 3),
                    continues=index > 0,
                )


def _pause(before: Word, after: Word) -> float:
    return max(after.stretch[0] - before.stretch[1], 0.0)


def _passages(words: Iterable[Word]) -> Iterator[list[Word]]:
    """Runs of one language without a long pause."""
    passage: list[Word] = []
    for word in words:
        if passage and (
            word.language != passage[-1].language or _pause(passage[-1], word) >= _LONG_PAUSE
        ):
            yield passage
            passage = []
        passage.append(word)
    if passage:
        yield passage


def _to_the_pauses(words: Sequence[Word]) -> list[Word]:
    """Beside a pause, the voice detector knows the time better than Whisper's attention does."""
    stretches = [None, *(word.stretch for word in words), None]
    return [
        replace(
            word,
            start=word.start if before == word.stretch else word.stretch[0],
            end=word.end if after == word.stretch else word.stretch[1],
        )
        for before, word, after in zip(stretches, words, stretches[2:], strict=False)
    ]


def _without_false_stop(word: Word, following: Word) -> Word:
    """Whisper ends a window with a full stop even in mid-sentence; a small letter shows that."""
    runs_on = word.stretch != following.stretch and following.text.lstrip()[:1].islower()
    return replace(word, text=_FULL_STOP.sub(",", word.text)) if runs_on else word


def _written_as_mandarin(words: Sequence[Word]) -> list[Word]:
    pauses = [*(_pause(*pair) for pair in pairwise(words)), 0.0]
    written, run = [], 0
    for word, pause in zip(words, pauses, strict=True):
        text = _HALF_WIDTH.sub(lambda mark: mark[0].translate(_FULL_WIDTH), simplified(word.text))
        stops = pause >= _STOP_PAUSE and word.stretch[1] - word.stretch[0] > _BLIP
        if (stops or word is words[-1]) and (text[-1].isalnum() or text[-1] in "，、"):
            text = text.rstrip("，、") + "。"
        elif pause >= _COMMA_PAUSE and run >= _LONG_RUN and text[-1].isalnum():
            text += "，"
        run = run + len(text) if text[-1].isalnum() else 0
        written.append(replace(word, text=text))
    return written


def _sentences(words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    ends = list(accumulate(len(word.text) for word in words))
    first = 0
    for _, end in split_sentences("".join(word.text for word in words))[:-1]:
        last = bisect_left(ends, end) + 1
        if first < last < len(words):
            yield words[first:last]
            first = last
    yield words[first:]


def _bounded(words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    """Cuts a very long sentence at its best breaks, so that a citation stays near its words."""
    while len(words) > 1 and words[-1].end - words[0].start > _LONGEST_SEGMENT:
        cut = _best_break(words)
        yield words[:cut]
        words = words[cut:]
    yield words


def _best_break(words: Sequence[Word]) -> int:
    def merit(cut: int) -> float:
        before, after = words[cut - 1], words[cut]
        filled = (before.end - words[0].start) / _LONGEST_SEGMENT
        punctuated = not before.text[-1].isalnum()
        return filled + punctuated + _pause(before, after) if filled <= 1 else -1

    return max(range(1, len(words)), key=merit)

"""Packs one recording's stretches of speech into the windows that Whisper hears."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, islice

import numpy as np

from archivekg.preprocessing.speech.sound import Samples, Sound, amplified
from archivekg.preprocessing.speech.voice import Stretch, downmix, stretches

# Half of Whisper's 30 seconds: attention costs the square of the length, in the encoder and at
# every step of the decoder, while the words gain little from context further away than this.
_SECONDS = 15.0
# Any longer pause is as good a place to end a window.
_CLEAR_PAUSE = 0.6
_WORD_ENDING = 0.25
_LONGEST_CLIP = 30.0
_FAINT = 0.02


class Window:
    """Stretches joined end to end, without the silences between them."""

    def __init__(self, stretches: Sequence[Stretch]) -> None:
        self.stretches = stretches
        ends = list(accumulate(stretch.seconds for stretch in stretches))
        self.seconds = ends[-1]
        # Where each stretch starts in the window.
        self.starts = [0.0, *ends[:-1]]

    def samples(self) -> Samples:
        return amplified(np.concatenate([stretch.sound.samples for stretch in self.stretches]))

    def parts(self) -> list[tuple[float, float]]:
        """Where each stretch starts and ends in the window."""
        pairs = zip(self.starts, self.stretches, strict=True)
        return [(start, start + stretch.seconds) for start, stretch in pairs]

    def voiced(self, start: float, end: float) -> list[float]:
        """How much of each stretch's voice lies in a part of the window; negative if apart."""
        return [
            min(end + shift, stretch.offset) - max(start + shift, stretch.onset)
            for stretch, shift in zip(self.stretches, self._shifts(), strict=True)
        ]

    def locate(self, start: float, end: float) -> tuple[Stretch, float, float]:
        """The stretch that holds a word of the window, and the word's true times."""
        # Whisper counts a pause as part of the word after it, so the word's end is what tells.
        index = int(np.argmax(self.voiced(max(start, end - _WORD_ENDING), end)))
        stretch, shift = self.stretches[index], self._shifts()[index]
        start, end = (min(max(t + shift, stretch.onset), stretch.offset) for t in (start, end))
        return stretch, start, end

    def _shifts(self) -> list[float]:
        return [s.sound.start - start for s, start in zip(self.stretches, self.starts, strict=True)]


class Clip(Window):
    """A whole short recording, silences and all. Its words have little context to lean on, so it
    is heard just as Whisper was trained to hear: uncut, and padded to full length."""

    def __init__(self, stretches: Sequence[Stretch], sound: Sound) -> None:
        self.stretches = stretches
        self.seconds = sound.end - sound.start
        self.starts = [stretch.sound.start - sound.start for stretch in stretches]
        self._sound = sound

    def samples(self) -> Samples:
        return amplified(downmix(self._sound.samples), _FAINT)


def windows(blocks: Iterable[Sound]) -> Iterator[Window]:
    blocks = iter(blocks)
    first = list(islice(blocks, 2))
    if len(first) != 1 or first[0].end - first[0].start > _LONGEST_CLIP:
        yield from pack(stretches(chain(first, blocks)))
    elif voiced := list(stretches(first)):
        yield Clip(voiced, first[0])


def pack(voiced: Iterable[Stretch]) -> Iterator[Window]:
    waiting: list[Stretch] = []
    for stretch in voiced:
        waiting.append(stretch)
        while len(waiting) > 1 and sum(s.seconds for s in waiting) > _SECONDS:
            cut = _best_cut(waiting)
            yield Window(waiting[:cut])
            waiting = waiting[cut:]
    if waiting:
        yield Window(waiting)


def _best_cut(stretches: Sequence[Stretch]) -> int:
    """Prefers a clear pause, which is likely to end a sentence, and then a full window."""
    filled = Window(stretches).starts

    def merit(cut: int) -> float:
        pause = stretches[cut].onset - stretches[cut - 1].offset
        return min(pause / _CLEAR_PAUSE, 1.0) + filled[cut] / _SECONDS

    return max(range(1, len(stretches)), key=merit)

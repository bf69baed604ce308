"""Transcribes one recording's sound, each stretch in its own language."""

import re
import zlib
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby, islice, pairwise

from archivekg.domain.records import Segment
from archivekg.domain.script import HAN_RANGES
from archivekg.domain.settings import Settings, thread_budget
from archivekg.preprocessing.speech import languages
from archivekg.preprocessing.speech.convert import prepare
from archivekg.preprocessing.speech.hints import Hints, respell
from archivekg.preprocessing.speech.sentences import Word, sentences
from archivekg.preprocessing.speech.sound import Sound
from archivekg.preprocessing.speech.voice import Stretch
from archivekg.preprocessing.speech.whisper import FRAME_RATE, Decoded, Encoded, Piece, Whisper
from archivekg.preprocessing.speech.windows import Clip, Window, windows

# The decoder's time goes into reading its weights, which a batch does once for all.
_BATCH = 6
# For the same reason, beam search costs little more than greedy search on a window by itself.
# It does not help English in short windows.
_BEAMS = 5
# Whisper continues in the style of its prompt: here simplified script, with punctuation. That
# costs a few errors, so sound as short as one sentence goes without.
_PROMPTS = {"zh": "以下是普通话的句子。"}
_ONE_SENTENCE = 8.0
# Whisper's own marks of a failed decoding: text that compresses too well, and unlikely text.
_REPETITIVE, _UNLIKELY = 2.4, -1.0
# Where Whisper thinks that nobody speaks, only text that it is sure of is believed.
_NO_SPEECH, _SURE = 0.6, -0.35
# People do repeat themselves, but a short window's decoder does so more often.
_SAID_TWICE = re.compile(rf"([{HAN_RANGES}]{{5,}}|\w.{{15,}})\W*\1", re.IGNORECASE)
# No word lasts this many seconds: speech was skipped there.
_SKIPPED = 2.5
# Nobody says this many words in this many seconds.
_CRAMMED_WORDS, _CRAMMED = 4, 0.15


@dataclass(slots=True)
class Transcript:
    segments: list[Segment] = field(default_factory=list)
    # When a voice was heard but its words could not be made out.
    unclear: list[float] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class _Heard:
    window: Window
    encoded: Encoded
    language: str


class Recognizer:
    def __init__(self, settings: Settings, hints: Iterable[str] = ()) -> None:
        self._settings = settings
        self._hints = Hints(hints)

    @cached_property
    def _whisper(self) -> Whisper:
        """Loaded at the first speech, so that silent recordings never pay for it."""
        return Whisper(prepare(self._settings.speech_model))

    def transcribe(self, blocks: Iterable[Sound]) -> Transcript:
        """Nothing is carried from one call to the next, so no recording colours another."""
        unclear: list[float] = []
        words = self._words(self._listen(windows(blocks)), unclear)
        return Transcript(list(sentences(words)), unclear)

    def _listen(self, packed: Iterable[Window]) -> Iterator[_Heard]:
        """Encodes each window, and divides it where its language changes."""
        language = None
        for window, encoded in self._encoded(packed):
            parts = [
                encoded[round(a * FRAME_RATE) : round(b * FRAME_RATE)] for a, b in window.parts()
            ]
            spoken = languages.decide(
                self._whisper.languages(parts),
                [stretch.offset - stretch.onset for stretch in window.stretches],
                language,
            )
            if len(set(spoken)) == 1:
                language = spoken[0]
                yield _Heard(window, encoded, language)
                continue
            pairs = zip(spoken, window.stretches, strict=True)
            for language, run in groupby(pairs, key=lambda pair: pair[0]):
                yield self._hear([stretch for _, stretch in run], language)

    def _encoded(self, packed: Iterable[Window]) -> Iterator[tuple[Window, Encoded]]:
        """Stays a batch ahead, so that spare cores encode while one decodes."""
        ahead: deque[tuple[Window, Future[Encoded]]] = deque()
        with ThreadPoolExecutor(thread_budget()) as pool:
            for window in packed:
                samples, full_length = window.samples(), isinstance(window, Clip)
                ahead.append((window, pool.submit(self._whisper.encode, samples, full_length)))
                if len(ahead) > _BATCH:
                    window, encoding = ahead.popleft()
                    yield window, encoding.result()
            yield from ((window, encoding.result()) for window, encoding in ahead)

    def _hear(self, run: Sequence[Stretch], language: str, full_length: bool = False) -> _Heard:
        window = Window(run)
        return _Heard(window, self._whisper.encode(window.samples(), full_length), language)

    def _words(self, listening: Iterator[_Heard], unclear: list[float]) -> Iterator[Word]:
        while batch := list(islice(listening, _BATCH)):
            decoded: dict[int, Decoded] = {}
            for language in dict.fromkeys(heard.language for heard in batch):
                group = {i: h for i, h in enumerate(batch) if h.language == language}
                texts = self._decode(list(group.values()))
                decoded.update(zip(group, texts, strict=True))
            for index, heard in enumerate(batch):
                yield from self._checked(heard, decoded[index], unclear)

    def _decode(self, batch: Sequence[_Heard], careful: bool = False) -> list[Decoded]:
        """Decodes windows of one language together."""
        language = batch[0].language
        short = all(heard.window.seconds < _ONE_SENTENCE for heard in batch)
        prompt = "" if short else _PROMPTS.get(language, "")
        clip = isinstance(batch[0].window, Clip)
        beams = _BEAMS if clip or careful or (len(batch) == 1 and language != "en") else 1
        return self._whisper.decode(
            [heard.encoded for heard in batch], language, prompt, beams, timed=clip
        )

    def _checked(self, heard: _Heard, decoded: Decoded, unclear: list[float]) -> list[Word]:
        """The window's words. If the quick decoding failed, slower ways are tried."""
        run, language = heard.window.stretches, heard.language
        if _is_plausible(decoded) and not _SAID_TWICE.search(decoded.text):
            pieces = self._align(heard, decoded)
            if _fits(heard.window, pieces):
                return _located(heard, pieces)
        if len(run) > 1:
            halves = [self._hear(h, language) for h in (run[: len(run) // 2], run[len(run) // 2 :])]
            texts = self._decode(halves)
            return [
                word
                for half, text in zip(halves, texts, strict=True)
                for word in self._checked(half, text, unclear)
            ]
        # The conditions that Whisper was trained in have the last word.
        heard = self._hear(run, language, full_length=True)
        [decoded] = self._decode([heard], careful=True)
        if _is_plausible(decoded):
            return _located(heard, self._align(heard, decoded))
        if decoded.no_speech < _NO_SPEECH:
            unclear.append(run[0].onset)
        return []

    def _align(self, heard: _Heard, decoded: Decoded) -> list[Piece]:
        tokens, language = decoded.tokens, heard.language
        if respellings := self._hints.respellings(decoded.text):
            names = ", ".join(dict.fromkeys(respelling.name for respelling in respellings))
            prompt = f"{_PROMPTS.get(language, ' ')}{names}."
            [prompted] = self._whisper.decode([heard.encoded], language, prompt)
            text = respell(decoded.text, respellings, prompted.text)
            if text != decoded.text:
                tokens = self._whisper.tokens(text, language)
        return self._whisper.align(heard.encoded, language, tokens, heard.window.seconds)


def _is_plausible(decoded: Decoded) -> bool:
    text = decoded.text.encode()
    return (
        any(character.isalnum() for character in decoded.text)
        and len(text) < _REPETITIVE * len(zlib.compress(text))
        and decoded.log_probability > (_UNLIKELY if decoded.no_speech < _NO_SPEECH else _SURE)
        and not any(prompt.rstrip("。") in decoded.text for prompt in _PROMPTS.values())
    )


def _fits(window: Window, pieces: Sequence[Piece]) -> bool:
    """False if speech has no words for it, or words have no speech: a skip, or an invention."""
    starts = [piece.start for piece in pieces]
    skipped = any(
        sum(max(seconds, 0) for seconds in window.voiced(*between)) > _SKIPPED
        for between in pairwise([0.0, *starts, window.seconds])
    )
    runs = zip(starts, starts[_CRAMMED_WORDS:], strict=False)
    return not skipped and all(last - first > _CRAMMED for first, last in runs)


def _located(heard: _Heard, pieces: Sequence[Piece]) -> list[Word]:
    words = []
    for piece in pieces:
        stretch, start, end = heard.window.locate(piece.start, piece.end)
        voiced = (stretch.onset, stretch.offset)
        words.append(Word(piece.text, start, end, piece.probability, heard.language, voiced))
    return words

"""Whisper on CTranslate2, in steps that share one encoder pass: language, text, word times."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np
import tokenizers
from faster_whisper.audio import pad_or_trim
from faster_whisper.feature_extractor import FeatureExtractor
from faster_whisper.tokenizer import Tokenizer
from numpy.typing import NDArray

from archivekg.domain.script import HAN
from archivekg.domain.settings import thread_budget
from archivekg.preprocessing.speech.sound import RATE, Samples

# The encoder gives this many vectors a second.
FRAME_RATE = 50
# Silence after the speech tells the decoder to stop. Whisper was trained with enough of it to
# fill 30 seconds, but half of that length does as well, for a third of the work. Much shorter,
# and the decoder starts to repeat itself.
_LEAST_SILENCE, _LEAST_SECONDS = 1, 15
# A sample of this many vectors tells a stretch's language. It must not be 80 or 128:
# CTranslate2 takes those for a spectrogram's bands, and would encode them again.
_LANGUAGE_SAMPLE = 100
# More than anyone can say, to end a decoder that repeats itself. Other scripts need many more.
_TOKENS_A_SECOND = {"en": 7, "zh": 11}
_MOST_TOKENS = 448

# The encoder's vectors for one window.
Encoded = NDArray[np.floating]


@dataclass(frozen=True, slots=True)
class Decoded:
    tokens: list[int]
    text: str
    # The mean over its tokens.
    log_probability: float
    no_speech: float


@dataclass(frozen=True, slots=True)
class Piece:
    """A word, or a token of a script without spaces, timed within its window."""

    text: str
    start: float
    end: float
    probability: float


class Whisper:
    def __init__(self, folder: Path) -> None:
        self._model = _load(folder)
        self._features = FeatureExtractor(feature_size=self._model.n_mels)
        vocabulary = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
        multilingual = self._model.is_multilingual
        self._tokenizer = cache(
            lambda language: Tokenizer(vocabulary, multilingual, "transcribe", language)
        )

    def encode(self, samples: Samples, full_length: bool = False) -> Encoded:
        if full_length:
            features = pad_or_trim(self._features(samples)[None, :, :-1])
        else:
            frames = int(max(len(samples) / RATE + _LEAST_SILENCE, _LEAST_SECONDS) * FRAME_RATE)
            padded = np.pad(samples, (0, frames * RATE // FRAME_RATE - len(samples)))
            features = self._features(padded)[None, :, : 2 * frames]
        encoded: Encoded = np.array(self._model.encode(_view(features), to_cpu=True))[0]
        return encoded

    def languages(self, parts: Sequence[Encoded]) -> list[dict[str, float]]:
        """Each language's probability in each part. Any run of a window's vectors will do."""
        if not self._model.is_multilingual:
            return [{"en": 1.0} for _ in parts]
        samples = [
            part[np.linspace(0, len(part) - 1, _LANGUAGE_SAMPLE, dtype=int)] for part in parts
        ]
        return [
            {token.strip("<|>"): probability for token, probability in found}
            for found in self._model.detect_language(_view(np.stack(samples)))
        ]

    def decode(
        self,
        windows: Sequence[Encoded],
        language: str,
        prompt: str,
        beams: int = 1,
        timed: bool = False,
    ) -> list[Decoded]:
        """`timed` lets Whisper write timestamps, as it was mostly trained to. They are dropped."""
        tokenizer = self._tokenizer(language)
        context = [tokenizer.sot_prev, *tokenizer.encode(prompt)] if prompt else []
        start = [*context, *tokenizer.sot_sequence, *([] if timed else [tokenizer.no_timestamps])]
        pace = _TOKENS_A_SECOND.get(language, _MOST_TOKENS)
        most = len(start) + max(map(len, windows)) * pace // FRAME_RATE
        results = self._model.generate(
            _batch(windows),
            [start] * len(windows),
            beam_size=beams,
            # CTranslate2 keeps half of the length for the prompt.
            max_length=min(2 * most, _MOST_TOKENS),
            return_scores=True,
            return_no_speech_prob=True,
        )
        decoded = []
        for result in results:
            tokens = [token for token in result.sequences_ids[0] if token < tokenizer.eot]
            text = tokenizer.decode(tokens)
            decoded.append(Decoded(tokens, text, result.scores[0], result.no_speech_prob))
        return decoded

    def tokens(self, text: str, language: str) -> list[int]:
        tokens: list[int] = self._tokenizer(language).encode(text)
        return tokens

    def align(
        self, encoded: Encoded, language: str, tokens: list[int], seconds: float
    ) -> list[Piece]:
        """Times the text by where the decoder attends while it reads it."""
        tokenizer = self._tokenizer(language)
        # Counted in the spectrogram's frames, of which there are two to each of the encoder's.
        frames = int(2 * seconds * FRAME_RATE)
        result = self._model.align(_view(encoded[None]), tokenizer.sot_sequence, [tokens], frames)[
            0
        ]
        token_path, frame_path = np.array(result.alignments).T
        firsts = np.searchsorted(token_path, np.arange(len(tokens) + 1))
        times = frame_path[np.minimum(firsts, len(frame_path) - 1)] / FRAME_RATE
        pieces: list[Piece] = []
        first = 0
        for text, group in zip(*tokenizer.split_tokens_on_unicode(tokens), strict=True):
            last = first + len(group)
            probability = min(result.text_token_probs[first:last])
            piece = Piece(text, float(times[first]), float(times[last]), probability)
            pieces.append(_joined(pieces.pop(), piece) if _runs_on(pieces, text) else piece)
            first = last
        return pieces


def _runs_on(pieces: Sequence[Piece], text: str) -> bool:
    """Whether the text is punctuation, or the rest of a word in an alphabet."""
    if not pieces or not any(character.isalnum() for character in text):
        return bool(pieces) and not text.startswith(" ")
    ending = pieces[-1].text[-1]
    return not (text.startswith(" ") or HAN.match(text) or _is_unspaced(ending))


def _is_unspaced(character: str) -> bool:
    """Thai, kana, Han and their punctuation: scripts that put no space between words."""
    return "\u0e00" <= character <= "\u0eff" or character >= "\u3000"


def _joined(word: Piece, rest: Piece) -> Piece:
    # Punctuation is not heard: the time given to it is the pause after the word.
    if not any(character.isalnum() for character in rest.text):
        return Piece(word.text + rest.text, word.start, word.end, word.probability)
    probability = min(word.probability, rest.probability)
    return Piece(word.text + rest.text, word.start, rest.end, probability)


def _load(folder: Path) -> Any:
    def on(device: str) -> Any:
        # "auto" is the fastest arithmetic that the processor has, which is int8 on most.
        # A thread a call gets more done than several threads on one.
        return ctranslate2.models.Whisper(
            str(folder), device, compute_type="auto", intra_threads=1, inter_threads=thread_budget()
        )

    if ctranslate2.get_cuda_device_count():
        try:
            model = on("cuda")
            # CUDA's libraries load on first use, so only a trial shows that they are there.
            model.encode(_view(np.zeros((1, model.n_mels, 100), np.float32)))
        except (RuntimeError, ValueError):
            return on("cpu")
        return model
    return on("cpu")


def _view(array: NDArray[np.floating]) -> Any:
    return ctranslate2.StorageView.from_array(np.ascontiguousarray(array))


def _batch(windows: Sequence[Encoded]) -> Any:
    """Brings windows to one length by repeating the silence that ends each."""
    longest = max(map(len, windows))
    padded = []
    for window in windows:
        silence = window[-_LEAST_SILENCE * FRAME_RATE :]
        filler = np.resize(silence, (longest - len(window), window.shape[1]))
        padded.append(np.concatenate([window, filler]))
    return _view(np.stack(padded))

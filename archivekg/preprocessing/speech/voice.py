"""Finds the stretches of a sound track that hold speech, with Silero's voice detector."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from faster_whisper.vad import get_vad_model

from archivekg.preprocessing.speech.sound import RATE, Samples, Sound, amplified

# onnxruntime reports to its maker unless this is set before it starts.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

# The detector gives one probability for each step of this many samples.
_STEP = 512
_STEPS_A_SECOND = RATE / _STEP
# A stretch must reach the first probability somewhere, and lasts while it stays over the second.
_SPEECH, _STILL_SPEECH = 0.5, 0.25
_PAUSE = round(0.25 * _STEPS_A_SECOND)
_MARGIN = round(0.3 * _STEPS_A_SECOND)
_SHORTEST = 3
# Language is decided for each stretch, so one must not run on for long.
_LONGEST = round(8 * _STEPS_A_SECOND)
# Channels that correlate this well, in or out of phase, carry the same sound.
_ALIKE = 0.9


@dataclass(frozen=True, slots=True)
class Stretch:
    """Mono speech from pause to pause. `sound` adds a margin around `onset` to `offset`."""

    sound: Sound
    onset: float
    offset: float

    @property
    def seconds(self) -> float:
        return len(self.sound.samples) / RATE


def stretches(blocks: Iterable[Sound]) -> Iterator[Stretch]:
    held: Sound | None = None
    for block in blocks:
        sound = Sound(block.start, downmix(block.samples))
        if held and abs(held.end - sound.start) < 1 / RATE:
            sound = Sound(held.start, np.concatenate([held.samples, sound.samples]))
        elif held:
            yield from _split(held)
        found = _split(sound)
        # What is near the end may run on into the next block, so it waits for that.
        keep = max(sound.end - (_PAUSE + _MARGIN) / _STEPS_A_SECOND, sound.start)
        if found and found[-1].sound.end > keep:
            keep = found.pop().sound.start
        yield from found
        held = sound.cut(round((keep - sound.start) * RATE))
    if held:
        yield from _split(held)


def _probabilities(samples: Samples) -> Samples:
    padded = np.pad(amplified(samples), (0, -len(samples) % _STEP))
    if not padded.any():
        return np.zeros(len(padded) // _STEP, np.float32)
    probabilities: Samples = get_vad_model()(padded).ravel()
    return probabilities


def downmix(channels: Samples) -> Samples:
    """Sums the distinct channels that hold speech, each turned to the loudest one's phase."""
    if channels.shape[1] == 1:
        return channels[:, 0]
    products = channels.T.astype(np.float64) @ channels
    levels = np.sqrt(np.diag(products))
    sounding = [int(c) for c in np.argsort(-levels, kind="stable") if levels[c] > 0]
    distinct: list[int] = []
    for c in sounding:
        if all(abs(products[c, d]) < _ALIKE * levels[c] * levels[d] for d in distinct):
            distinct.append(c)
    if len(distinct) > 1:
        speaking = [c for c in distinct if _probabilities(channels[:, c]).max() >= _SPEECH]
        distinct = speaking or distinct
    mixed = np.zeros(len(channels), np.float32)
    for c in distinct:
        phase = -1 if products[c, distinct[0]] < 0 else 1
        mixed += phase * amplified(channels[:, c])
    # The lowest-numbered channel sets the sign, so that it does not flip from block to block.
    return -mixed if distinct and products[sounding[0], min(sounding)] < 0 else mixed


def _split(sound: Sound) -> list[Stretch]:
    probabilities = _probabilities(sound.samples)
    runs = list(_voiced_runs(sound.samples, probabilities))
    # Neighbours share the pause between them, so that no sample is heard twice.
    middles = [(before[1] + after[0]) // 2 for before, after in pairwise(runs)]
    bounds = pairwise([0, *middles, len(probabilities)])
    return [
        Stretch(
            sound.cut(max(first - _MARGIN, floor) * _STEP, min(last + _MARGIN, ceiling) * _STEP),
            onset=sound.start + first / _STEPS_A_SECOND,
            offset=min(sound.start + last / _STEPS_A_SECOND, sound.end),
        )
        for (first, last), (floor, ceiling) in zip(runs, bounds, strict=False)
    ]


def _voiced_runs(samples: Samples, probabilities: Samples) -> Iterator[tuple[int, int]]:
    """The first and last step of each run of speech. A long one is cut at its faintest point."""
    voiced = np.flatnonzero(probabilities >= _STILL_SPEECH)
    loudness = np.add.reduceat(samples**2, np.arange(0, len(samples), _STEP))
    # Where the detector is sure throughout, the quietest moment is the likeliest word boundary.
    voicing = np.convolve(probabilities + loudness / (loudness.mean() + 1e-12), np.ones(5), "same")
    for run in np.split(voiced, np.flatnonzero(np.diff(voiced) > _PAUSE) + 1):
        if len(run) < _SHORTEST or probabilities[run].max() < _SPEECH:
            continue
        first, last = int(run[0]), int(run[-1]) + 1
        while last - first > _LONGEST:
            earliest, latest = first + _LONGEST // 3, min(first + _LONGEST, last - _LONGEST // 3)
            cut = earliest + int(voicing[earliest:latest].argmin())
            yield first, cut
            first = cut
        yield first, last

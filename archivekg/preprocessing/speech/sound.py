"""Decodes a sound track to short blocks of 16 kHz samples, so that memory stays flat."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import av
import numpy as np
from numpy.typing import NDArray

RATE = 16_000
Samples = NDArray[np.float32]

_BLOCK = 30 * RATE
# A frame this far from where the samples before it end is placed by its own timestamp.
_DRIFT = 0.1


@dataclass(frozen=True, slots=True)
class Sound:
    """Unbroken sound from `start` seconds. Until it is mixed down, it has a column a channel."""

    start: float
    samples: Samples

    @property
    def end(self) -> float:
        return self.start + len(self.samples) / RATE

    def cut(self, first: int, last: int | None = None) -> "Sound":
        return Sound(self.start + first / RATE, self.samples[first:last])


class _Run:
    """Frames of one format that follow each other without a gap."""

    def __init__(self, start: float, frame: av.AudioFrame) -> None:
        self._start = self._end = start
        self._format = _format(frame)
        self._resampler = av.AudioResampler("flt", frame.layout, RATE, threads=1)
        self._pending: list[NDArray[Any]] = []
        self._count = 0

    def continues(self, time: float, frame: av.AudioFrame) -> bool:
        return abs(time - self._end) < _DRIFT and _format(frame) == self._format

    def feed(self, frame: av.AudioFrame | None) -> Iterator[Sound]:
        """The blocks that this frame completes. None ends the run."""
        if frame is not None:
            self._end += frame.samples / frame.sample_rate
        for resampled in self._resampler.resample(frame):
            self._pending.append(resampled.to_ndarray().reshape(resampled.samples, -1))
            self._count += resampled.samples
        if self._count >= (1 if frame is None else _BLOCK):
            # Damaged floating-point sound can hold any value at all.
            samples = np.nan_to_num(np.concatenate(self._pending), posinf=0, neginf=0)
            block = Sound(self._start, samples)
            self._start, self._pending, self._count = block.end, [], 0
            yield block


def blocks(frames: Iterable[tuple[float, av.AudioFrame]]) -> Iterator[Sound]:
    run = None
    for time, frame in frames:
        if run and not run.continues(time, frame):
            yield from run.feed(None)
            run = None
        run = run or _Run(time, frame)
        yield from run.feed(frame)
    if run:
        yield from run.feed(None)


def amplified(samples: Samples, least: float = 0.25) -> Samples:
    """The samples at an ordinary level, since the models overlook very faint speech."""
    # A high percentile rather than the peak, which one click would set.
    level = float(np.percentile(np.abs(samples[::7]), 99.9))
    return samples * np.float32(np.clip(level, least, 1.0) / max(level, 1e-4))


def _format(frame: av.AudioFrame) -> tuple[str, str, int]:
    return frame.format.name, frame.layout.name, frame.sample_rate

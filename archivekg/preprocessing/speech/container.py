"""Opens a recording, and decodes one track at a time on the timeline that a player shows."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import av
from av.audio.stream import AudioStream
from av.container import InputContainer
from av.video.stream import VideoStream

from archivekg.domain.errors import UnreadableFile
from archivekg.domain.places import clock
from archivekg.domain.settings import thread_budget

# A clock that falls back further than this was reset, as where two broadcasts were joined.
_CLOCK_RESET = 1.0
# Containers round their declared length, so a shortfall under this is not a loss.
_SHORTFALL = 1.0
# Faults closer together than this are one damaged part.
_SAME_DAMAGE = 5.0
_PLACES_LISTED = 10


@contextmanager
def open_recording(path: Path) -> Iterator[InputContainer]:
    # With an open file and no protocol allowed, a playlist cannot make FFmpeg open anything else.
    with path.open("rb") as file:
        try:
            container = av.open(
                file, "r", options={"protocol_whitelist": "none"}, metadata_errors="replace"
            )
        except (av.FFmpegError, OSError) as error:
            raise UnreadableFile(
                f"the recording is damaged or in an unknown format ({error.strerror})"
            ) from error
        with container:
            yield container


def origin(container: InputContainer) -> float:
    """The container's clock, in seconds, at the moment that a player shows as zero."""
    return (container.start_time or 0) / av.time_base


def timecode(seconds: float) -> str:
    return clock(round(seconds))


def listed(places: Sequence[str]) -> str:
    unlisted = len(places) - _PLACES_LISTED
    more = f" and in {unlisted} more places" if unlisted > 0 else ""
    return ", ".join(places[:_PLACES_LISTED]) + more


class Track:
    """One audio or video stream. `end` and `problems` are complete once `frames` is spent."""

    def __init__(self, container: InputContainer, stream: AudioStream | VideoStream) -> None:
        self.end = 0.0
        self.problems: list[str] = []
        self._container = container
        self._stream = stream
        self._part = "sound" if stream.type == "audio" else "picture"
        self._damage: list[list[float]] = []

    def frames(self) -> Iterator[tuple[float, Any]]:
        """Each frame that can be decoded, with its time in seconds."""
        if self._stream.codec_context is None:
            self.problems.append(f"the {self._part} is in a codec that cannot be decoded")
            return
        self._stream.codec_context.thread_count = thread_budget()
        shift = -origin(self._container)
        for packet in self._packets():
            try:
                frames = packet.decode()
            except av.FFmpegError:
                self._mark_damage()
                continue
            for frame in frames:
                time = self.end if frame.time is None else frame.time + shift
                if time < self.end - _CLOCK_RESET - _length(frame):
                    shift += self.end - time
                    time = self.end
                if frame.is_corrupt or packet.is_corrupt:
                    self._mark_damage()
                self.end = time + _length(frame)
                yield max(time, 0.0), frame
        self._report_damage()

    def _packets(self) -> Iterator[Any]:
        # All tracks count towards how far the file reaches, as one may rightly end early.
        reach = 0.0
        try:
            for packet in self._container.demux():
                if packet.pts is not None and packet.time_base:
                    end = (packet.pts + (packet.duration or 0)) * packet.time_base
                    reach = max(reach, float(end))
                if packet.stream.index == self._stream.index:
                    yield packet
        except (av.FFmpegError, OSError):
            self.problems.append(f"the recording is unreadable after {timecode(self.end)}")
            return
        reach = max(reach - origin(self._container), self.end)
        declared = self._declared_length()
        if reach < declared - _SHORTFALL:
            self.problems.append(
                f"the recording is cut short at {timecode(reach)} of {timecode(declared)}"
            )

    def _declared_length(self) -> float:
        """Zero if the container declares none, and FFmpeg only guessed one from the file's size."""
        container = self._container
        length = (container.duration or 0) / av.time_base
        if container.format.name in ("mp3", "aac") and self._stream.bit_rate:
            guess = (container.size or 0) * 8 / self._stream.bit_rate
            if length <= guess * 1.01:
                return 0.0
        # Some containers count their length from their clock's zero, not from their first frame.
        return length - max(origin(container), 0.0)

    def _mark_damage(self) -> None:
        if self._damage and self.end - self._damage[-1][1] < _SAME_DAMAGE:
            self._damage[-1][1] = self.end
        else:
            self._damage.append([self.end, self.end])

    def _report_damage(self) -> None:
        parts = [" to ".join(dict.fromkeys(map(timecode, part))) for part in self._damage]
        if parts:
            self.problems.append(f"the {self._part} is damaged at {listed(parts)}")


def _length(frame: Any) -> float:
    if isinstance(frame, av.AudioFrame):
        return frame.samples / frame.sample_rate
    return float((frame.duration or 0) * (frame.time_base or 0))

"""Reads a picture track: OCR and faces on its keyframes."""

from weakref import WeakKeyDictionary, WeakSet

from av.container import InputContainer
from av.video.stream import VideoStream

from archivekg.domain.records import Face, PageSize, Reading
from archivekg.preprocessing.engines import Engines
from archivekg.preprocessing.speech.container import Track, timecode
from archivekg.preprocessing.video.frames import Sample, samples
from archivekg.preprocessing.video.keyframes import (
    MOST_A_MINUTE,
    Keyframe,
    ShotSplitter,
    TextSplitter,
    is_cut,
)
from archivekg.preprocessing.video.lines import Lines
from archivekg.preprocessing.video.sightings import Sightings


class _TextReader:
    def __init__(self, engines: Engines) -> None:
        self.lines = Lines()
        self.splitter = TextSplitter()
        self._engines = engines
        self._read: WeakSet[Keyframe] = WeakSet()

    def feed(self, sample: Sample) -> None:
        keyframe = self.splitter.split(sample, forced=self.lines.edited(sample))
        if keyframe and keyframe not in self._read:
            self._read.add(keyframe)
            segments = self._engines.ocr.read_frame(sample.image())
            self.splitter.learn(sample, self.lines.read(sample, segments))
        self.lines.watch(sample)


class _FaceReader:
    def __init__(self, engines: Engines) -> None:
        self.sightings = Sightings()
        self._splitter = ShotSplitter()
        self._engines = engines
        self._found: WeakKeyDictionary[Keyframe, list[Face]] = WeakKeyDictionary()
        self._previous: Sample | None = None

    def feed(self, sample: Sample) -> None:
        cutting = self._previous is not None and is_cut(sample, self._previous)
        self._previous = sample
        if cutting:
            self.sightings.cut()
        # The sample after a cut, so that fast movement does not count as many shots.
        if keyframe := self._splitter.split(
            sample, forced=self.sightings.interrupted and not cutting
        ):
            if keyframe not in self._found:
                self._found[keyframe] = self._engines.faces.find(sample.image(), upright=True)
            self.sightings.see(sample.start, self._found[keyframe])
        self.sightings.extend(sample.end)


def read_picture(
    container: InputContainer, stream: VideoStream, engines: Engines, *, text: bool = True
) -> Reading:
    """Without `text`, finds the same faces and skips OCR."""
    track = Track(container, stream)
    reading = Reading("video", problems=track.problems)
    text_reader, face_reader = _TextReader(engines), _FaceReader(engines)
    for sample in samples(track, float(stream.sample_aspect_ratio or 1)):
        reading.pages = reading.pages or [PageSize(1, *sample.size)]
        face_reader.feed(sample)
        if text:
            text_reader.feed(sample)
    reading.segments, reading.faces = text_reader.lines.segments(), face_reader.sightings.faces()
    reading.duration = track.end
    if (overrun := text_reader.splitter.overrun) is not None:
        reading.notes.append(
            f"from {timecode(overrun)} the picture at times changes too fast to read it all; "
            f"at most {MOST_A_MINUTE} frames a minute were read"
        )
    return reading

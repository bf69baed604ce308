"""Reads a picture track: OCR and faces on its keyframes."""

from weakref import WeakKeyDictionary

from av.container import InputContainer
from av.video.stream import VideoStream

from archivekg.domain.records import Face, PageSize, Reading
from archivekg.preprocessing.engines import Engines
from archivekg.preprocessing.speech.container import Track, timecode
from archivekg.preprocessing.video.frames import samples
from archivekg.preprocessing.video.keyframes import (
    MOST_A_MINUTE,
    Keyframe,
    Splitter,
    is_cut,
    is_new_view,
)
from archivekg.preprocessing.video.lines import Lines
from archivekg.preprocessing.video.sightings import Sightings


def read_picture(
    container: InputContainer, stream: VideoStream, engines: Engines, *, text: bool = True
) -> Reading:
    """Without `text`, finds the same faces and skips OCR."""
    track = Track(container, stream)
    splitter, lines, sightings = Splitter(), Lines(), Sightings()
    # A repeat of a keyframe that the splitter still remembers is not read again.
    faces: WeakKeyDictionary[Keyframe, list[Face]] = WeakKeyDictionary()
    searched: Keyframe | None = None
    previous = None
    for sample in samples(track, float(stream.sample_aspect_ratio or 1)):
        if previous and is_cut(sample, previous):
            sightings.cut()
            searched = None
        if keyframe := splitter.split(sample):
            if keyframe not in faces:
                image = sample.image()
                if text:
                    lines.read(sample, engines.ocr.read_frame(image))
                if searched and not is_new_view(keyframe, searched):
                    faces[keyframe] = faces[searched]
                else:
                    faces[keyframe], searched = engines.faces.find(image, upright=True), keyframe
            sightings.see(sample.start, faces[keyframe])
        lines.watch(sample)
        sightings.extend(sample.end)
        previous = sample

    reading = Reading("video", lines.segments(), sightings.faces(), problems=track.problems)
    if previous:
        reading.pages, reading.duration = [PageSize(1, *previous.size)], track.end
    if splitter.overrun is not None:
        reading.notes.append(
            f"from {timecode(splitter.overrun)} the picture at times changes too fast to read it "
            f"all; at most {MOST_A_MINUTE} frames a minute were read"
        )
    return reading

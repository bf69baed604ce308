"""Reads an audio or video file: its speech, on-screen text, subtitles and faces."""

from collections.abc import Sequence
from pathlib import Path

from av.container import InputContainer
from av.stream import Disposition

from archivekg.domain.dates import parse_date
from archivekg.domain.errors import UnreadableFile
from archivekg.domain.records import Face, Reading, Segment
from archivekg.preprocessing.engines import Engines
from archivekg.preprocessing.speech.container import open_recording
from archivekg.preprocessing.speech.reader import read_sound, without_repeats
from archivekg.preprocessing.video.merge import merge
from archivekg.preprocessing.video.picture import read_picture
from archivekg.preprocessing.video.subtitles import read_subtitles

# Tags by the last part of their name, best first: an encoder overwrites `creation_time`.
_DATE_TAGS = ("origination_date", "date_recorded", "creationdate", "date", "creation_time")
_SOURCE_TAGS = ("artist", "author", "originator", "publisher", "model")
# What a device writes when its clock was never set.
_UNSET_CLOCKS = ("1904-01-01T", "1970-01-01T")


def read_recording(path: Path, engines: Engines) -> Reading:
    with open_recording(path) as container:
        picture = _picture_track(container)
        sound_tracks = range(len(container.streams.audio))
        subtitle_tracks = range(len(container.streams.subtitles))
        reading = _described(container, Reading("audio" if picture is None else "video"))
    # A pass for each track keeps memory flat, however the file interleaves them.
    heard, subtitled, seen = [], [], []
    for index in sound_tracks:
        with open_recording(path) as container:
            heard.append(read_sound(container, container.streams.audio[index], engines))
    for index in subtitle_tracks:
        with open_recording(path) as container:
            subtitled.append(read_subtitles(container, container.streams.subtitles[index]))
    if picture is not None:
        with open_recording(path) as container:
            seen.append(read_picture(container, container.streams.video[picture], engines))

    parts = [*heard, *subtitled, *seen]
    reading.problems = list(dict.fromkeys(problem for part in parts for problem in part.problems))
    durations = [part.duration for part in parts if part.duration]
    if not durations:
        raise UnreadableFile("; ".join(reading.problems) or "the recording has no sound or picture")
    reading.duration = round(max(durations), 2)
    speech = without_repeats([part.segments for part in heard])
    reading.segments = merge(speech, _segments([*subtitled, *seen]), engines.settings)
    reading.notes = [] if speech else ["no speech" if heard else "no sound track"]
    for part in parts:
        reading.faces += part.faces
        reading.pages += part.pages
        reading.notes += part.notes
    return reading


def recording_faces(path: Path, engines: Engines) -> list[Face]:
    with open_recording(path) as container:
        picture = _picture_track(container)
        if picture is None:
            return []
        return read_picture(container, container.streams.video[picture], engines, text=False).faces


def _picture_track(container: InputContainer) -> int | None:
    """The largest moving picture. Cover art and chapter thumbnails are stored as video too."""
    areas = {
        index: stream.width * stream.height if stream.codec_context else 0
        for index, stream in enumerate(container.streams.video)
        if not stream.disposition & (Disposition.attached_pic | Disposition.timed_thumbnails)
    }
    return max(areas, key=areas.__getitem__, default=None)


def _described(container: InputContainer, reading: Reading) -> Reading:
    # Ogg keeps the file's tags on its stream; elsewhere a stream's title names only the track.
    holders = [*(container.streams if container.format.name == "ogg" else ()), container]
    tags = {
        name.lower().rpartition(".")[2]: value.strip()
        for holder in holders
        for name, value in holder.metadata.items()
        if value.strip() and "\ufffd" not in value and not value.startswith(_UNSET_CLOCKS)
    }
    reading.title = tags.get("title")
    reading.source = next((tags[name] for name in _SOURCE_TAGS if name in tags), None)
    dates = (parse_date(tags[name]) for name in _DATE_TAGS if name in tags)
    reading.date = next(filter(None, dates), None)
    return reading


def _segments(parts: Sequence[Reading]) -> list[Segment]:
    return [segment for part in parts for segment in part.segments]

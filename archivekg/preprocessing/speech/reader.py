"""Reads the speech of a recording's sound tracks."""

from collections.abc import Sequence

from av.audio.stream import AudioStream
from av.container import InputContainer
from rapidfuzz import fuzz

from archivekg.domain.records import Reading, Segment
from archivekg.domain.script import fold
from archivekg.preprocessing.engines import Engines
from archivekg.preprocessing.speech.container import Track, listed, timecode
from archivekg.preprocessing.speech.sound import blocks
from archivekg.preprocessing.speech.timeline import Timeline, times

# Likeness, out of 100, from which two tracks say the same thing.
_SAME_WORDS = 80


def read_sound(container: InputContainer, stream: AudioStream, engines: Engines) -> Reading:
    track = Track(container, stream)
    transcript = engines.speech.transcribe(blocks(track.frames()))
    reading = Reading("audio", transcript.segments, duration=track.end, problems=track.problems)
    if transcript.unclear:
        moments = listed([timecode(time) for time in transcript.unclear])
        reading.notes.append(f"a voice could not be made out at {moments}")
    return reading


def without_repeats(tracks: Sequence[Sequence[Segment]]) -> list[Segment]:
    """All tracks' speech by time. A second microphone adds words; a second mix repeats them."""
    kept: list[Segment] = []
    for track in tracks:
        timeline = Timeline(kept)
        new = []
        for segment in track:
            meanwhile = fold(" ".join(kept[i].text for i in timeline.during(*times(segment))))
            text = fold(segment.text)
            likeness = fuzz.partial_ratio if len(meanwhile) >= len(text) else fuzz.ratio
            if likeness(text, meanwhile) < _SAME_WORDS:
                new.append(segment)
        kept = sorted([*kept, *new], key=lambda segment: times(segment)[0])
    return kept

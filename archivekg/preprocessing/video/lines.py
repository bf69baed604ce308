"""Follows each line of on-screen text from its first keyframe until it goes."""

import re
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from rapidfuzz import fuzz

from archivekg.domain.records import Box, Place, Segment
from archivekg.preprocessing.pages.geometry import share_inside
from archivekg.preprocessing.speech.phonetics import units
from archivekg.preprocessing.video.frames import Sample
from archivekg.preprocessing.video.hashing import Bits, Hash, Region, changed, densest

# Likeness, out of 100, from which two readings may be of one line.
_ALIKE = 60
# A line has gone when this share of its strokes has; it was edited when this many have in a patch.
_GONE, _EDITED = 0.35, 12
_REMEMBERED = 400
# Less sure than this, a reading is of ornament, texture or blur.
LEGIBLE = 0.8
# A burned-in clock is one line, not one a second.
_CLOCK = re.compile(r"\d{1,2}[:：]\d\d[:：]\d\d(?:[:;.]\d+)?")


@dataclass(slots=True, eq=False)
class _Line:
    # Its most confident reading.
    segment: Segment
    key: str
    box: Box
    start: float
    end: float
    readings: int = 1


@dataclass(frozen=True, slots=True)
class _Look:
    """A line as it looked when it was last read."""

    hash: Hash
    region: Region
    strokes: Bits

    def lost(self, sample: Sample) -> Bits:
        return self.strokes & changed(sample.hash, self.hash, self.region)

    def stays(self, sample: Sample) -> bool:
        return bool(np.count_nonzero(self.lost(sample)) <= _GONE * np.count_nonzero(self.strokes))


class Lines:
    def __init__(self) -> None:
        self._all: list[_Line] = []
        # Lines whose place no other text has taken. A watermark that OCR misses comes back here.
        self._placed: deque[_Line] = deque(maxlen=_REMEMBERED)
        self._last_read: list[_Line] = []
        self._showing: dict[_Line, _Look] = {}

    def read(self, sample: Sample, segments: Sequence[Segment]) -> list[Region]:
        """Takes in the OCR of a keyframe, and returns where its new lines are."""
        found: dict[_Line, _Look] = {}
        for segment in (segment for segment in segments if segment.confidence >= LEGIBLE):
            box = segment.place.box
            assert box is not None
            fresh = _Line(segment, _key(segment.text), box, sample.start, sample.end)
            line = self._same_line(fresh, sample, found)
            if line is None:
                line = fresh
                self._replace_with(fresh, found)
            else:
                line.readings += 1
                line.box, line.end = box, sample.end
                if _evidence(segment) > _evidence(line.segment) and not _CLOCK.search(segment.text):
                    line.segment, line.key = segment, fresh.key
            region = sample.region(box)
            found[line] = _Look(sample.hash, region, _ink(sample, region))
        self._last_read = list(found)
        kept = {
            line: replace(look, strokes=look.strokes & ~look.lost(sample))
            for line, look in self._showing.items()
            if look.stays(sample)
        }
        # The fuller look is watched: just before a line changes, its changing part is not at rest.
        self._showing = kept | {
            line: max(look, kept.get(line, look), key=lambda seen: int(seen.strokes.sum()))
            for line, look in found.items()
        }
        return [look.region for line, look in found.items() if line.readings == 1]

    def edited(self, sample: Sample) -> bool:
        """Whether one character of a line has changed, which may be too little for the hashes."""
        for look in self._showing.values():
            lost = look.lost(sample)
            if densest(lost) >= max(_EDITED, int(np.count_nonzero(lost))):
                return True
        return False

    def watch(self, sample: Sample) -> None:
        """Extends the lines still on show. Their strokes tell when they go, without any OCR."""
        for line, look in list(self._showing.items()):
            # Moving text has no resting strokes to watch; it lasts while keyframes show it.
            if look.stays(sample) and (look.strokes.any() or line in self._last_read):
                line.end = sample.end
            else:
                del self._showing[line]

    def segments(self) -> list[Segment]:
        lasting = [line for line in self._all if line.readings >= 3]
        segments = []
        previous = None
        for line in self._all:
            if not any(_is_misreading(line, other) for other in lasting):
                place = Place(
                    None, line.segment.place.box, round(line.start, 2), round(line.end, 2)
                )
                together = previous is not None and previous.start == line.start
                continues = line.segment.continues and together
                segments.append(replace(line.segment, place=place, continues=continues))
                previous = line
        return segments

    def _same_line(self, fresh: _Line, sample: Sample, taken: dict[_Line, _Look]) -> _Line | None:
        here = [line for line in self._placed if line not in taken and _overlap(line, fresh)]
        # Credits and signs move, so the last keyframe's lines count wherever they were.
        for line in (*here, *self._last_read):
            if line.key == fresh.key and line not in taken:
                return line
        for line in here:
            look = self._showing.get(line)
            if look and densest(look.lost(sample)) < _EDITED and _is_variant(line, fresh):
                return line
        return None

    def _replace_with(self, fresh: _Line, kept: dict[_Line, _Look]) -> None:
        for line in [line for line in self._placed if line not in kept and _overlap(line, fresh)]:
            self._showing.pop(line, None)
            if not _is_variant(line, fresh):
                self._placed.remove(line)
        self._placed.append(fresh)
        self._all.append(fresh)


def _ink(sample: Sample, region: Region) -> Bits:
    """The resting strokes of the text's own shade, without their halo or the picture behind."""
    contrast = sample.hash.grey[region] - np.median(sample.hash.grey[region])
    darkest, lightest = np.quantile(contrast, (0.02, 0.98))
    ink = contrast > lightest / 2 if lightest >= -darkest else contrast < darkest / 2
    strokes: Bits = ink & sample.resting[region]
    return strokes


def _key(text: str) -> str:
    return "".join(unit.key for unit in units(_CLOCK.sub(" clock ", text)))


def _evidence(segment: Segment) -> float:
    """Prefers the surer reading, and the fuller one when they are about as sure."""
    return segment.confidence + 0.02 * len(_key(segment.text))


def _overlap(line: _Line, other: _Line) -> bool:
    return max(share_inside(line.box, other.box), share_inside(other.box, line.box)) > 0.6


def _is_variant(line: _Line, other: _Line) -> bool:
    return fuzz.partial_ratio(line.key, other.key) >= _ALIKE


def _is_misreading(line: _Line, lasting: _Line) -> bool:
    """A rare variant of a line that was read in the same place before it and after it."""
    return (
        lasting.start < line.start < lasting.end
        and lasting.readings >= 3 * line.readings
        and _overlap(line, lasting)
        and _is_variant(line, lasting)
    )

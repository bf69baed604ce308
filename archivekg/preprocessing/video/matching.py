"""Finds where a line of on-screen text says the same thing as the speech."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz

from archivekg.domain.records import Segment
from archivekg.preprocessing.speech.phonetics import Unit, sound, units
from archivekg.preprocessing.speech.timeline import Timeline, times

# Seconds by which a subtitle may miss its speech.
_SLACK = 1.0
# Text that stays longer than this is a title or a watermark, whatever is said meanwhile.
_LONGEST_SUBTITLE = 15.0
# Two readings are of the same words if turning one into the other costs under this much a unit,
# less an allowance for the chance likeness of short lines.
_MOST_COST, _CHANCE = 0.66, 0.6
_STRAYS = 2

# The indexes of a spoken unit and of the written one in its place; None on a side that lacks it.
Pair = tuple[int | None, int | None]
# An alignment so far: its cost and its pairs.
_Path = tuple[float, tuple[Pair, ...]]


@dataclass(frozen=True, slots=True)
class Link:
    """A line, aligned unit by unit with a run of the speech."""

    line: int
    pairs: list[Pair]
    cost: float

    @property
    def spoken(self) -> list[int]:
        return [index for index, _ in self.pairs if index is not None]


class Speech:
    """A recording's speech as one run of units, since subtitles ignore where sentences end."""

    def __init__(self, segments: Sequence[Segment]) -> None:
        self.segments = segments
        self.units: list[Unit] = []
        # For each unit, the index of its segment.
        self.owners: list[int] = []
        self._firsts = [0]
        self._timeline = Timeline(segments)
        for index, segment in enumerate(segments):
            found = units(segment.text)
            self.units += found
            self.owners += [index] * len(found)
            self._firsts.append(len(self.units))

    def during(self, start: float, end: float) -> range:
        segments = self._timeline.during(start, end)
        return range(self._firsts[segments.start], self._firsts[segments.stop])

    def sentence(self, index: int) -> range:
        """The units of the segment that holds this one."""
        owner = self.owners[index]
        return range(self._firsts[owner], self._firsts[owner + 1])

    def time(self, index: int) -> float:
        """Roughly when a unit is spoken."""
        sentence = self.sentence(index)
        start, end = times(self.segments[self.owners[index]])
        return start + (end - start) * (index - sentence.start + 0.5) / len(sentence)


def link(speech: Speech, lines: Sequence[Segment]) -> list[Link]:
    """The best match of each line that has one, in the order of the speech. None overlap."""
    candidates = sorted(_candidates(speech, lines), key=lambda c: c.cost - len(c.spoken))
    claimed: set[int] = set()
    links = []
    for candidate in candidates:
        if not claimed.isdisjoint(candidate.spoken):
            # It may have strayed into its neighbour's words, or be a second copy of them.
            retried = _best_match(speech, candidate.line, lines[candidate.line], claimed)
            if retried is None:
                continue
            candidate = retried
        claimed.update(candidate.spoken)
        links.append(candidate)
    links.sort(key=lambda found: found.spoken[0])
    return [_with_strays(speech, found, claimed) for found in links]


def sound_likeness(keys: Sequence[str], others: Sequence[str]) -> float:
    return fuzz.ratio("".join(map(sound, keys)), "".join(map(sound, others))) / 100


def _with_strays(speech: Speech, found: Link, claimed: set[int]) -> Link:
    """Takes in the odd unit left between a line and its sentence's edge, to be judged too."""
    first, last = found.spoken[0], found.spoken[-1]
    edges = range(speech.sentence(first).start, first), range(last + 1, speech.sentence(last).stop)
    before, after = (
        [(unit, None) for unit in edge] if len(edge) <= _STRAYS and claimed.isdisjoint(edge) else []
        for edge in edges
    )
    return Link(found.line, [*before, *found.pairs, *after], found.cost)


def _candidates(speech: Speech, lines: Sequence[Segment]) -> Iterator[Link]:
    for index, line in enumerate(lines):
        start, end = times(line)
        if end - start <= _LONGEST_SUBTITLE and (found := _best_match(speech, index, line, set())):
            yield found


def _best_match(speech: Speech, index: int, line: Segment, claimed: set[int]) -> Link | None:
    """Aligns the whole line with the part of the speech that is closest to it."""
    start, end = times(line)
    nearby = speech.during(start - _SLACK, end + _SLACK)
    written = [unit.key for unit in units(line.text)]
    if not nearby or not written:
        return None
    # Row by row, `paths[j]` ends just before `nearby[j]`.
    paths: list[_Path] = [(0.0, ())] * (len(nearby) + 1)
    for row, key in enumerate(written):
        extended: list[_Path] = [(paths[0][0] + 1, (*paths[0][1], (None, row)))]
        for column, unit in enumerate(nearby):
            options: list[tuple[float, _Path, Pair]] = [(1.0, paths[column + 1], (None, row))]
            if unit not in claimed:
                # A trifle, so that of two equal matches the one nearer in time wins.
                away = 1e-3 * abs(speech.time(unit) - (start + end) / 2)
                swap = _swap_cost(speech.units[unit].key, key) + away
                options = [
                    (swap, paths[column], (unit, row)),
                    *options,
                    (1.0, extended[-1], (unit, None)),
                ]
            step, (cost, pairs), pair = min(options, key=lambda option: option[0] + option[1][0])
            extended.append((cost + step, (*pairs, pair)))
        paths = extended
    cost, pairs = min(paths, key=lambda path: path[0])
    return Link(index, list(pairs), cost) if cost < _MOST_COST * len(written) - _CHANCE else None


def _swap_cost(spoken: str, written: str) -> float:
    """Less for words that sound alike, since those are what a recogniser confuses."""
    if spoken == written:
        return 0.0
    return 0.95 - 0.65 * max(2 * sound_likeness([spoken], [written]) - 1, 0.0)

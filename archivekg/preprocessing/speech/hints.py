"""Finds where a transcript sounds like a known name but spells it another way.

Names are never given to Whisper up front, where it would write them into silence. A name can
only take the place of words that were heard and that sound like it.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz import fuzz, process

from archivekg.domain.script import HAN, simplified
from archivekg.preprocessing.speech.phonetics import Unit, sound, units

MOST_NAMES = 20_000
# Names offered to Whisper for one window.
_MOST_OFFERED = 6
_MOST_UNITS = 8
_SHORTEST_SOUND = 4
# Likeness of sound out of 100. Mandarin has so few syllables that near misses are everywhere.
_ALIKE, _ALIKE_IN_MANDARIN = 78, 88


@dataclass(frozen=True, slots=True)
class Respelling:
    start: int
    end: int
    name: str


class Hints:
    def __init__(self, names: Iterable[str]) -> None:
        """Keeps the first `MOST_NAMES` names."""
        self._names: list[str] = []
        self._sounds: list[str] = []
        self._spellings: set[str] = set()
        for name in list(dict.fromkeys(names))[:MOST_NAMES]:
            parts = units(name)
            if len(parts) <= _MOST_UNITS and len(_sound(parts)) >= _SHORTEST_SOUND:
                self._names.append(simplified(" ".join(name.split())))
                self._sounds.append(_sound(parts))
                self._spellings.add(_spelling(parts))

    def respellings(self, text: str) -> list[Respelling]:
        """The closest few sound-alikes, none overlapping another or a name already right."""
        if not self._names:
            return []
        runs = _runs(text)
        taken = [(run[0].start, run[-1].end) for run in runs if _spelling(run) in self._spellings]
        likeness = process.cdist(
            [_sound(run) for run in runs],
            self._sounds,
            scorer=fuzz.ratio,
            score_cutoff=_ALIKE,
            dtype=np.uint8,
        )
        found: list[Respelling] = []
        for row, column in sorted(np.argwhere(likeness), key=lambda at: -int(likeness[*at])):
            run, name = runs[row], self._names[column]
            start, end = run[0].start, run[-1].end - 2 * run[-1].key.endswith("'s")
            free = all(end <= first or start >= last for first, last in taken)
            if free and _may_stand_for(name, run, likeness[row, column]):
                taken.append((start, end))
                found.append(Respelling(start, end, name))
                if len(found) == _MOST_OFFERED:
                    break
        return found


def respell(text: str, respellings: Sequence[Respelling], prompted: str) -> str:
    """Applies the respellings that Whisper itself chose when it was prompted with the names."""
    chosen = {_spelling(run) for run in _runs(prompted)}
    for respelling in sorted(respellings, key=lambda r: -r.start):
        before, after = units(text[: respelling.start]), units(text[respelling.end :])
        name = units(respelling.name)
        # With a neighbour, since the name may also stand elsewhere, or be the prompt's echo.
        settings = [[*before[-1:], *name]] if before else []
        settings += [[*name, *after[:1]]] if after else []
        if any(_spelling(setting) in chosen for setting in settings or [name]):
            text = text[: respelling.start] + respelling.name + text[respelling.end :]
    return text


def _may_stand_for(name: str, run: Sequence[Unit], likeness: int) -> bool:
    if not HAN.search(name):
        return not any(HAN.match(unit.key) for unit in run)
    same_syllables = len(run) == len(units(name)) and any(HAN.match(unit.key) for unit in run)
    return same_syllables and likeness >= _ALIKE_IN_MANDARIN


def _runs(text: str) -> list[list[Unit]]:
    parts = units(text)
    return [
        parts[first:last]
        for first in range(len(parts))
        for last in range(first + 1, min(first + _MOST_UNITS + 1, len(parts)) + 1)
    ]


def _sound(run: Sequence[Unit]) -> str:
    return "".join(sound(unit.key) for unit in run)


def _spelling(run: Sequence[Unit]) -> str:
    return " ".join(unit.key.removesuffix("'s") for unit in run)

"""Joins the faces of consecutive keyframes into sightings, each with a start and an end."""

from collections.abc import Sequence
from dataclasses import dataclass

from archivekg.domain.records import Box, Face, Place
from archivekg.preprocessing.pages.geometry import share_inside

# In one shot, a face has not moved so far between keyframes that less than this is shared.
_SAME_SPOT = 0.15


@dataclass(slots=True, eq=False)
class _Sighting:
    # The view with the best score, or else the first.
    face: Face
    box: Box
    start: float
    end: float


class Sightings:
    def __init__(self) -> None:
        self._all: list[_Sighting] = []
        self._current: list[_Sighting] = []
        # Whether there has been a cut since the last keyframe.
        self.interrupted = False

    def see(self, time: float, faces: Sequence[Face]) -> None:
        """Takes in the faces of a keyframe."""
        earlier, self._current = self._current, []
        for face in faces:
            box = face.place.box
            assert box is not None
            likeness = [self._likeness(sighting, face, box) for sighting in earlier]
            if max(likeness, default=0) >= _SAME_SPOT:
                sighting = earlier.pop(likeness.index(max(likeness)))
                sighting.box = box
                if (face.score or 0) > (sighting.face.score or 0):
                    sighting.face = face
            else:
                sighting = _Sighting(face, box, time, time)
                self._all.append(sighting)
            self._current.append(sighting)
        self.interrupted = False

    def cut(self) -> None:
        """The shot has changed: whoever stands in the same spot now may be someone else."""
        self.interrupted = True

    def extend(self, end: float) -> None:
        if not self.interrupted:
            for sighting in self._current:
                sighting.end = end

    def faces(self) -> list[Face]:
        return [
            Face(
                Place(box=s.face.place.box, start=round(s.start, 2), end=round(s.end, 2)),
                s.face.name,
                s.face.score,
            )
            for s in self._all
        ]

    def _likeness(self, sighting: _Sighting, face: Face, box: Box) -> float:
        if sighting.face.name and face.name:
            return float(sighting.face.name == face.name)
        if self.interrupted:
            return 0.0
        return min(share_inside(box, sighting.box), share_inside(sighting.box, box))

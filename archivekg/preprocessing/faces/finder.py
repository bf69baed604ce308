"""Finds the faces in a picture, and names those of enrolled people."""

import math
from functools import cached_property

import numpy as np

from archivekg.domain.errors import UnreadableFile
from archivekg.domain.records import Face, Place
from archivekg.preprocessing.faces.descriptor import Describer
from archivekg.preprocessing.faces.detection import FaceDetector, Sighting
from archivekg.preprocessing.faces.matching import Matcher, to_template
from archivekg.preprocessing.pages.geometry import Pixels, area, rounded
from archivekg.preprocessing.pages.runtime import Floats

# How far a photo's subject must stand out from the next face.
_CLEAR_LEAD = 1.5


class FaceFinder:
    def __init__(self, gallery: dict[str, list[bytes]]) -> None:
        """`gallery` holds each person's templates, as `enrol` returns them."""
        self._detector = FaceDetector()
        self._matcher = Matcher(gallery) if any(gallery.values()) else None

    def find(self, image: Pixels, *, upright: bool = False) -> list[Face]:
        """Faces from left to right. `upright` takes one quick look, as suits a video frame."""
        faces = []
        for seen in self._detector.detect(image, upright):
            match = self._matcher.match(self._describe(image, seen)) if self._matcher else None
            faces.append(Face(Place(box=rounded(seen.box)), *match or (None, None)))
        return faces

    def enrol(self, image: Pixels) -> bytes:
        """The template of the photo's subject: its one large, central face."""
        found = self._detector.detect(image, upright=False)
        if not found:
            raise UnreadableFile("no face was found; use a photo that shows it from the front")
        found.sort(key=lambda seen: -_prominence(seen, image))
        if found[1:] and _prominence(found[0], image) < _CLEAR_LEAD * _prominence(found[1], image):
            raise UnreadableFile(
                f"the photo shows {len(found)} faces and none stands out; crop it to one person"
            )
        return to_template(self._describe(image, found[0]))

    @cached_property
    def _describer(self) -> Describer:
        return Describer()

    def _describe(self, image: Pixels, seen: Sighting) -> Floats:
        chip = self._detector.chip(image, seen)
        # A face and its mirror image err differently, so their mean is steadier than either.
        return np.asarray(np.mean(self._describer.describe([chip, chip[:, ::-1]]), axis=0))


def _prominence(seen: Sighting, image: Pixels) -> float:
    height, width = image.shape[:2]
    left, top, right, bottom = seen.box
    off_centre = math.hypot((left + right) / width - 1, (top + bottom) / height - 1)
    return math.sqrt(area(seen.box)) / (1 + 2 * off_centre)

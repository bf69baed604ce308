"""Decides whether a face is one of the enrolled people."""

import numpy as np

from archivekg.preprocessing.pages.runtime import Floats

# With three photos enrolled, nine in ten of a person's other photos lie within this distance.
# dlib's own 0.6 is for checking one pair, and names half of all strangers in a gallery.
LIMIT = 0.385
# The mean of few photos is itself uncertain. This much squared distance, over their number, is
# put down to that.
_SPREAD = 0.05
# A face nearly as close to a second person is left unnamed. The larger the gallery, and the more
# alike its people, the more strangers this turns away.
_LEAD = 0.85


def to_template(descriptor: Floats) -> bytes:
    return descriptor.astype("<f4").tobytes()


def from_template(template: bytes) -> Floats:
    return np.frombuffer(template, "<f4")


class Matcher:
    def __init__(self, gallery: dict[str, list[bytes]], limit: float = LIMIT) -> None:
        self._names = sorted(name for name, templates in gallery.items() if templates)
        people = [[from_template(each) for each in gallery[name]] for name in self._names]
        self._centres = np.array([np.mean(photos, axis=0) for photos in people])
        self._allowance = np.array([_SPREAD * (1 / len(photos) - 1 / 3) for photos in people])
        self._limit = limit

    def match(self, descriptor: Floats) -> tuple[str, float] | None:
        """The person's name and a score, which is one minus the distance."""
        squared = np.square(self._centres - descriptor).sum(axis=1) - self._allowance
        distances = np.sqrt(squared.clip(0))
        best, *others = distances.argsort()[:2]
        if distances[best] > self._limit or (distances[best] >= _LEAD * distances[others]).any():
            return None
        return self._names[best], round(1 - float(distances[best]), 3)

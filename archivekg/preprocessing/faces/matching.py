"""Decides whether a face is one of the enrolled people."""

import numpy as np

from archivekg.preprocessing.pages.runtime import Floats


def to_template(descriptor: Floats) -> bytes:
    return descriptor.astype("<f4").tobytes()


class Matcher:
    def __init__(self, gallery: dict[str, list[bytes]]) -> None:
        self._names = sorted(name for name, templates in gallery.items() if templates)
        self._centres = np.array(
            [np.mean([np.frombuffer(t, "<f4") for t in gallery[n]], axis=0) for n in self._names]
        )

    def match(self, descriptor: Floats) -> tuple[str, float] | None:
        distances = np.linalg.norm(self._centres - descriptor, axis=1)
        best = int(distances.argmin())
        return (self._names[best], 1 - float(distances[best])) if distances[best] < 0.45 else None

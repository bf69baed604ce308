"""Shrinks the encoder's vectors to a few bytes that keep what tells texts apart."""

from collections.abc import Mapping, Sequence
from typing import Self

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]
WIDTH = 64
_SCALE = 127


class Projection:
    """For each language, the mean sentence vector above its WIDTH principal directions.

    Raw BERT vectors are all nearly parallel, so their cosines say little until the mean is gone.
    """

    def __init__(self, bases: Mapping[str, Vectors]) -> None:
        self.bases = bases

    @classmethod
    def fit(cls, sentences: Mapping[str, Vectors]) -> Self:
        bases = {}
        for language, vectors in sentences.items():
            variances, directions = np.linalg.eigh(np.cov(vectors.T))
            # Half whitening, so that the few directions that encode style do not drown the rest.
            scaled = directions[:, -WIDTH:] / variances[-WIDTH:] ** 0.25
            bases[language] = np.vstack([vectors.mean(0), scaled.T]).astype(np.float32)
        return cls(bases)

    def compress(self, language: str, vectors: Vectors) -> NDArray[np.int8]:
        """A zero vector stays zero, as do all vectors of an encoder of another width."""
        basis = self.bases.get(language)
        if basis is None or vectors.shape[1] != basis.shape[1]:
            return np.zeros((len(vectors), WIDTH), dtype=np.int8)
        projected = (vectors - basis[0]) @ basis[1:].T * vectors.any(1, keepdims=True)
        norms = np.maximum(np.linalg.norm(projected, axis=1, keepdims=True), 1e-9)
        compressed: NDArray[np.int8] = np.rint(projected / norms * _SCALE).astype(np.int8)
        return compressed


def cosines(ours: bytes, theirs: Sequence[bytes]) -> list[list[float]]:
    """For each of our compressed vectors, its cosine with that of each of theirs."""
    a = np.frombuffer(ours, np.int8).reshape(-1, WIDTH).astype(np.float32)
    b = np.frombuffer(b"".join(theirs), np.int8).reshape(len(theirs), -1, WIDTH)
    rows: list[list[float]] = ((b * a).sum(2).T / _SCALE**2).tolist()
    return rows

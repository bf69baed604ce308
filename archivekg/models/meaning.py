"""Pools sentence vectors into the text, summary and context vectors that alignment compares."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cache

import numpy as np
import torch
from numpy.typing import NDArray

from archivekg.domain.identity import Meaning
from archivekg.domain.mentions import Span
from archivekg.domain.settings import Settings
from archivekg.models.encoder import Encoder
from archivekg.models.tokens import batches

Vectors = NDArray[np.float32]


def _unit(vectors: Vectors) -> Vectors:
    norms = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(norms, 1e-9), dtype=np.float32)


def pool_meaning(
    language: str,
    vectors: Vectors,
    sentences: Sequence[Span],
    mentions: Sequence[Span],
    summary: Sequence[int],
) -> Meaning:
    """`vectors` has a row a sentence, zero where the sentence is in another language."""
    vectors = _unit(vectors)
    starts = [start for start, _ in sentences]
    lengths = np.array([end - start for start, end in sentences], dtype=np.float32)
    around = [max(bisect_right(starts, start) - 1, 0) for start, _ in mentions]
    return Meaning(
        language,
        text=_unit(lengths @ vectors),
        summary=_unit(lengths[list(summary)] @ vectors[list(summary)]),
        contexts=vectors[around],
    )


@cache
def _frozen_encoder(language: str) -> Encoder:
    return Encoder(language, Settings.from_environment())


@torch.inference_mode()
def read_meaning(
    language: str,
    text: str,
    sentences: Sequence[Span],
    mentions: Sequence[Span],
    summary: Sequence[int],
) -> Meaning:
    """For text whose mentions are given, so that only the frozen layers need to run."""
    encoder = _frozen_encoder(language)
    tokens = [encoder.tokenize(text[start:end]) for start, end in sentences]
    vectors = np.zeros((len(tokens), encoder.width), dtype=np.float32)
    for batch in batches(tokens):
        vectors[batch] = encoder([tokens[i] for i in batch]).vectors.cpu().numpy()
    return pool_meaning(language, vectors, sentences, mentions, summary)

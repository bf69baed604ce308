"""BIOES tags: outside, or the beginning, inside, end or single piece of a typed span."""

from collections.abc import Iterable, Iterator, Sequence

import torch

from archivekg.domain.ontology import TYPES

# First piece, one past the last piece, and type.
PieceSpan = tuple[int, int, str]

TAGS = (("O", ""), *((part, kind) for kind in TYPES for part in "BIES"))
_NUMBER = {tag: number for number, tag in enumerate(TAGS)}

# Whether each tag may come first in, and last in, a run of whole spans.
OPENS = torch.tensor([part in "OBS" for part, _ in TAGS])
CLOSES = torch.tensor([part in "OES" for part, _ in TAGS])
_SAME_TYPE = torch.tensor([[a == b for _, b in TAGS] for _, a in TAGS])
MAY_FOLLOW = torch.where(CLOSES[:, None], OPENS[None, :], ~OPENS[None, :] & _SAME_TYPE)


def to_tags(spans: Iterable[PieceSpan], length: int) -> list[int]:
    tags = [0] * length
    for start, end, kind in spans:
        parts = "S" if end - start == 1 else "B" + "I" * (end - start - 2) + "E"
        tags[start:end] = (_NUMBER[part, kind] for part in parts)
    return tags


def to_spans(tags: Sequence[int]) -> Iterator[PieceSpan]:
    start = 0
    for i, number in enumerate(tags):
        part, kind = TAGS[number]
        if part in "BS":
            start = i
        if part in "ES":
            yield start, i + 1, kind

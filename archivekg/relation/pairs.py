"""Lays a batch's mentions out as tensors, with the geometry of every pair of them."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch

from archivekg.domain.ontology import RELATIONS, TYPES

# Type 0 is padding, or a piece outside any mention.
_TYPE_NUMBER = {kind: number for number, kind in enumerate(TYPES, start=1)}
NAMES = tuple(RELATIONS)
SYMMETRIC = torch.tensor([relation.symmetric for relation in RELATIONS.values()])
# Head type, tail type, relation: this is how entity types correct the result.
LEGAL = torch.tensor(
    [
        [[(head, tail) in r.signatures for r in RELATIONS.values()] for tail in ("", *TYPES)]
        for head in ("", *TYPES)
    ]
)

_STEPS = torch.tensor([0, 1, 2, 3, 4, 5, 7, 10, 15, 23, 39, 63])
DISTANCES = 2 * len(_STEPS) + 1


def bucket(distance: torch.Tensor) -> torch.Tensor:
    """Signed distances as 0 to DISTANCES - 1: exact when near, coarse when far."""
    size = torch.bucketize(distance.abs(), _STEPS.to(distance.device))
    return len(_STEPS) + distance.sign() * size


@dataclass(frozen=True, slots=True)
class Layout:
    """Each tensor is sentence by mention. Mentions are in text order; `last` is inclusive."""

    first: torch.Tensor
    last: torch.Tensor
    types: torch.Tensor

    @classmethod
    def of(cls, spans: Sequence[Sequence[tuple[int, int, str]]], device: torch.device) -> "Layout":
        most = max(map(len, spans))
        table = [
            [(start, end - 1, _TYPE_NUMBER[kind]) for start, end, kind in row]
            + [(0, -1, 0)] * (most - len(row))
            for row in spans
        ]
        return cls(*torch.tensor(table, device=device).unbind(-1))

    def piece_offsets(self, length: int) -> torch.Tensor:
        """Sentence, mention, piece: how far before or after the mention; 0 inside it."""
        steps = torch.arange(length, device=self.first.device)
        before = (steps - self.first[..., None]).clamp(max=0)
        return before + (steps - self.last[..., None]).clamp(min=0)

    def pairs(self) -> torch.Tensor:
        """Sentence, head, tail: true for two different, real mentions."""
        real = self.types > 0
        itself = torch.eye(real.shape[1], dtype=torch.bool, device=real.device)
        return real[:, :, None] & real[:, None, :] & ~itself

    def legal(self) -> torch.Tensor:
        """Sentence, head, tail, relation."""
        by_type = LEGAL.to(self.types.device)[self.types[:, :, None], self.types[:, None, :]]
        return by_type & self.pairs()[..., None]

    def geometry(self) -> torch.Tensor:
        """Sentence, head, tail, and four buckets: pieces apart, mentions apart, and how many
        rivals of the head's type, and of the tail's, stand between the two."""
        order = torch.arange(self.types.shape[1], device=self.types.device)
        apart = (order[None, :] - order[:, None]).expand(len(self.types), -1, -1)
        gap = self.first[:, None, :] - self.last[:, :, None]
        gap = torch.where(apart > 0, gap, -gap.transpose(1, 2))
        same = (self.types[:, :, None] == self.types[:, None, :]).long()
        through = same.cumsum(-1)
        own = through.diagonal(dim1=1, dim2=2)[..., None]
        rivals = torch.where(apart > 0, through - same - own, through - own + 1)
        return bucket(torch.stack([gap, apart, rivals, rivals.transpose(1, 2)], dim=-1))

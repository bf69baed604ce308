"""Walks over a network, many at a time: what training samples and the search extends."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from archivekg.reasoning.arrays import NONE, Floats, Ints, Mask
from archivekg.reasoning.network import Network
from archivekg.reasoning.vocabulary import ALLOWED, MAX_STEPS, QUESTIONS, STEP_TOKENS

_RELATIONS, _START_TYPES = np.transpose(QUESTIONS)


@dataclass(frozen=True, slots=True)
class Walks:
    """A row a walk. Each sets out from a head to find a tail for a relation."""

    # The question's token and the steps' tokens, the entities passed, and the facts followed.
    tokens: Ints
    entities: Ints
    facts: Ints
    tails: Ints
    # The product of the facts' confidences.
    support: Floats

    @classmethod
    def start(cls, network: Network, heads: Ints) -> Self:
        """A walk of no steps for each question that can be asked of each head."""
        heads = heads[network.bundle_counts[heads] > 0]
        rows, questions = np.nonzero(network.types[heads, None] == _START_TYPES)
        tokens, entities = np.full((2, len(rows), MAX_STEPS + 1), NONE)
        tokens[:, 0], entities[:, 0] = STEP_TOKENS + questions, heads[rows]
        facts = np.full((len(rows), MAX_STEPS), NONE)
        return cls(tokens, entities, facts, heads[rows], np.ones(len(rows)))

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        return cls(*(np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(cls)))

    def __len__(self) -> int:
        return len(self.tails)

    def __getitem__(self, rows: Ints | Mask) -> Self:
        # `take` copies whole rows, several times faster than indexing does.
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows
        return type(self)(*(getattr(self, f.name).take(rows, axis=0) for f in fields(self)))

    @property
    def heads(self) -> Ints:
        return self.entities[:, 0]

    @property
    def relations(self) -> Ints:
        relations: Ints = _RELATIONS[self.tokens[:, 0] - STEP_TOKENS]
        return relations

    def keys(self, network: Network) -> Ints:
        """The fact that each walk proposes."""
        return network.key(self.heads, self.relations, self.tails)

    def is_answer(self, network: Network) -> Mask:
        """Marks the walks that propose a fact which the ontology allows and nobody has stated."""
        heads, relations, tails = self.heads, self.relations, self.tails
        fits: Mask = ALLOWED[relations, network.types[heads], network.types[tails]]
        fits &= (heads != tails) & ~network.states(heads, relations, tails)
        return fits

    def extend(
        self, network: Network, step: int, rows: Ints, bundles: Ints, edges: Ints
    ) -> tuple[Self, Ints]:
        """Takes each row along an edge, as step number `step`, unless that leads back.

        Also returns the positions in `rows` of the walks that went on.
        """
        passed = self.entities.take(rows, axis=0)
        onward = np.flatnonzero((passed != network.edge_targets[edges, None]).all(axis=1))
        walks, edges = self[rows[onward]], edges[onward]
        walks.tokens[:, step + 1] = network.bundle_tokens[bundles[onward]]
        walks.entities[:, step + 1] = walks.tails[:] = network.edge_targets[edges]
        walks.facts[:, step] = network.edge_facts[edges]
        walks.support[:] *= network.confidences[walks.facts[:, step]]
        return walks, onward

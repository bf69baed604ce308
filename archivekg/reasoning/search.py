"""Beam search under the walker's policy."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from archivekg.reasoning.arrays import best, spread
from archivekg.reasoning.model import PathModel, patterns
from archivekg.reasoning.network import Network
from archivekg.reasoning.vocabulary import MAX_STEPS, STOP
from archivekg.reasoning.walks import Walks

# Every first step gets a beam of its own. So each of a traveller's thousand journeys is followed
# up, while a step into a hub costs no more than any other, and the work is linear in the facts.
BEAM = 32
_HEADS_AT_ONCE = 10_000


@dataclass(frozen=True)
class Floors:
    """A walk is dropped once its steps' confidence or its chance under the policy is too low."""

    support: float = 0.0
    chance: float = 0.02


def search(network: Network, walker: PathModel, floors: Floors) -> Iterator[Walks]:
    """Batches of the walks on which the walker stops at a new fact."""
    for first in range(0, len(network.ids), _HEADS_AT_ONCE):
        heads = np.arange(first, min(first + _HEADS_AT_ONCE, len(network.ids)))
        stopped = Walks.join([*_beam(network, walker, Walks.start(network, heads), floors)])
        yield stopped[stopped.is_answer(network)]


def _beam(network: Network, walker: PathModel, walks: Walks, floors: Floors) -> Iterator[Walks]:
    chances, beams = np.ones(len(walks)), np.arange(len(walks))
    for step in range(MAX_STEPS):
        distinct, which = patterns(walks.tokens)
        liking = softmax(walker(distinct), axis=1)
        rows, bundles = network.bundles(walks.tails)
        going, stopping = liking[which[rows], network.bundle_tokens[bundles]], liking[which, STOP]
        # The policy chooses among the actions that this entity offers.
        scale = chances / (stopping + np.bincount(rows, going, len(walks)))
        if step:
            yield walks[stopping * scale >= floors.chance]

        going *= scale[rows]
        liked = np.flatnonzero(going >= floors.chance)
        sizes = network.bundle_sizes[bundles[liked]]
        starts = network.bundle_starts[bundles[liked]]
        owners, edges = spread(starts, np.minimum(sizes, BEAM) if step else sizes)
        options = liked[owners]
        walks, onward = walks.extend(network, step, rows[options], bundles[options], edges)
        chances = going[options[onward]]
        beams = beams[rows[options[onward]]] if step else np.arange(len(walks))

        kept = np.flatnonzero(walks.support >= floors.support)
        if np.bincount(beams).max(initial=0) > BEAM:
            kept = np.sort(kept[best(beams[kept], (chances * walks.support)[kept], BEAM)])
        walks, chances, beams = walks[kept], chances[kept], beams[kept]
    yield walks

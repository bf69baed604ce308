"""Beam search under the walker's policy."""

from collections.abc import Iterator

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
# A walk is dropped once the policy gives it less than this.
MIN_CHANCE = 0.002
_HEADS_AT_ONCE = 10_000


def search(network: Network, walker: PathModel, min_support: float = 0.0) -> Iterator[Walks]:
    """Batches of the walks on which the walker stops at a new fact."""
    for first in range(0, len(network.ids), _HEADS_AT_ONCE):
        heads = np.arange(first, min(first + _HEADS_AT_ONCE, len(network.ids)))
        stopped = Walks.join([*_beam(network, walker, Walks.start(network, heads), min_support)])
        yield stopped[stopped.is_answer(network)]


def _beam(network: Network, walker: PathModel, walks: Walks, min_support: float) -> Iterator[Walks]:
    chances, beams = np.ones(len(walks)), np.arange(len(walks))
    for step in range(MAX_STEPS):
        distinct, which = patterns(walks.tokens)
        liking = softmax(walker(distinct), axis=1)
        rows, bundles = network.bundles(walks.tails)
        going, stopping = liking[which[rows], network.bundle_tokens[bundles]], liking[which, STOP]
        # The policy chooses among the actions that this entity offers.
        scale = chances / (stopping + np.bincount(rows, going, len(walks)))
        if step:
            yield walks[stopping * scale >= MIN_CHANCE]

        going *= scale[rows]
        liked = np.flatnonzero(going >= MIN_CHANCE)
        sizes = network.bundle_sizes[bundles[liked]]
        starts = network.bundle_starts[bundles[liked]]
        owners, edges = spread(starts, np.minimum(sizes, BEAM) if step else sizes)
        options = liked[owners]
        walks, onward = walks.extend(network, step, rows[options], bundles[options], edges)
        chances = going[options[onward]]
        beams = beams[rows[options[onward]]] if step else np.arange(len(walks))

        kept = best(beams, chances * walks.support, BEAM)
        kept = kept[walks.support[kept] >= min_support]
        walks, chances, beams = walks[kept], chances[kept], beams[kept]
    yield walks

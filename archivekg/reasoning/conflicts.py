"""What the stated facts rule out, however good the path."""

import numpy as np

from archivekg.reasoning.arrays import Ints, Mask, spread
from archivekg.reasoning.network import Network
from archivekg.reasoning.structure import ORDERING
from archivekg.reasoning.vocabulary import RELATION

_KIN = (RELATION["parent_of"], RELATION["sibling_of"], RELATION["spouse_of"])
# A birthplace has a handful of levels. The bound is for a name that many people share.
_BIRTHPLACES = 16


def conflicting(network: Network, heads: Ints, relations: Ints, tails: Ints) -> Mask:
    """Marks the proposed facts that cannot be true beside the stated ones."""
    marked = network.states(heads, RELATION["also_known_as"], tails)
    marked |= np.isin(relations, ORDERING) & network.states(tails, relations, heads)

    kin = np.flatnonzero(np.isin(relations, _KIN))
    for relation in _KIN:
        marked[kin] |= network.states(heads[kin], relation, tails[kin])
        marked[kin] |= network.states(tails[kin], relation, heads[kin])

    _, children = network.stated(RELATION["parent_of"])
    parents = np.bincount(children, minlength=len(network.ids))
    marked |= (relations == RELATION["parent_of"]) & (parents[tails] >= 2)

    births = np.flatnonzero(relations == RELATION["born_in"])
    marked[births[_born_elsewhere(network, heads[births], tails[births])]] = True
    return marked


def _born_elsewhere(network: Network, people: Ints, places: Ints) -> Ints:
    born, birthplaces = network.stated(RELATION["born_in"])
    starts, ends = np.searchsorted(born, people, "left"), np.searchsorted(born, people, "right")
    rows, stated = spread(starts, np.minimum(ends - starts, _BIRTHPLACES))
    return rows[network.nesting.apart(places[rows], birthplaces[stated])]

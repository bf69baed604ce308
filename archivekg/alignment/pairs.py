"""A pair that may be one entity, and the rule that turns the pairs' odds into a decision."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import exp, log
from typing import Protocol

from archivekg.alignment.conflicts import conflict
from archivekg.alignment.features import Features
from archivekg.alignment.profile import Identity
from archivekg.alignment.resemblance import NameComparer

# In log odds. A wrong merge is taken to cost twice what a missed one does.
MERGE = log(2)
DOUBT = log(1 / 4)
# A candidate must lead by this much any rival that cannot be the same thing as itself.
LEAD = 1.0
DOUBTS_KEPT = 2


@dataclass(slots=True)
class Pair:
    # The first mention of the group that is being decided.
    mention: int
    # An earlier entity's id, or the first mention of another group in this record.
    candidate: str | int
    identities: Sequence[Identity]
    # How the names resemble: one of `resemblance.WAYS`.
    way: str
    features: Features
    conflict: str | None
    odds: float = 0.0

    @property
    def probability(self) -> float:
        return 1 / (1 + exp(-self.odds))


class Judge(Protocol):
    def odds(self, pairs: Sequence[Pair]) -> list[float]:
        """For each pair, the log odds of its candidate against the group being a new entity."""
        ...

    def reasons(self, pair: Pair) -> list[str]:
        """What spoke for and against the pair, apart from its names."""
        ...


def decide(pairs: Sequence[Pair], comparer: NameComparer) -> tuple[Pair | None, list[Pair]]:
    """Of one group's pairs, the one to merge if there is one, and those left in doubt."""
    likely = sorted((p for p in pairs if p.odds >= DOUBT), key=lambda p: -p.odds)
    viable = [p for p in likely if not p.conflict]

    def rivals(a: Pair, b: Pair) -> bool:
        return a is not b and bool(conflict(a.identities, b.identities, comparer))

    for pair in viable:
        if pair.odds >= MERGE and not any(
            other.odds > pair.odds - LEAD and rivals(pair, other) for other in viable
        ):
            # An entity is never merged with another here; a second good match is for a person.
            doubts = [
                p for p in viable if p.odds >= MERGE and p is not pair and not rivals(pair, p)
            ]
            return pair, doubts[:DOUBTS_KEPT]
    return None, likely[:DOUBTS_KEPT]


def judge_all(choices: Sequence[Sequence[Pair]], judge: Judge) -> None:
    """Sets every pair's odds, in one pass through the network."""
    pairs = [pair for choice in choices for pair in choice]
    for pair, odds in zip(pairs, judge.odds(pairs), strict=True):
        pair.odds = odds

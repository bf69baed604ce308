"""Scores the shipped weights on held-out graphs: `python -m scripts.train.reasoning_scores`."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from archivekg.reasoning.arrays import best
from archivekg.reasoning.exercise import Exercise, Marker, Triple
from archivekg.reasoning.model import Models
from archivekg.reasoning.reasoner import Reasoner
from archivekg.reasoning.search import Floors, search
from archivekg.reasoning.walks import Walks
from scripts.train.reasoning_graphs import Labelled, canonical, hide
from scripts.train.reasoning_sources import real_graphs
from scripts.train.reasoning_worlds import world

# Five draws of the facts to hide, as the held-out sets are small.
SHARES = (0.3,) * 5


@dataclass(frozen=True)
class Score:
    inferred: int
    # Those that the labels list or entail, and those that they list.
    right: int
    recovered: int
    removed: int

    def __str__(self) -> str:
        kept = max(self.inferred, 1)
        return (
            f"precision {self.right / kept:.1%} of {self.inferred:,} "
            f"({self.recovered / kept:.1%} listed), recall {self.recovered / self.removed:.1%}"
        )


def score(triples: Iterable[Triple], exercise: Exercise, removed: set[Triple]) -> Score:
    found = {canonical(*triple) for triple in triples}
    return Score(len(found), len(found & exercise.hidden), len(found & removed), len(removed))


def calibration_error(models: Models, exercise: Exercise) -> float:
    """The expected calibration error, in ten bins, of all that the walker proposes."""
    marker = Marker(exercise)
    walks = marker.judged(Walks.join([*search(marker.network, models.walker, Floors())]))
    chances = models.soundness(walks.tokens)
    rows = best(walks.keys(marker.network), chances)
    gaps = np.bincount((chances[rows] * 10).astype(int), chances[rows] - marker.right(walks[rows]))
    return np.abs(gaps).sum() / len(rows)


def report(name: str, graphs: list[Labelled], models: Models) -> None:
    exercise, removed = hide(graphs, SHARES)
    facts = Reasoner(models).infer(exercise.entities, exercise.shown)
    result = score(((f.head, f.relation, f.tail) for f in facts), exercise, removed)
    error = calibration_error(models, exercise)
    confidence = np.mean([fact.confidence for fact in facts])
    print(f"{name}: {result} ({result.recovered:,} of {result.removed:,})")
    print(f"  mean confidence {confidence:.3f}, calibration error {error:.3f}")


if __name__ == "__main__":
    splits, shipped = real_graphs(), Models.load()
    report("re-docred", splits["re-docred"], shipped)
    report("archive", splits["archive"], shipped)
    report("generated", [world(seed) for seed in range(1000, 1005)], shipped)

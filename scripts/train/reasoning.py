"""Trains the shipped reasoning weights: `python -m scripts.train.reasoning`."""

from archivekg.reasoning.model import WEIGHTS
from archivekg.reasoning.training import Schedule, train
from scripts.train.reasoning_graphs import hide
from scripts.train.reasoning_sources import real_graphs
from scripts.train.reasoning_worlds import world

WORLDS = 80
# A graph may lack few of its facts or most of them.
HIDDEN_SHARES = (0.15, 0.3, 0.5)


def main() -> None:
    graphs = real_graphs()
    training, _ = hide([*graphs["train"], *map(world, range(WORLDS))], HIDDEN_SHARES)
    calibration, _ = hide(graphs["calibration"], HIDDEN_SHARES)
    train(training, calibration, Schedule()).save(WEIGHTS)


if __name__ == "__main__":
    main()

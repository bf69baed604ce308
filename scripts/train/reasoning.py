"""Trains the shipped reasoning weights: `python -m scripts.train.reasoning`."""

from archivekg.reasoning.model import WEIGHTS, Models
from archivekg.reasoning.training import Schedule, train
from scripts.train.reasoning_graphs import hide
from scripts.train.reasoning_sources import real_graphs
from scripts.train.reasoning_worlds import world

WORLDS = 60
# A graph may lack few of its facts or most of them.
HIDDEN_SHARES = (0.15, 0.3, 0.5)


def trained(schedule: Schedule) -> Models:
    graphs = real_graphs()
    training, _ = hide([*graphs["train"], *map(world, range(WORLDS))], HIDDEN_SHARES)
    calibration, _ = hide(graphs["calibration"], HIDDEN_SHARES)
    return train(training, calibration, schedule)


if __name__ == "__main__":
    trained(Schedule()).save(WEIGHTS)

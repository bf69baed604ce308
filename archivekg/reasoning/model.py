"""The trained path models, run in numpy."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file
from scipy.special import expit

from archivekg.models.hub import SHIPPED
from archivekg.reasoning.arrays import NONE, Floats, Ints, Mask, among, runs
from archivekg.reasoning.vocabulary import MAX_STEPS, TOKENS, Shape

WEIGHTS = SHIPPED / "reasoning" / "model.safetensors"
Weights = NDArray[np.float32]
# A track record starts with this many votes for the route and as many against.
_PRIOR_VOTES = 8
# A row of tokens is read as the digits of one number.
_PLACES = (TOKENS + 1) ** np.arange(MAX_STEPS + 1)


def _codes(tokens: Ints) -> Ints:
    codes: Ints = (tokens - NONE) @ _PLACES
    return codes


def _routes(tokens: Ints) -> Ints:
    """A number for each walk's question and moves, whatever their shapes."""
    return _codes(np.column_stack([tokens[:, 0], tokens[:, 1:] // len(Shape)]))


def patterns(tokens: Ints) -> tuple[Ints, Ints]:
    """The distinct rows, and which of them each row is.

    A million walks follow a few thousand patterns, so the models run once a pattern.
    """
    codes = _codes(tokens)
    ordered = np.sort(codes)
    distinct = ordered[runs(ordered)[0]]
    return distinct[:, None] // _PLACES % (TOKENS + 1) + NONE, np.searchsorted(distinct, codes)


@dataclass(frozen=True)
class PathModel:
    """A GRU over a walk's tokens, and a linear layer on its last state."""

    # Each token's embedding, already multiplied into the reset, update and candidate gates.
    inputs: Weights
    recurrent: Weights
    recurrent_bias: Weights
    output: Weights
    output_bias: Weights

    def __call__(self, tokens: Ints) -> Floats:
        state = np.zeros((len(tokens), len(self.recurrent)), np.float32)
        for column in tokens.T:
            rows = np.flatnonzero(column != NONE)
            new = np.split(self.inputs[column[rows]], 3, axis=1)
            old = np.split(state[rows] @ self.recurrent + self.recurrent_bias, 3, axis=1)
            reset, update = expit(new[0] + old[0]), expit(new[1] + old[1])
            state[rows] = (1 - update) * np.tanh(new[2] + reset * old[2]) + update * state[rows]
        return (state @ self.output + self.output_bias).astype(np.float64)


@dataclass(frozen=True)
class TrackRecord:
    """For each route, how often the judge was right in training when it believed a walk.

    A network can be confidently wrong about a route that it has hardly seen. This caps it there.
    """

    routes: Ints
    shares: Floats

    @classmethod
    def mine(cls, tokens: Ints, heads: Ints, right: Mask) -> Self:
        """Each head has one vote on a route, or one hub's luck would pass for a pattern."""
        routes, route = np.unique(_routes(tokens), return_inverse=True)
        _, voter, walks = np.unique(
            heads * len(routes) + route, return_inverse=True, return_counts=True
        )
        votes, ayes = np.bincount(route, 1 / walks[voter]), np.bincount(route, right / walks[voter])
        return cls(routes, (ayes + _PRIOR_VOTES) / (votes + 2 * _PRIOR_VOTES))

    def __call__(self, tokens: Ints) -> Floats:
        routes, shares = _routes(tokens), np.full(len(tokens), 0.5)
        seen = among(routes, self.routes)
        shares[seen] = self.shares[np.searchsorted(self.routes, routes[seen])]
        return shares


@dataclass(frozen=True)
class Models:
    # The logits of a walk's next action.
    walker: PathModel
    # The calibrated log odds of the fact that a walk proposes.
    judge: PathModel
    record: TrackRecord

    @classmethod
    def load(cls, path: Path = WEIGHTS) -> Self:
        parts: dict[str, dict[str, Any]] = {}
        for key, array in load_file(path).items():
            model, name = key.split(".")
            parts.setdefault(model, {})[name] = array
        walker, judge = PathModel(**parts["walker"]), PathModel(**parts["judge"])
        return cls(walker, judge, TrackRecord(**parts["record"]))

    def save(self, path: Path) -> None:
        arrays = {
            f"{model}.{name}": np.ascontiguousarray(array)
            for model, part in vars(self).items()
            for name, array in vars(part).items()
        }
        save_file(arrays, path)

    def soundness(self, tokens: Ints) -> Floats:
        """The chance that each walk's fact is true, if its steps are."""
        distinct, which = patterns(tokens)
        chances: Floats = np.minimum(expit(self.judge(distinct)[:, 0]), self.record(distinct))[
            which
        ]
        return chances

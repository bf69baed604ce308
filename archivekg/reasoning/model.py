"""The trained path models, run in numpy."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file
from scipy.special import expit

from archivekg.models.hub import SHIPPED
from archivekg.reasoning.arrays import NONE, Floats, Ints
from archivekg.reasoning.vocabulary import TOKENS

WEIGHTS = SHIPPED / "reasoning" / "model.safetensors"
Weights = NDArray[np.float32]


def patterns(tokens: Ints) -> tuple[Ints, Ints]:
    """The distinct rows, and which of them each row is.

    A million walks follow a few thousand patterns, so the models run once a pattern.
    """
    codes = (tokens - NONE) @ (TOKENS + 1) ** np.arange(tokens.shape[1])
    _, first, which = np.unique(codes, return_index=True, return_inverse=True)
    return tokens[first], which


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
class Models:
    # The logits of a walk's next action.
    walker: PathModel
    # The calibrated log odds that the fact which a walk proposes is true, if its steps are.
    judge: PathModel

    @classmethod
    def load(cls, path: Path = WEIGHTS) -> Self:
        parts: dict[str, dict[str, Weights]] = {}
        for key, array in load_file(path).items():
            model, name = key.split(".")
            parts.setdefault(model, {})[name] = array
        return cls(**{model: PathModel(**arrays) for model, arrays in parts.items()})

    def save(self, path: Path) -> None:
        arrays = {
            f"{model}.{name}": np.ascontiguousarray(array)
            for model, part in vars(self).items()
            for name, array in vars(part).items()
        }
        save_file(arrays, path)

    def soundness(self, tokens: Ints) -> Floats:
        distinct, which = patterns(tokens)
        chances: Floats = expit(self.judge(distinct))[which, 0]
        return chances

"""A path model in torch, for training."""

import numpy as np
import torch
from torch import Tensor, nn

from archivekg.reasoning.arrays import NONE, Ints
from archivekg.reasoning.model import PathModel
from archivekg.reasoning.vocabulary import MOVES, QUESTIONS, RELATION, TYPE, Shape

_WIDTH = 48


def _token_parts() -> Tensor:
    """For each token, a one for its role and relation, one for its type and one for its shape."""
    steps = [(m.backward, m.relation, m.arrival, shape) for m in MOVES for shape in Shape]
    # A question is a third role beside the two directions, and has a shape of its own.
    questions = [(2, q.relation, q.start, len(Shape)) for q in QUESTIONS]
    roles, relations, types, shapes = torch.tensor([*steps, *questions]).T
    parts = (
        nn.functional.one_hot(roles * len(RELATION) + relations, 3 * len(RELATION)),
        nn.functional.one_hot(types, len(TYPE)),
        # Scaled down so that a rare shape starts out like the common ones.
        0.3 * nn.functional.one_hot(shapes),
    )
    return torch.cat(parts, dim=1)


class Learner(nn.Module):
    """Tokens share the embeddings of their parts, as inputs and as actions."""

    def __init__(self, outputs: int) -> None:
        super().__init__()
        self.parts = _token_parts()
        self.embeddings = nn.Parameter(0.5 * torch.randn(self.parts.shape[1], _WIDTH))
        self.cell = nn.GRUCell(_WIDTH, _WIDTH)
        # The last output has no token: it is the walker's stop, or the judge's verdict.
        self.output_parts = torch.block_diag(self.parts[: outputs - 1], torch.ones(1, 1))  # type: ignore[no-untyped-call]
        self.output = nn.Linear(_WIDTH, self.output_parts.shape[1])

    def forward(self, tokens: Ints) -> Tensor:
        embeddings = self.parts @ self.embeddings
        state = torch.zeros(len(tokens), _WIDTH)
        for column in torch.from_numpy(tokens).T:
            if (present := column != NONE).any():
                state = torch.where(present[:, None], self.cell(embeddings[column], state), state)
        weight, bias = self._output_layer()
        return state @ weight + bias

    def _output_layer(self) -> tuple[Tensor, Tensor]:
        return (self.output_parts @ self.output.weight).T, self.output_parts @ self.output.bias

    def export(self) -> PathModel:
        inputs = self.parts @ self.embeddings @ self.cell.weight_ih.T + self.cell.bias_ih
        tensors = (inputs, self.cell.weight_hh.T, self.cell.bias_hh, *self._output_layer())
        return PathModel(*(np.array(tensor.detach().numpy()) for tensor in tensors))

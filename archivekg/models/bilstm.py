"""A bidirectional LSTM over padded sentences."""

import torch
from torch import nn


class BiLstm(nn.Module):
    """Reverses each sentence within its own length, so padding never reaches a real piece.

    torch's packed sequences do the same, but leave the fused CPU kernel and run slower.
    """

    def __init__(self, features: int, width: int) -> None:
        super().__init__()
        self.rightward = nn.LSTM(features, width // 2, batch_first=True)
        self.leftward = nn.LSTM(features, width // 2, batch_first=True)

    def forward(self, states: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        steps = torch.arange(mask.shape[1], device=mask.device)
        rows = torch.arange(mask.shape[0], device=mask.device)[:, None]
        flipped = torch.where(mask, mask.sum(1, keepdim=True) - 1 - steps, steps)
        rightward, _ = self.rightward(states)
        leftward, _ = self.leftward(states[rows, flipped])
        return torch.cat([rightward, leftward[rows, flipped]], dim=-1)

"""Low-rank adapters (LoRA): fine-tuning that ships as a few megabytes and costs nothing to run."""

import torch
from torch import nn

from archivekg.models.encoder import FROZEN_LAYERS, Encoder

_SCALE = 2.0


class Adapted(nn.Module):
    def __init__(self, base: nn.Linear, rank: int) -> None:
        super().__init__()
        self.base = base
        device = base.weight.device
        self.down = nn.Linear(base.in_features, rank, bias=False, device=device)
        self.up = nn.Linear(rank, base.out_features, bias=False, device=device)
        nn.init.zeros_(self.up.weight)

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        adapted: torch.Tensor = self.base(states) + self.up(self.down(states) * _SCALE)
        return adapted

    def merged(self) -> nn.Linear:
        weight = self.base.weight.data
        weight.copy_(torch.addmm(weight.float(), self.up.weight, self.down.weight, alpha=_SCALE))
        return self.base


def add_adapters(encoder: Encoder, rank: int) -> None:
    upper = encoder.layers[FROZEN_LAYERS:]
    for name, module in list(upper.named_modules()):
        if isinstance(module, nn.Linear):
            upper.set_submodule(name, Adapted(module, rank))


@torch.no_grad()
def merge_adapters(encoder: Encoder) -> None:
    """Fold the adapters into the layers under them. The encoder can then only predict."""
    for name, module in list(encoder.named_modules()):
        if isinstance(module, Adapted):
            encoder.set_submodule(name, module.merged())

"""The fusion network in torch, for training. `fusion.Fusion` runs its weights."""

from collections.abc import Sequence

import torch
from torch import nn

from archivekg.alignment.features import GROUPS
from archivekg.alignment.fusion import CHANNEL_WIDTH, Fusion, feature_matrix
from archivekg.alignment.training.examples import Example
from archivekg.models.training import fit

_BATCH = 512
_RATE = 8e-3
_HIDDEN = 48
# How often a group is hidden from an example, so that the network copes with any being absent.
_GROUP_DROPOUT = 0.1
_NEVER_HIDDEN = ("names", "layout")


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        blocks = [torch.ones(CHANNEL_WIDTH, width) for width, _ in GROUPS.values()]
        # Keeps each channel to the features of its own group.
        self._own_group = torch.block_diag(*blocks)  # type: ignore[no-untyped-call]
        self.embed = nn.Linear(self._own_group.shape[1], self._own_group.shape[0])
        nn.init.normal_(self.embed.weight, std=0.3)
        self.squeeze = nn.Linear(len(GROUPS), len(GROUPS))
        self.excite = nn.Linear(len(GROUPS), len(GROUPS))
        self.hidden = nn.Linear(len(GROUPS) * CHANNEL_WIDTH, _HIDDEN)
        self.output = nn.Linear(_HIDDEN, 1)

    def odds(self, values: torch.Tensor, present: torch.Tensor) -> torch.Tensor:
        embedded = nn.functional.linear(
            values, self.embed.weight * self._own_group, self.embed.bias
        )
        channels = embedded.relu().view(len(values), len(GROUPS), -1) * present[:, :, None]
        gates = 2 * self.excite(self.squeeze(channels.mean(2)).relu()).sigmoid()
        fused = (channels * gates[:, :, None]).flatten(1)
        odds: torch.Tensor = self.output(self.hidden(fused).relu())[:, 0]
        return odds

    def forward(self, batch: Sequence[torch.Tensor]) -> torch.Tensor:
        values, present, same = batch
        rates = torch.tensor([0 if g in _NEVER_HIDDEN else _GROUP_DROPOUT for g in GROUPS])
        odds = self.odds(values, present * (torch.rand_like(present) >= rates))
        return nn.functional.binary_cross_entropy_with_logits(odds, same)

    def to_numpy(self) -> Fusion:
        tensors = dict(self.state_dict())
        tensors["embed.weight"] = tensors["embed.weight"] * self._own_group
        return Fusion({name: tensor.numpy() for name, tensor in tensors.items()})


def train_fusion(examples: Sequence[Example], epochs: int) -> Fusion:
    torch.manual_seed(0)
    network = Network()
    values, present = map(torch.from_numpy, feature_matrix([row for row, _ in examples]))
    same = torch.tensor([float(label) for _, label in examples])
    batches = [
        [
            (values[rows], present[rows], same[rows])
            for rows in torch.randperm(len(same)).split(_BATCH)
        ]
        for _ in range(epochs)
    ]
    for _ in fit(network, batches, {name: _RATE for name, _ in network.named_children()}):
        pass
    return network.to_numpy()

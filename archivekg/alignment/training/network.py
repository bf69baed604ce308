"""The fusion network in torch, for training. `fusion.Fusion` runs its weights."""

from collections.abc import Sequence

import torch
from torch import nn

from archivekg.alignment.features import GROUPS
from archivekg.alignment.fusion import CHANNEL_WIDTH, Fusion, feature_matrix
from archivekg.alignment.training.examples import Example
from archivekg.models.training import fit

_BATCH = 256
_RATE = 8e-3
_HIDDEN = 48
# How often a group is hidden from an example, so that the network copes with any being absent.
_GROUP_DROPOUT = 0.1
_DROPOUT = torch.tensor([0 if g in ("names", "layout") else _GROUP_DROPOUT for g in GROUPS])
# Across languages, these are all absent at once.
_WORDED = torch.tensor([group in ("text", "context", "keywords") for group in GROUPS])
_SIGNS = torch.tensor([("-.+".index(s) - 1.0) for group in GROUPS.values() for s in group.signs])
_PROBED = 96
# Noise on every feature, so that the network cannot learn one name by its exact measures.
_JITTER = 0.12


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        blocks = [torch.ones(CHANNEL_WIDTH, len(group.signs)) for group in GROUPS.values()]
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
        """A softmax over each group's candidates and "a new entity", which has log odds 0."""
        values, present, same, example = batch
        count = int(example[-1]) + 1
        hidden = torch.rand(count, len(GROUPS)) < _DROPOUT
        hidden |= _WORDED & (torch.rand(count, 1) < _GROUP_DROPOUT)
        present = present * ~hidden[example]
        values = values + _JITTER * torch.randn_like(values)
        odds = self.odds(values, present)
        # Real records reach further than training does. So that more evidence never counts against
        # a merge out there, some examples are given more, and their odds must not fall.
        probed = values[:_PROBED]
        more = _SIGNS * torch.rand_like(probed) * (torch.rand_like(probed) < 0.15)
        fall = (odds[:_PROBED] - self.odds(probed + more, present[:_PROBED])).relu()
        weights = odds.clamp(-30, 30).exp()
        right = torch.zeros(count).index_add(0, example, weights * same)
        total = torch.ones(count).index_add(0, example, weights)
        return (total.log() - right.where(right > 0, 1).log()).mean() + fall.mean()

    def to_numpy(self) -> Fusion:
        tensors = dict(self.state_dict())
        tensors["embed.weight"] = tensors["embed.weight"] * self._own_group
        return Fusion({name: tensor.numpy() for name, tensor in tensors.items()})


def train_fusion(examples: Sequence[Example], epochs: int) -> Fusion:
    torch.manual_seed(0)
    network = Network()
    pairs = [pair for example in examples for pair in example]
    values, present = map(torch.from_numpy, feature_matrix([row for row, _ in pairs]))
    same = torch.tensor([float(label) for _, label in pairs])
    rows_of = torch.split(torch.arange(len(pairs)), [len(example) for example in examples])

    def batch(chosen: torch.Tensor) -> tuple[torch.Tensor, ...]:
        groups = [rows_of[i] for i in chosen.tolist()]
        rows = torch.cat(groups)
        example = torch.repeat_interleave(torch.tensor([group.shape[0] for group in groups]))
        return values[rows], present[rows], same[rows], example

    batches = [
        list(map(batch, torch.split(torch.randperm(len(examples)), _BATCH))) for _ in range(epochs)
    ]
    for _ in fit(network, batches, {name: _RATE for name, _ in network.named_children()}):
        pass
    return network.to_numpy()

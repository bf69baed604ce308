"""The training loop: AdamW with warm-up and linear decay, on a model that returns its loss."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

import torch
from torch import nn

Batch = TypeVar("Batch")


def fit(
    model: nn.Module, epochs: Sequence[Sequence[Batch]], rates: dict[str, float]
) -> Iterator[float]:
    """Train, and yield each epoch's mean loss with the model ready to be scored.

    `rates` gives the peak learning rate of each child of the model.
    """
    groups = [
        {"params": [p for p in model.get_submodule(name).parameters() if p.requires_grad], "lr": lr}
        for name, lr in rates.items()
    ]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.05, fused=True)
    steps = sum(map(len, epochs))
    warm_up = max(1, steps // 20)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / warm_up, (steps - step) / max(1, steps - warm_up))
    )
    for epoch in epochs:
        model.train()
        total = 0.0
        for batch in epoch:
            loss = model(batch)
            loss.backward()
            nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
            total += loss.item()
        model.eval()
        yield total / len(epoch)

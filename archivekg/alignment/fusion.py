"""The SE-block network that fuses a pair's feature groups into log odds, in numpy.

Each group is embedded as one channel. The block squeezes every channel to its mean, and from
those means excites a gate for each: so how much the context counts can depend on the names.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from archivekg.alignment.features import GROUPS, Features
from archivekg.alignment.pairs import Pair

Matrix = NDArray[np.float32]
CHANNEL_WIDTH = 24
# A group is named as a reason if hiding it moves the log odds by this much.
_NOTABLE = 0.4
_ABSENT = {name: (0.0,) * len(group.signs) for name, group in GROUPS.items()}


def feature_matrix(rows: Sequence[Features]) -> tuple[Matrix, Matrix]:
    """The groups side by side, zero where absent, and a mask of those that are present."""
    values = [sum((row.get(g, absent) for g, absent in _ABSENT.items()), ()) for row in rows]
    present = [[group in row for group in GROUPS] for row in rows]
    return np.array(values, dtype=np.float32), np.array(present, dtype=np.float32)


class Fusion:
    def __init__(self, tensors: Mapping[str, Matrix]) -> None:
        self.tensors = tensors

    def _layer(self, name: str, inputs: Matrix) -> Matrix:
        return inputs @ self.tensors[f"{name}.weight"].T + self.tensors[f"{name}.bias"]

    def forward(self, values: Matrix, present: Matrix) -> Matrix:
        channels = np.maximum(self._layer("embed", values), 0)
        channels = channels.reshape(len(values), len(GROUPS), -1) * present[:, :, None]
        squeezed = np.maximum(self._layer("squeeze", channels.mean(2)), 0)
        gates = 1 + np.tanh(self._layer("excite", squeezed) / 2)
        fused = (channels * gates[:, :, None]).reshape(len(values), -1)
        return self._layer("output", np.maximum(self._layer("hidden", fused), 0))[:, 0]

    def _odds(self, rows: Sequence[Features]) -> list[float]:
        # Rounded, so that no decision hangs on how a BLAS orders its sums.
        return self.forward(*feature_matrix(rows)).clip(-30, 30).round(3).tolist() if rows else []

    def odds(self, pairs: Sequence[Pair]) -> list[float]:
        return self._odds([pair.features for pair in pairs])

    def reasons(self, pair: Pair) -> list[str]:
        groups = [group for group in pair.features if group not in ("names", "layout")]
        hidden = self._odds([{g: v for g, v in pair.features.items() if g != h} for h in groups])
        effects = sorted(
            ((pair.odds - odds, group) for odds, group in zip(hidden, groups, strict=True)),
            reverse=True,
        )
        return [
            f"{'for' if effect > 0 else 'against'}: {GROUPS[group].description}"
            for effect, group in effects
            if abs(effect) >= _NOTABLE
        ]

"""All that alignment learns from data, and the one file that holds it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

import numpy as np
from safetensors.numpy import load_file, save_file

from archivekg.alignment.frequencies import Frequencies
from archivekg.alignment.fusion import Fusion
from archivekg.alignment.pairs import Judge
from archivekg.alignment.projection import Projection
from archivekg.models.hub import SHIPPED

SHIPPED_MODEL = SHIPPED / "alignment" / "model.safetensors"
J_co = TypeVar("J_co", bound=Judge, covariant=True)


@dataclass(frozen=True)
class Model(Generic[J_co]):
    frequencies: Frequencies
    projection: Projection
    judge: J_co


def load_model(path: Path = SHIPPED_MODEL) -> Model[Fusion]:
    tensors = load_file(path)

    def section(prefix: str) -> dict[str, np.typing.NDArray[np.float32]]:
        return {
            name.removeprefix(prefix): tensor.astype(np.float32)
            for name, tensor in tensors.items()
            if name.startswith(prefix)
        }

    shares = dict(zip(tensors["codes"].tolist(), tensors["shares"].tolist(), strict=True))
    return Model(Frequencies(shares), Projection(section("basis.")), Fusion(section("fusion.")))


def save_model(model: Model[Fusion], path: Path) -> None:
    codes, shares = zip(*sorted(model.frequencies.shares.items()), strict=True)
    tensors = {
        "codes": np.array(codes, dtype=np.uint32),
        "shares": np.array(shares, dtype=np.float16),
        **{f"basis.{k}": v.astype(np.float16) for k, v in model.projection.bases.items()},
        **{f"fusion.{k}": v for k, v in model.judge.tensors.items()},
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    save_file({name: np.ascontiguousarray(tensor) for name, tensor in tensors.items()}, path)

"""dlib's face ResNet, rebuilt for OpenVINO from dlib's own model file.

The weights and the results are the same. dlib's wheels carry no matrix library, and take many
times longer over each face.
"""

import io
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from archivekg.preprocessing.pages.geometry import Pixels
from archivekg.preprocessing.pages.runtime import Floats, Network, openvino, package_file

RESNET = "dlib_face_recognition_resnet_model_v1.dat"
CHIP_SIZE = 150
_PIXEL_MEAN = (122.782, 117.001, 104.298)
# Each stage's channels and residual blocks. All but the first start by halving the size.
_STAGES = ((32, 3), (64, 4), (128, 3), (256, 3), (256, 1))
_LAYER = re.compile(rb"\x01\x05con_\d|\x01\x07affine_|\x01\x04fc_2")

ops = openvino.opset13


def model_file(name: str) -> Path:
    return package_file("face_recognition_models", f"models/{name}")


class Describer:
    def __init__(self) -> None:
        saved = model_file(RESNET).read_bytes()
        self._network = Network(_build(_parameters(saved)))

    def describe(self, chips: Sequence[Pixels]) -> list[Floats]:
        """128 numbers for each aligned face."""
        return self._network.map(chips, lambda chip: chip, np.copy)


def _parameters(saved: bytes) -> Iterator[Floats]:
    """The parameters of each layer that has any, from input to output."""
    stream = io.BytesIO(saved)

    def integer() -> int:
        return int.from_bytes(stream.read(stream.read(1)[0]), "little")

    while layer := _LAYER.search(saved, stream.tell()):
        stream.seek(layer.end())
        # A tensor is a version, four dimensions and values. A dense layer's two sizes go first.
        header = [integer() for _ in range(7 if b"fc" in layer[0] else 5)]
        yield np.frombuffer(stream.read(4 * int(np.prod(header[-4:]))), "<f4")


def _build(parameters: Iterator[Floats]) -> Any:
    def convolve(x: Any, channels: int, size: int, stride: int) -> Any:
        filters, bias = np.split(next(parameters), [-channels])
        scale, shift = next(parameters).reshape(2, channels)
        filters = filters.reshape(channels, -1, size, size) * scale[:, None, None, None]
        padding = [size // 2 if stride == 1 else 0] * 2
        x = ops.convolution(x, filters, [stride] * 2, padding, padding, [1, 1])
        return ops.add(x, (bias * scale + shift)[None, :, None, None])

    chip = ops.parameter([1, CHIP_SIZE, CHIP_SIZE, 3], np.uint8)
    x = ops.subtract(ops.convert(chip, np.float32), np.array(_PIXEL_MEAN, np.float32))
    x = ops.transpose(ops.divide(x, np.float32(256)), [0, 3, 1, 2])
    x = ops.relu(convolve(x, 32, 7, 2))
    x = ops.max_pool(x, [2, 2], [1, 1], [0, 0], [0, 0], [3, 3]).output(0)
    for stage, (channels, blocks) in enumerate(_STAGES):
        for block in range(blocks):
            halves = stage > 0 and block == 0
            path = convolve(ops.relu(convolve(x, channels, 3, 1 + halves)), channels, 3, 1)
            skip = ops.avg_pool(x, [2, 2], [0, 0], [0, 0], [2, 2], True) if halves else x
            x = ops.relu(_add_unequal(path, skip))
    dense = next(parameters).reshape(256, 128)
    return openvino.Model([ops.matmul(ops.reduce_mean(x, [2, 3]), dense, False, False)], [chip])


def _add_unequal(one: Any, other: Any) -> Any:
    """dlib adds tensors of differing shapes as if both were padded with zeros."""
    shape = np.maximum(list(one.shape), list(other.shape))
    padded = (
        ops.pad(x, [0] * 4, missing, "constant") if (missing := shape - list(x.shape)).any() else x
        for x in (one, other)
    )
    return ops.add(*padded)

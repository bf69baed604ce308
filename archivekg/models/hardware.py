"""Chooses the device and number format for torch models by what the machine can do."""

import torch
from torch import nn


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def fast_dtype(device: torch.device) -> torch.dtype:
    """bfloat16 where the hardware multiplies it natively; emulated, it is slower than float32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        capabilities = torch.cpu.get_capabilities()
        native = bool(capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"))
    return torch.bfloat16 if native else torch.float32


def _to_int8(rows: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    scales = rows.abs().amax(-1, keepdim=True).clamp(min=1e-8) / 127
    return (rows / scales).round_().to(torch.int8), scales


class Int8Linear(nn.Module):
    """Scales each word piece by itself. torch's own quantisation scales a whole batch alike,
    so BERT's few very large activations cost the rest their precision."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        weight, scales = _to_int8(linear.weight.detach())
        self.weight, self.scales, self.bias = weight.T, scales.T, linear.bias

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        rows, scales = _to_int8(states.flatten(0, -2))
        product = torch._int_mm(rows, self.weight).mul(scales)
        return torch.addcmul(self.bias, product, self.scales).view(*states.shape[:-1], -1)


def quantise_if_faster(layers: nn.Module) -> None:
    """For prediction on processors that multiply int8 natively, but not bfloat16."""
    if torch.cpu.get_capabilities().get("avx512_vnni"):
        for name, module in list(layers.named_modules()):
            if isinstance(module, nn.Linear) and module.weight.type() == "torch.FloatTensor":
                layers.set_submodule(name, Int8Linear(module))

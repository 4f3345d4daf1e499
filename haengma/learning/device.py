"""Where PyTorch works, and with which floats."""

import torch

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")

# Sixteen bits are several times as fast where the hardware has them, and far slower elsewhere.
_HAS_BFLOAT = (
    torch.cuda.is_bf16_supported(including_emulation=False)
    if DEVICE.type == "cuda"
    else torch.cpu.get_capabilities().get("avx512_bf16", False)
)
FAST_FLOAT = torch.bfloat16 if _HAS_BFLOAT else torch.float32

# The points of so many boards go through a network together. On a CPU, more would leave its cache.
POINTS_AT_ONCE = 250_000 if DEVICE.type == "cuda" else 3600

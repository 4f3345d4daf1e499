"""What the processor that kernels are compiled for can do."""

from numba.core import codegen, config


def has_feature(name: str) -> bool:
    """By LLVM's name for it. With `NUMBA_CPU_NAME=generic` there are none."""
    features = config.CPU_FEATURES
    return f"+{name}" in (codegen.get_host_cpu_features() if features is None else features).split(
        ","
    )

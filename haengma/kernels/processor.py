"""The processor that kernels are compiled for, and what it can do."""

from llvmlite import binding
from numba.core import codegen, config


def has_feature(name: str) -> bool:
    """By LLVM's name for it. With `NUMBA_CPU_NAME=generic` there are none."""
    return f"+{name}" in _features().split(",")


def has_arm_dot_product() -> bool:
    """On a Mac, LLVM may list no features, but every one of Apple's M processors has this."""
    return has_feature("dotprod") or _name().startswith("apple-m")


def processor_kind() -> str:
    """Machine code that was made for one kind may not run on another."""
    return f"{binding.get_process_triple()} {_name()} {_features()}"


def _name() -> str:
    return config.CPU_NAME or binding.get_host_cpu_name()


def _features() -> str:
    return codegen.get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES

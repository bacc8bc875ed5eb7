"""Reads the numeric context of a call: autocast, its weight cache, and TF32."""

from __future__ import annotations

import functools
from typing import Any, Callable, Tuple

import torch

from ..isolation import patch_attribute

# The autocast dtype or None, whether the weight cache is stale, and whether matrix products use TF32.
Precision = Tuple[Any, bool, bool]


def _make_autocast_readers(device: str) -> tuple[Callable[[], bool], Callable[[], Any]]:
    if hasattr(torch, "get_autocast_dtype"):
        return functools.partial(torch.is_autocast_enabled, device), functools.partial(torch.get_autocast_dtype, device)
    # Later releases warn when these are called.
    if device == "cpu":
        return torch.is_autocast_cpu_enabled, torch.get_autocast_cpu_dtype
    return torch.is_autocast_enabled, torch.get_autocast_gpu_dtype


def _uses_tf32_matmul() -> bool:
    if hasattr(torch._C, "_get_fp32_precision_getter"):
        return bool(torch._C._get_fp32_precision_getter("cuda", "matmul") == "tf32")
    return bool(torch._C._get_cublas_allow_tf32())


class PrecisionMonitor:
    def __init__(self) -> None:
        self._is_cache_stale = False
        self._uses_cuda = False
        self._is_autocast_enabled, self._get_autocast_dtype = _make_autocast_readers("cpu")

    def update_device(self) -> None:
        if not self._uses_cuda and torch.cuda.is_initialized():
            self._uses_cuda = True
            self._is_autocast_enabled, self._get_autocast_dtype = _make_autocast_readers("cuda")

    def read_precision(self) -> Precision:
        uses_tf32 = self._uses_cuda and _uses_tf32_matmul()
        if not self._is_autocast_enabled():
            return None, False, uses_tf32
        return self._get_autocast_dtype(), self._is_cache_stale and torch.is_autocast_cache_enabled(), uses_tf32

    def note_update(self) -> None:
        """Autocast drops its casts of the weights only when its outermost context ends."""
        if self._is_cache_stale:
            return
        torch.autocast_increment_nesting()
        if torch.autocast_decrement_nesting() == 0:
            return
        self._is_cache_stale = True
        original = torch.clear_autocast_cache

        # Patched only until its next call, so that a script that updates outside autocast never sees the patch.
        def clear_cache(clear: Callable[[], None]) -> None:
            self._is_cache_stale = False
            torch.clear_autocast_cache = original
            clear()

        patch_attribute(torch, "clear_autocast_cache", clear_cache)


def describe_precision(precision: Precision) -> dict[str, str]:
    dtype, is_cache_stale, uses_tf32 = precision
    return {
        "autocast": "off" if dtype is None else str(dtype).partition(".")[2],
        "autocast_cache": "stale" if is_cache_stale else "fresh",
        "tf32": str(uses_tf32),
    }

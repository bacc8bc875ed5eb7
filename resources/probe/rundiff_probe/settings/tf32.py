"""Applies the setting tf32 to all of PyTorch's TF32 flags, and again whenever the script sets one."""

from __future__ import annotations

import os
from typing import Any, Callable

import torch

from ..isolation import patch_attribute
from ..messages import define_message
from ..session import Session
from .report import warn_unless_applied

_SETTERS = (
    "_set_cublas_allow_tf32",
    "_set_cudnn_allow_tf32",
    "_set_float32_matmul_precision",
    "_set_fp32_precision_setter",
)
_OPERATORS = "matmul", "conv", "rnn"


def install(session: Session) -> None:
    # TF32 has the mantissa of float16.
    is_enabled = False if session.settings.get("precision") == "fp32" else session.settings.get("tf32")
    if is_enabled is None:
        return
    originals = {name: getattr(torch._C, name) for name in _SETTERS if hasattr(torch._C, name)}

    def enforce_setting() -> None:
        # Set the legacy flags too: PyTorch raises when one that contradicts fp32_precision is read.
        originals["_set_cublas_allow_tf32"](is_enabled)
        originals["_set_cudnn_allow_tf32"](is_enabled)
        if "_set_float32_matmul_precision" in originals:
            originals["_set_float32_matmul_precision"]("high" if is_enabled else "highest")
        # An operator's own value takes precedence over those of its back end and of torch.backends.
        for operator in _OPERATORS if "_set_fp32_precision_setter" in originals else ():
            originals["_set_fp32_precision_setter"]("cuda", operator, "tf32" if is_enabled else "ieee")
            if not is_enabled and torch._C._get_fp32_precision_getter("mkldnn", operator) == "tf32":
                originals["_set_fp32_precision_setter"]("mkldnn", operator, "ieee")

    def set_and_enforce(original: Callable[..., Any], *args: Any) -> None:
        original(*args)
        enforce_setting()

    # These variables would override all flags.
    os.environ.pop("NVIDIA_TF32_OVERRIDE" if is_enabled else "TORCH_ALLOW_TF32_CUBLAS_OVERRIDE", None)
    enforce_setting()
    for name in originals:
        patch_attribute(torch._C, name, set_and_enforce)
    # This descriptor holds a reference to the original function.
    patch_attribute(vars(type(torch.backends.cudnn))["allow_tf32"], "setter", set_and_enforce)
    if is_enabled:
        warn_unless_applied(
            session,
            torch.cuda.is_initialized,
            define_message("probe.tf32_no_effect", "tf32 had no effect: the script uses no GPU."),
        )

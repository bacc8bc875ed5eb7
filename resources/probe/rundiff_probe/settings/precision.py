"""Applies the setting precision=fp32: no autocast, and float32 wherever the script asks for a 16-bit type."""

from __future__ import annotations

import functools
from typing import Any, Callable

import torch

from ..inspection import iterate_modules
from ..isolation import is_compiling, patch_attribute
from ..messages import define_message
from ..session import Session
from .report import report_metadata

_HALF_TYPES = torch.bfloat16, torch.float16
_HALF_CASTS = torch.Tensor.bfloat16, torch.Tensor.half


def _widen_dtype(value: Any) -> Any:
    return torch.float32 if isinstance(value, torch.dtype) and value in _HALF_TYPES else value


def _widen_casts(session: Session) -> None:
    mode_class = getattr(torch.overrides, "TorchFunctionMode", None)
    if mode_class is None:
        session.warn(
            define_message(
                "probe.precision_casts_remain", "precision=fp32 leaves explicit 16-bit casts in place in PyTorch %1."
            ).arg(torch.__version__)
        )
        return

    # They interpret existing bytes.
    reinterpreting_functions = torch.Tensor.view, torch.frombuffer, torch.from_file

    class WideningMode(mode_class):  # type: ignore[misc, valid-type]
        def __torch_function__(self, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
            kwargs = kwargs or {}
            if any(function is cast for cast in _HALF_CASTS):
                return args[0].float(**kwargs)
            if any(function is other for other in reinterpreting_functions):
                return function(*args, **kwargs)
            return function(*map(_widen_dtype, args), **{key: _widen_dtype(value) for key, value in kwargs.items()})

    WideningMode().__enter__()


def _widen_model(model: Any) -> None:
    """A checkpoint's 16-bit tensors may have been assigned without a cast."""
    for module in iterate_modules(model):
        for tensor in (*module._parameters.values(), *module._buffers.values()):
            if type(tensor) in (torch.Tensor, torch.nn.Parameter) and tensor.dtype in _HALF_TYPES:
                tensor.data = tensor.data.float()
        if hasattr(type(module), "_get_fsdp_state"):
            # FSDP2 reads this frozen dataclass at the first call.
            policy = vars(module._get_fsdp_state()._mp_policy)
            policy.update({key: _widen_dtype(value) for key, value in policy.items()})


def install(session: Session) -> None:
    precision = session.settings.get("precision")
    if precision not in (None, "fp32"):
        session.warn(
            define_message(
                "launch.precision_needs_fp32",
                "Invalid precision=%1: a command accepts only fp32. If the script has its own argument, set arg.NAME.",
            ).arg(precision)
        )
    if precision != "fp32":
        return
    original_call = torch.nn.Module.__call__
    widened_ids: set[int] = set()

    def initialize_autocast(
        self: Any, device_type: str, dtype: Any = None, enabled: bool = True, *args: Any, **kwargs: Any
    ) -> None:
        original_initializer(self, device_type, enabled=False)

    def set_default_dtype(original: Callable[..., Any], dtype: Any) -> Any:
        return original(_widen_dtype(dtype))

    @functools.wraps(original_call)
    def call_module(self: Any, *args: Any, **kwargs: Any) -> Any:
        if not is_compiling() and id(self) not in widened_ids:
            widened_ids.update(map(id, iterate_modules(self)))
            session.guard(_widen_model, self)
        return original_call(self, *args, **kwargs)

    original_initializer = torch.autocast.__init__
    # Dynamo binds the arguments of torch.autocast() by the original's signature.
    torch.autocast.__init__ = functools.wraps(original_initializer)(initialize_autocast)
    torch.nn.Module.__call__ = call_module
    patch_attribute(torch, "set_default_dtype", set_default_dtype)
    _widen_casts(session)
    report_metadata(session, "settings", lambda: {"precision": "fp32"})

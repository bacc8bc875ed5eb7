"""Disables dropout in the replayed step, since its masks depend on the kernel, the dtype and the batch split."""

from __future__ import annotations

import functools
from typing import Any, Callable

import torch

from ..isolation import is_compiling

# The name and the position of each function's probability, and its default.
_FUNCTIONS = {
    **dict.fromkeys(("dropout", "dropout1d", "dropout2d", "dropout3d"), ("p", 1, 0.5)),
    "scaled_dot_product_attention": ("dropout_p", 4, 0.0),
}


class DropoutSwitch:
    def __init__(self) -> None:
        self.is_disabled = False
        # Receives each probability that would have taken effect, so that the two sides' can be compared.
        self.record_probability: Callable[[float], None] = lambda _: None
        for name, parameter in _FUNCTIONS.items():
            if hasattr(torch.nn.functional, name):
                setattr(torch.nn.functional, name, self._wrap_function(getattr(torch.nn.functional, name), *parameter))

    def _wrap_function(self, original: Callable[..., Any], name: str, position: int, default: float) -> Any:
        """Dynamo traces the wrapper, so compiled code has no dropout either."""

        def call_function(*args: Any, **kwargs: Any) -> Any:
            if not self.is_disabled:
                return original(*args, **kwargs)
            probability = args[position] if len(args) > position else kwargs.get(name, default)
            is_training = name != "p" or (args[2] if len(args) > 2 else kwargs.get("training", True))
            if not is_compiling() and is_training and probability:
                self.record_probability(float(probability))
            if len(args) > position:
                return original(*args[:position], 0.0, *args[position + 1 :], **kwargs)
            return original(*args, **{**kwargs, name: 0.0})

        return functools.update_wrapper(call_function, original, ("__name__", "__doc__"), ())

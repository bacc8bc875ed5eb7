"""A model's parameter as one process would hold it. Subclasses read the layouts of FSDP and ZeRO."""

from __future__ import annotations

import weakref
from typing import Any, Callable, Sequence

from ..inspection import Tensor
from .dtensor import is_dtensor


class ModelParameter:
    """An ordinary tensor or a DTensor. It holds no strong reference to the model."""

    def __init__(self, tensor: Any) -> None:
        self.reference: Callable[[], Any] = weakref.ref(tensor)
        self.key: Any = id(tensor)

    def get_weight(self) -> Any:
        """Returns a tensor, a DTensor or a Shard; None once the model is freed."""
        return self.reference()

    def get_gathered_weights(self) -> list[Any]:
        """Returns the all-gathered copies that currently exist."""
        return []

    def get_global_shape(self) -> Sequence[int]:
        return tuple(self.reference().shape)

    def get_dtype(self) -> Any:
        return self.reference().dtype

    def is_trainable(self) -> bool:
        tensor = self.reference()
        return tensor is not None and tensor.requires_grad

    def is_tensor_parallel(self) -> bool:
        return is_dtensor(self.reference())

    def register_hook(self, hook: Callable[[Any], None]) -> Any:
        """`hook` receives each backward pass's gradient before data-parallel reduction.

        Returns its handle, or None if it cannot be registered yet.
        """
        return register_tensor_hook(self.reference(), hook)


def register_tensor_hook(tensor: Any, hook: Any) -> Any:
    if tensor is None or not tensor.requires_grad:
        return None
    hook.__torch_unserializable__ = True
    return Tensor.register_hook(tensor, hook)

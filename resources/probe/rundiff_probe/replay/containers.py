"""Replaces the tensors in a module's arguments and results."""

from __future__ import annotations

import dataclasses
from typing import Any, Callable

import torch

_MAX_DEPTH = 4
_MAX_ITEM_COUNT = 256


def map_tensors(value: Any, replace: Callable[[str, Any], Any], slot: str = "", depth: int = 0) -> Any:
    """Calls replace(slot, tensor). Mutable containers are updated in place, since a callee may add to them."""
    if isinstance(value, torch.Tensor):
        return replace(slot or "0", value)
    is_dataclass = dataclasses.is_dataclass(value) and hasattr(value, "__dict__") and not isinstance(value, type)
    container = value if isinstance(value, (tuple, list, dict)) else vars(value) if is_dataclass else ()
    if depth > _MAX_DEPTH or len(container) > _MAX_ITEM_COUNT:
        return value
    changes = {}
    for key, item in list(container.items() if isinstance(container, dict) else enumerate(container)):
        new_item = map_tensors(item, replace, f"{slot}.{key}" if slot else str(key), depth + 1)
        if new_item is not item:
            changes[key] = new_item
    if isinstance(container, tuple):
        items = [changes.get(index, item) for index, item in enumerate(container)]
        return getattr(type(value), "_make", type(value))(items) if changes else value
    for key, item in changes.items():
        container[key] = item
    return value


def list_tensors(value: Any) -> list[tuple[str, Any]]:
    tensors = []

    def append_tensor(slot: str, tensor: Any) -> Any:
        tensors.append((slot, tensor))
        return tensor

    map_tensors(value, append_tensor)
    return tensors

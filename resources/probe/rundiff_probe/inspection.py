"""Reads the script's objects without running their properties or overridden methods."""

from __future__ import annotations

import dataclasses
import inspect
from collections.abc import Mapping
from itertools import islice
from types import GetSetDescriptorType, MemberDescriptorType
from typing import Any, Callable, Dict, Iterable, Iterator, Tuple

import torch

Tensor = torch.Tensor
_MAX_ITEM_COUNT = 64
_MAX_DEPTH = 3

_ItemReader = Callable[[Any], Iterable[Tuple[Any, Any]]]


def get_attribute(value: Any, name: str, default: Any = None) -> Any:
    """Returns `default` for a property, which must not be evaluated."""
    attribute = inspect.getattr_static(value, name, default)
    return default if inspect.isdatadescriptor(attribute) else attribute


def find_class_attribute(owner: type, name: str) -> Any:
    """Returns the raw attribute, without calling a descriptor, or None."""
    return next((vars(base)[name] for base in owner.__mro__ if name in vars(base)), None)


def get_namespace(value: Any) -> dict[str, Any]:
    """As vars() of an instance or a Python module, but empty for a proxy, and without loading a lazy module."""
    descriptor = find_class_attribute(type(value), "__dict__")
    if type(descriptor) not in (GetSetDescriptorType, MemberDescriptorType):
        return {}
    namespace = descriptor.__get__(value)
    return namespace if issubclass(type(namespace), dict) else {}


def iterate_modules(root: Any) -> Iterator[Any]:
    """In the order of Module.modules(), which a model may override."""
    pending_modules, visited_ids = [root], set()
    while pending_modules:
        module = pending_modules.pop()
        if module is not None and id(module) not in visited_ids:
            visited_ids.add(id(module))
            yield module
            pending_modules.extend(reversed(list(module._modules.values())))


def iterate_parameters(root: Any) -> Iterator[Any]:
    """In the order of Module.parameters()."""
    visited_ids = set()
    for module in iterate_modules(root):
        for _, parameter in module._parameters.items():
            if parameter is not None and id(parameter) not in visited_ids:
                visited_ids.add(id(parameter))
                yield parameter


def get_row_count(tensors: list[tuple[str, Any]]) -> int:
    """Returns the size of axis 0 of the first non-scalar tensor, or 0."""
    return next((int(Tensor.size(tensor, 0)) for _, tensor in tensors if Tensor.dim(tensor) > 0), 0)


def _read_attributes(value: Any) -> Iterable[tuple[Any, Any]]:
    return dict.items(vars(value) if type(value).__dictoffset__ else {})


def _read_wrapped_dictionaries(mapping: Any) -> Iterable[tuple[Any, Any]]:
    """UserDict, BatchEncoding and TensorDict store their items in a dict attribute; a lazy mapping must not load."""
    return (
        item
        for _, attribute in _read_attributes(mapping)
        if issubclass(type(attribute), dict)
        for item in dict.items(attribute)
    )


class _ItemReaders(Dict[type, "_ItemReader | None"]):
    def __missing__(self, value_type: type) -> _ItemReader | None:
        reader: _ItemReader | None = None
        if issubclass(value_type, (tuple, list)):
            iterate: Any = tuple.__iter__ if issubclass(value_type, tuple) else list.__iter__
            reader = lambda value: enumerate(iterate(value))  # noqa: E731
        elif issubclass(value_type, dict):
            reader = dict.items
        elif issubclass(value_type, Mapping):
            reader = _read_wrapped_dictionaries
        elif dataclasses.is_dataclass(value_type):
            reader = _read_attributes
        self[value_type] = reader
        return reader


_item_readers = _ItemReaders()


def find_tensors(value: Any, slot: str = "", depth: int = 0) -> list[tuple[str, Any]]:
    """Returns (slot, tensor) pairs, where the slot is the tensor's path in `value`: "0", "1.hidden"."""
    value_type = type(value)
    if issubclass(value_type, Tensor):
        return [(slot or "0", value)]
    reader = _item_readers[value_type]
    if reader is None or depth > _MAX_DEPTH:
        return []
    tensors = []
    for index, (key, item) in enumerate(list(islice(reader(value), _MAX_ITEM_COUNT))):
        name = str(key if isinstance(key, (str, int)) else index)
        tensors += find_tensors(item, f"{slot}.{name}" if slot else name, depth + 1)
    return tensors

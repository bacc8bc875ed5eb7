"""Proves that a module's own code cannot change a tensor without incrementing its `_version`.

Collectives, `.data`, NumPy views and custom kernels can. A tensor's fingerprint is reused only across code that passes
this test, which therefore accepts only names that it knows.
"""

from __future__ import annotations

import functools
import math
from types import BuiltinFunctionType, FunctionType, MethodType
from typing import AbstractSet, Any, Mapping

import torch

from ..inspection import Tensor, find_class_attribute
from .bytecode import iterate_nested_code

_HOOK_NAMES = "_forward_hooks", "_forward_pre_hooks", "_backward_hooks", "_backward_pre_hooks"
_GLOBAL_HOOK_NAMES = tuple(f"_global{name}" for name in _HOOK_NAMES)
_SAFE_MODULES = torch, torch.nn, torch.nn.functional, math
_SAFE_BUILTINS = "enumerate", "isinstance", "len", "list", "range", "reversed", "tuple", "zip"
_SAFE_ATTRIBUTES = "Tensor", "append", "functional", "nn", "training"
_UNSAFE_NAMES = {"data", "data_ptr", "grad_fn", "numpy", "register_hook", "storage", "untyped_storage", "wait", "fork"}
_DATA_TYPES = bool, float, int, str, type(None), torch.dtype, Tensor, torch.nn.Parameter


@functools.lru_cache(None)
def _list_safe_names() -> frozenset[str]:
    names = {*dir(Tensor), *dir(math), *_SAFE_BUILTINS, *_SAFE_ATTRIBUTES}
    for module in torch, torch.nn.functional:
        names.update(name for name, value in vars(module).items() if _is_safe_value(value))
    return frozenset(name for name in names - _UNSAFE_NAMES if not name.startswith("_"))


def _is_safe_value(value: Any) -> bool:
    value_type = type(value)
    if value_type in (tuple, list):
        return all(type(item) in _DATA_TYPES for item in value)
    if value_type is FunctionType:
        return value.__globals__.get("__name__") in ("torch.nn.functional", "torch.functional")
    if value_type is BuiltinFunctionType:
        return value.__module__ in ("torch", "torch._C._nn", "math")
    return value_type in _DATA_TYPES or any(value is module for module in _SAFE_MODULES)


def list_unresolved_names(owner: type) -> frozenset[str] | None:
    """The names in forward() that only an instance can resolve. None if no instance of `owner` passes the test."""
    forward = find_class_attribute(owner, "forward")
    if type(forward) is FunctionType and str(forward.__globals__.get("__name__")).startswith("torch.nn.modules."):
        return frozenset({"forward"}) if owner.__module__.startswith("torch.nn.modules.") else None
    names = {"forward"}
    return frozenset(names) if _collect_names(forward, owner, names, set()) else None


def _collect_names(function: Any, owner: type, names: set[str], visited_ids: set[int]) -> bool:
    if type(function) is not FunctionType or function.__closure__:
        return False
    if id(function) in visited_ids:
        return True
    visited_ids.add(id(function))
    for code in iterate_nested_code(function.__code__):
        for name in code.co_names:
            if name in _UNSAFE_NAMES:
                return False
            member = find_class_attribute(owner, name)
            # `float` and `to` are methods of both a module and a tensor.
            values = [] if member is None or member is vars(torch.nn.Module).get(name) else [member]
            values += [function.__globals__[name]] if name in function.__globals__ else []
            if not all(_is_safe_value(value) or _collect_names(value, owner, names, visited_ids) for value in values):
                return False
            # The prefix marks a name that is known, unless an instance overrides it.
            names.add(f".{name}" if values or name in _list_safe_names() else name)
    return True


def has_only_versioned_writes(attributes: Mapping[str, Any], names: AbstractSet[str] | None) -> bool:
    """`names` is the result of list_unresolved_names() for the class of the module with these `attributes`."""
    if names is None or "forward" in attributes:
        return False
    # PyTorch's Transformer layers call a function that the script supplies.
    if not all(_is_safe_value(value) for value in attributes.values() if type(value) in (FunctionType, MethodType)):
        return False
    for marked_name in names - {"forward"}:
        name = marked_name.lstrip(".")
        if name in attributes:
            if not _is_safe_value(attributes[name]):
                return False
        elif name == marked_name and not any(
            name in attributes[kind] for kind in ("_modules", "_parameters", "_buffers")
        ):
            return False
    return True


def has_hooks(attributes: Mapping[str, Any]) -> bool:
    return any(map(attributes.get, _HOOK_NAMES))


def has_global_hooks() -> bool:
    return any(map(vars(torch.nn.modules.module).get, _GLOBAL_HOOK_NAMES))

"""Formats scalar values as Python's repr() does, without calling an overridden __repr__."""

from __future__ import annotations

import enum
import functools
from types import BuiltinFunctionType, FunctionType
from typing import Any, Iterable

import torch

from .. import native
from ..inspection import get_namespace

_MAX_STRING_LENGTH = 64
_MAX_ITEM_COUNT = 8
_MAX_INTEGER_BITS = 128
_NUMPY_SCALARS = "bool", "float16", "float32", "int", "uint"


def format_value(name: str, value: Any) -> str | None:
    """Returns None unless `value` is a scalar or a short sequence of scalars, or if it may be a secret."""
    value_type = type(value)
    if not issubclass(value_type, (tuple, list)):
        return _format_scalar(name, value)
    sequence_type: Any = tuple if issubclass(value_type, tuple) else list
    if sequence_type.__len__(value) > _MAX_ITEM_COUNT:
        return None
    texts = [_format_scalar(name, item) for item in sequence_type.__iter__(value)]
    return None if None in texts else format_tuple(map(str, texts))


def format_tuple(texts: Iterable[str]) -> str:
    items = list(texts)
    return f"({', '.join(items)}{',' if len(items) == 1 else ''})"


def _format_scalar(name: str, value: Any) -> str | None:
    value_type = type(value)
    if value is None or value_type in (bool, torch.dtype):
        return repr(value)
    if issubclass(value_type, enum.Enum):
        return f"{value_type.__name__}.{get_namespace(value).get('_name_')}"
    if issubclass(value_type, float):
        return _reject_secret(name, float.__repr__(value))
    if issubclass(value_type, int):
        return _reject_secret(name, int.__repr__(value)) if int.bit_length(value) <= _MAX_INTEGER_BITS else None
    if value_type is str:
        # A path or a URL differs between machines, and may hold a user's name or a password.
        is_recorded = len(value) <= _MAX_STRING_LENGTH and "/" not in value and not _suggests_secret(name, value)
        return repr(value) if is_recorded else None
    if value_type in (FunctionType, BuiltinFunctionType):
        return f"<function {value.__name__}>"
    if value_type.__module__ == "numpy" and value_type.__name__.startswith(_NUMPY_SCALARS):
        return _format_scalar(name, value.item())
    return None


def _reject_secret(name: str, text: str) -> str | None:
    return None if _suggests_secret(name, text) else text


_suggests_secret = functools.lru_cache(4096)(native.suggests_secret)

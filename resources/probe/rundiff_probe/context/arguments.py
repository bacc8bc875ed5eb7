"""Describes the arguments of a module call by the names of forward()'s parameters."""

from __future__ import annotations

import functools
import inspect
from types import MethodType
from typing import Any, Mapping, Sequence

from ..inspection import Tensor, find_tensors
from ..isolation import reraise_if_asynchronous
from ..sharding import activations
from .references import unwrap_function
from .values import format_tuple, format_value

_SCALAR_TYPES = frozenset({bool, float, int, str, type(None)})
# A subclass may override the properties.
_get_dtype = Tensor.dtype.__get__
_is_nested = Tensor.is_nested.__get__ if hasattr(Tensor, "is_nested") else lambda tensor: False


class Signature:
    """Unlike inspect.signature(), it evaluates no attribute of a callable object."""

    def __init__(self, forward: Any, is_class_attribute: bool) -> None:
        self.positional_names: tuple[str, ...] = ()
        self._names: frozenset[str] = frozenset()
        self._default_texts: dict[str, str] = {}
        self._has_variable_keywords = False
        functions = unwrap_function(forward)
        if not functions:
            return
        function, code = functions[-1], functions[-1].__code__
        names = code.co_varnames[: code.co_argcount]
        if names[:1] == ("self",) or type(forward) is MethodType:
            bound_count = 1
        elif type(forward) is functools.partial:
            bound_count = len(forward.args)
        else:
            bound_count = int(is_class_attribute and type(forward) is not staticmethod)
        self.positional_names = names[bound_count:]
        self._names = frozenset(code.co_varnames[: code.co_argcount + code.co_kwonlyargcount])
        defaults = {**dict(zip(names[::-1], (function.__defaults__ or ())[::-1])), **(function.__kwdefaults__ or {})}
        self._default_texts = {name: _format_argument(name, value) for name, value in defaults.items()}
        self._has_variable_keywords = bool(code.co_flags & inspect.CO_VARKEYWORDS)

    def describe_call(self, args: Sequence[Any], kwargs: Mapping[str, Any]) -> dict[str, str]:
        names = [*self.positional_names, *map(str, range(len(self.positional_names), len(args)))]
        texts = {name: _format_argument(name, value) for name, value in (*zip(names, args), *kwargs.items())}
        if self._has_variable_keywords:
            # A run that does not pass such a tensor has no site for it.
            texts["**kwargs"] = format_tuple(
                sorted(name for name, value in kwargs.items() if name not in self._names and find_tensors(value))
            )
        return {**self._default_texts, **texts}


def make_call_key(args: Sequence[Any], kwargs: Mapping[str, Any], tensors: list[tuple[str, Any]]) -> Any:
    """Calls with equal keys have equal descriptions. `tensors` are those in `args` and `kwargs`."""
    if len(args) == 1 and not kwargs and type(args[0]) is Tensor:
        return _read_layout(args[0])
    return [
        *kwargs,
        *[_make_value_key(value) for value in (*args, *kwargs.values())],
        *[(slot, _read_layout(tensor)) for slot, tensor in tensors],
    ]


def _make_value_key(value: Any) -> Any:
    if type(value) in _SCALAR_TYPES:
        return value
    return id(type(value)), None if issubclass(type(value), Tensor) else format_value("", value)


def _read_layout(tensor: Any) -> tuple[Any, Any]:
    try:
        if _is_nested(tensor):
            return _get_dtype(tensor), None
        if activations.regions_by_shape:
            return _get_dtype(tensor), tuple(activations.get_global_shape(tensor))
        return _get_dtype(tensor), Tensor.size(tensor)
    except RuntimeError as error:
        reraise_if_asynchronous(error)
        return _get_dtype(tensor), None


def _format_tensor(tensor: Any) -> str:
    dtype, shape = _read_layout(tensor)
    return f"{str(dtype).partition('.')[2]}[{'?' if shape is None else ', '.join(map(str, shape))}]"


def _format_argument(name: str, value: Any) -> str:
    if issubclass(type(value), Tensor):
        return _format_tensor(value)
    tensors = find_tensors(value)
    if not tensors:
        # The text of a string argument may be training data.
        text = None if type(value) is str and not value.isidentifier() else format_value(name, value)
        return text or f"<{type(value).__name__}>"
    if issubclass(type(value), (tuple, list)):
        return format_tuple(_format_tensor(tensor) for _, tensor in tensors)
    return "{" + ", ".join(sorted(f"{slot}: {_format_tensor(tensor)}" for slot, tensor in tensors)) + "}"

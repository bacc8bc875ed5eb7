"""Finds the functions that a method refers to, without running any of the script's code."""

from __future__ import annotations

import contextlib
import functools
import weakref
from collections import deque
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType
from typing import AbstractSet, Any, Callable, Mapping

import torch

from ..inspection import find_class_attribute, get_namespace
from .bytecode import list_dotted_names, list_mentioned_names
from .sources import Source, is_runtime_file, read_function_source
from .values import format_value

# How many references are followed from the method. Autograd functions, closures and properties do not count.
_MAX_LEVEL = 2
_MAX_SOURCE_COUNT = 48
_MAX_WRAPPER_COUNT = 8
# Their decorators only convert arguments and results.
_FRAMEWORKS = {"accelerate", "deepspeed", "lightning", "lightning_fabric", "pytorch_lightning", "transformers"}
# The attributes in which a decorator, a Triton kernel and a custom operator keep their function.
_FUNCTION_ATTRIBUTES = "__wrapped__", "fn", "_init_fn"
_AUTOGRAD_METHODS = "forward", "setup_context", "backward"


def unwrap_function(value: Any) -> list[FunctionType]:
    """Returns the Python functions that a callable consists of, outermost first."""
    functions: list[FunctionType] = []
    for _ in range(2 * _MAX_WRAPPER_COUNT):
        value_type = type(value)
        if value is None or issubclass(value_type, (type, ModuleType, torch.nn.Module, torch.Tensor)):
            break
        if value_type in (MethodType, staticmethod, classmethod):
            value = value.__func__
        elif value_type is property:
            value = value.fget
        elif value_type is FunctionType:
            functions.append(value)
            value = vars(value).get("__wrapped__")
        elif value_type is functools.partial:
            functions += unwrap_function(value.func)
            value = vars(value).get("__wrapped__")
        else:
            namespace = get_namespace(value)
            inner_values = (namespace[name] for name in _FUNCTION_ATTRIBUTES if name in namespace)
            call_method = find_class_attribute(value_type, "__call__")
            value = next(inner_values, call_method if type(call_method) is FunctionType else None)
    return functions


def _is_framework_wrapper(function: FunctionType) -> bool:
    package = str(function.__globals__.get("__name__")).partition(".")[0]
    return package in _FRAMEWORKS or is_runtime_file(function.__code__.co_filename)


def _find_autograd_class(value: Any) -> type | None:
    """`value` may be the class, or its bound `apply`."""
    owner = value.__self__ if type(value) in (BuiltinFunctionType, MethodType) else value
    return owner if issubclass(type(owner), type) and torch.autograd.Function in owner.__mro__ else None


class CodeReferences:
    """The sources of a method and of the functions that it refers to.

    It holds no strong reference to a class or a function, whose closure or globals could keep a model alive.
    """

    def __init__(
        self, owner: type, method_name: str, instance_functions: Mapping[str, Any], keys: AbstractSet[str]
    ) -> None:
        """`instance_functions` are attributes of an instance of `owner`, which take precedence over its methods.

        `keys` are its string attributes, which select from a dictionary of functions.
        """
        self.sources: dict[str, Source] = {}
        self.mentioned_names: set[str] = set()
        # The scalar class attributes that the code reads.
        self.class_attributes: dict[str, Any] = {}
        # By the id of a namespace's owner: its getter, and the ids of the values that were resolved in it.
        self._bindings: dict[int, tuple[Callable[[], Mapping[str, Any]], dict[str, int]]] = {}
        _ReferenceWalk(self, owner, instance_functions, keys).visit_method(method_name)

    def is_current(self) -> bool:
        """False once a function or class attribute has been replaced."""
        for get_bound_namespace, value_ids in self._bindings.values():
            get_value = get_bound_namespace().get
            for name, value_id in value_ids.items():
                if id(get_value(name)) != value_id:
                    return False
        return True

    def resolve_name(self, owner: Any, name: str) -> Any:
        """Looks `name` up in a class, a Python module or a function's globals, and remembers the result."""
        if id(owner) not in self._bindings:
            self._bindings[id(owner)] = _make_namespace_getter(owner), {}
        get_bound_namespace, value_ids = self._bindings[id(owner)]
        value = get_bound_namespace().get(name)
        # A global variable may change at every step.
        if issubclass(type(owner), type) or callable(value):
            value_ids[name] = id(value)
        return value


def _make_namespace_getter(owner: Any) -> Callable[[], Mapping[str, Any]]:
    if issubclass(type(owner), ModuleType):
        namespace = get_namespace(owner)
        return lambda: namespace
    reference, attribute = weakref.ref(owner), "__globals__" if type(owner) is FunctionType else "__dict__"
    return lambda: getattr(reference(), attribute, None) or {}


class _ReferenceWalk:
    """Breadth first, so that the nearest functions are kept if there are too many."""

    def __init__(
        self, references: CodeReferences, owner: type, instance_functions: Mapping[str, Any], keys: AbstractSet[str]
    ) -> None:
        self._keys = sorted(keys)
        self._references = references
        self._owner = owner
        self._instance_functions = instance_functions
        # The slot, the callable, its level, and whether it is a method of `owner`.
        self._queue: deque[tuple[str, Any, int, bool]] = deque()
        self._visited_slots: set[str] = set()

    def visit_method(self, name: str) -> None:
        self._add_own_attribute(name, 0)
        while self._queue and len(self._references.sources) < _MAX_SOURCE_COUNT:
            self._visit_callable(*self._queue.popleft())

    def _add_callable(self, slot: str, value: Any, level: int, is_method: bool = False) -> None:
        autograd_class = _find_autograd_class(value)
        if autograd_class is not None:
            for name in _AUTOGRAD_METHODS:
                method = self._resolve_member(autograd_class.__mro__, name)
                self._add_callable(f"{autograd_class.__name__}.{name}", method, max(level - 1, 1))
        elif level <= _MAX_LEVEL and slot not in self._visited_slots:
            self._visited_slots.add(slot)
            self._queue.append((slot, value, level, is_method))

    def _resolve_member(self, classes: tuple[type, ...], name: str) -> Any:
        for base in classes:
            if base not in (torch.nn.Module, object):
                value = self._references.resolve_name(base, name)
                if name in vars(base):
                    return value
        return None

    def _add_own_attribute(self, name: str, level: int) -> None:
        if name in self._instance_functions:
            value = self._instance_functions[name]
            self._add_callable(name, value, level, level == 0 or type(value) is MethodType)
        elif any(name in vars(base) for base in self._owner.__mro__):
            value = self._resolve_member(self._owner.__mro__, name)
            if value is not None and not callable(value) and format_value(name, value) is not None:
                self._references.class_attributes[name] = value
            else:
                self._add_callable(name, value, max(level - 1, 0) if type(value) is property else level, True)

    def _visit_callable(self, slot: str, value: Any, level: int, is_method: bool) -> None:
        functions = unwrap_function(value)
        if not functions or (not is_method and all(is_runtime_file(each.__code__.co_filename) for each in functions)):
            return
        wrappers = [function for function in functions[:-1] if not _is_framework_wrapper(function)]
        inner_source = read_function_source(functions[-1].__code__)
        # A decorator shows in the inner function's text. A wrapper that is applied later replaces the function.
        is_decorated = inner_source is not None and inner_source.text.lstrip().startswith("@")
        if wrappers and not is_decorated:
            members = {slot: wrappers[0], f"{slot}.wrapped": functions[-1]}
        else:
            members = {slot: functions[-1], **({f"{slot}.wrapper": wrappers[0]} if wrappers else {})}
        for member_slot, function in members.items():
            source = read_function_source(function.__code__)
            if source is not None and source not in self._references.sources.values():
                self._references.sources[member_slot] = source
            self._follow_references(function, level, is_method)

    def _follow_references(self, function: FunctionType, level: int, is_method: bool) -> None:
        code = function.__code__
        self._references.mentioned_names |= list_mentioned_names(code)
        self_name = code.co_varnames[0] if is_method and code.co_argcount else "self" if is_method else None
        closure = {}
        for name, cell in zip(code.co_freevars, function.__closure__ or ()):
            with contextlib.suppress(ValueError):
                closure[name] = cell.cell_contents
        for is_global, names in list_dotted_names(code):
            if is_global:
                self._add_dotted_name(names, self._references.resolve_name(function, names[0]), level + 1)
            elif names[0] == self_name and len(names) > 1:
                self._add_own_attribute(names[1], level + 1)
            elif names[0] in closure and type(closure[names[0]]) in (FunctionType, MethodType):
                # The function that a decorator without functools.wraps() calls.
                self._add_callable(names[0], closure[names[0]], level, is_method)
            elif names[0] in closure:
                self._add_dotted_name(names, closure[names[0]], level + 1)
        if is_method and "super" in code.co_names and code.co_name in code.co_names:
            self._add_overridden_method(code.co_name, closure.get("__class__", self._owner), level)

    def _add_overridden_method(self, name: str, subclass: type, level: int) -> None:
        classes = self._owner.__mro__
        bases = classes[classes.index(subclass) + 1 :] if subclass in classes else ()
        base = next((base for base in bases if name in vars(base)), None)
        if base is not None:
            self._add_callable(f"{base.__name__}.{name}", self._resolve_member(bases, name), level, True)

    def _add_dotted_name(self, names: tuple[str, ...], value: Any, level: int) -> None:
        slot = names[0]
        for name in names[1:]:
            if issubclass(type(value), ModuleType):
                slot, value = name, self._references.resolve_name(value, name)
            elif issubclass(type(value), type) and _find_autograd_class(value) is None:
                slot, value = f"{value.__name__}.{name}", find_class_attribute(value, name)
            else:
                break
        if callable(value) or type(value) in (staticmethod, classmethod):
            self._add_callable(slot, value, level)
        else:
            self._add_registry_entries(value, level)

    def _add_registry_entries(self, registry: Any, level: int) -> None:
        # Transformers keeps its attention functions in a class attribute of a mapping.
        entries = registry if type(registry) is dict else find_class_attribute(type(registry), "_global_mapping")
        for key in self._keys if type(entries) is dict else ():
            if type(entries.get(key)) is FunctionType:
                name = entries[key].__name__
                self._add_callable(name if name.isidentifier() else key, entries[key], level)

"""Keeps the texts of one module up to date."""

from __future__ import annotations

import functools
import weakref
from types import BuiltinFunctionType, FunctionType, MethodType
from typing import Any, Mapping, Sequence

from .. import native
from ..inspection import find_class_attribute, get_namespace
from .arguments import Signature, make_call_key
from .attributes import AttributeSnapshot
from .bytecode import list_mentioned_names
from .precision import Precision, describe_precision
from .references import CodeReferences, unwrap_function
from .sources import Source
from .text_table import TextTable
from .versioned_writes import has_hooks, has_only_versioned_writes, list_unresolved_names

# Of a module's calls in one pass, the arguments of this many are recorded.
_MAX_CALL_COUNT = 4
# The variants of a class's code that are cached, since a string attribute may change at every step.
_MAX_VARIANT_COUNT = 16
_FUNCTION_TYPES = frozenset({BuiltinFunctionType, FunctionType, MethodType, functools.partial})


def _list_own_classes(owner: type) -> list[type]:
    """`owner`, and its bases up to the one that defines forward(). Later ones belong to a framework."""
    count = next((index for index, base in enumerate(owner.__mro__, 1) if "forward" in vars(base)), 1)
    return [base for base in owner.__mro__[:count] if not base.__module__.startswith("torch.distributed.")]


class ModuleCode:
    """What a module's class and function attributes determine. Modules without such attributes share it."""

    def __init__(self, owner: type, instance_functions: Mapping[str, Any], keys: frozenset[str]) -> None:
        self.references = CodeReferences(owner, "forward", instance_functions, keys)
        self.texts = {slot: source.label for slot, source in self.references.sources.items()}
        self.mentioned_names = self.references.mentioned_names.union(
            *(
                list_mentioned_names(function.__code__)
                for base in _list_own_classes(owner)
                for name, member in vars(base).items()
                if name != "__init__" and type(member) in (FunctionType, property, staticmethod)
                for function in unwrap_function(member)[-1:]
            )
        )
        forward = instance_functions.get("forward", find_class_attribute(owner, "forward"))
        self.signature = Signature(forward, "forward" not in instance_functions)
        self.unresolved_names = list_unresolved_names(owner)
        self.overrides_call = any(
            "__call__" in vars(base) and base.__module__ != "torch.nn.modules.module" for base in owner.__mro__
        )
        self._checked_pass_id = -1
        self._is_current = True

    def is_current(self, pass_id: int) -> bool:
        if self._checked_pass_id != pass_id:
            self._checked_pass_id, self._is_current = pass_id, self._is_current and self.references.is_current()
        return self._is_current


class SharedState:
    """What all modules of a training share."""

    def __init__(self) -> None:
        self.pass_id = 0
        # The tables of the modules that this pass has called.
        self.used_tables: list[TextTable] = []
        self.unwritten_sources: set[Source] = set()
        self._class_codes: weakref.WeakKeyDictionary[type, dict[frozenset[str], ModuleCode]] = (
            weakref.WeakKeyDictionary()
        )

    def get_code(self, owner: type, instance_functions: Mapping[str, Any], keys: frozenset[str]) -> ModuleCode:
        variants = {} if instance_functions else self._class_codes.setdefault(owner, {})
        code = variants.get(keys)
        if code is None or not code.is_current(self.pass_id):
            if len(variants) >= _MAX_VARIANT_COUNT:
                variants.clear()
            code = variants[keys] = ModuleCode(owner, instance_functions, keys)
            self.unwritten_sources.update(code.references.sources.values())
        return code


class ModuleState:
    """Holds no reference to the module."""

    def __init__(self, shared: SharedState, native_module: native.ModuleHandle, module: Any) -> None:
        self.has_only_versioned_writes = False
        self._shared = shared
        self._native_module = native_module
        self._attribute_table = TextTable(native_module, native.TensorRole.ATTRIBUTE)
        self._code_table = TextTable(native_module, native.TensorRole.CODE)
        self._precision_table: TextTable | None = None
        self._precision: Precision | None = None
        # By the index of a call within a pass.
        self._argument_tables: list[TextTable] = []
        self._call_keys: list[Any] = []
        self._named_position_count = 0
        self._call_count = 0
        self._pass_id = -1
        self._code_key: Any = None
        self._read_module(module, True)

    def check_module(self, module: Any) -> None:
        """Reads the attributes and code at the module's first call in a pass."""
        shared = self._shared
        if self._pass_id == shared.pass_id:
            return
        self._pass_id, self._call_count = shared.pass_id, 0
        attributes = vars(module)
        is_code_current = id(type(module)) == self._code_key[0] and self.code.is_current(shared.pass_id)
        if not (is_code_current and self._snapshot.is_current(attributes)):
            self._read_module(module, not is_code_current)
        self.has_only_versioned_writes = self._has_versioned_code and not has_hooks(attributes)
        shared.used_tables += self._attribute_table, self._code_table

    def check_arguments(self, args: Sequence[Any], kwargs: Mapping[str, Any], tensors: list[tuple[str, Any]]) -> None:
        index = self._call_count
        if index >= _MAX_CALL_COUNT:
            return
        self._call_count = index + 1
        while index >= len(self._call_keys):
            self._argument_tables.append(TextTable(self._native_module, native.TensorRole.ARGUMENT))
            self._call_keys.append(None)
        key, table = make_call_key(args, kwargs, tensors), self._argument_tables[index]
        if key != self._call_keys[index]:
            self._call_keys[index] = key
            suffix = f"#{index + 1}" if index else ""
            table.texts = {
                name + suffix: text for name, text in self.code.signature.describe_call(args, kwargs).items()
            }
            self._name_positions(len(args))
        self._shared.used_tables.append(table)

    def check_precision(self, precision: Precision, caller_precision: Precision | None) -> None:
        if self._precision_table is None:
            if precision == caller_precision:
                return
            self._precision_table = TextTable(self._native_module, native.TensorRole.PRECISION)
        if precision != self._precision:
            self._precision, self._precision_table.texts = precision, describe_precision(precision)
        if self._call_count <= 1:
            self._shared.used_tables.append(self._precision_table)

    def withdraw_texts(self) -> None:
        for table in self._attribute_table, self._code_table:
            table.texts = {}
            self._shared.used_tables.append(table)

    def _name_positions(self, count: int) -> None:
        """A site "1=mask", without records, pairs the Input slot "1" with the slot "mask" of another run."""
        for index, name in list(enumerate(self.code.signature.positional_names))[self._named_position_count : count]:
            native.register_site(
                native.Phase.FORWARD, native.TensorRole.ARGUMENT, self._native_module, f"{index}={name}", False
            )
            self._named_position_count = index + 1

    def _read_module(self, module: Any, has_new_code: bool) -> None:
        attributes = vars(module)
        functions = {
            name: value for name, value in attributes.items() if type(value) in _FUNCTION_TYPES or name == "forward"
        }
        attention_name = get_namespace(attributes.get("config")).get("_attn_implementation_internal")
        keys = frozenset(value for value in (*attributes.values(), attention_name) if type(value) is str)
        code_key = id(type(module)), keys, [(name, id(value)) for name, value in functions.items()]
        if has_new_code or code_key != self._code_key:
            self._code_key = code_key
            self.code = self._shared.get_code(type(module), functions, keys)
            self._code_table.texts = self.code.texts
            self._call_keys = [None] * len(self._call_keys)
        self._snapshot = AttributeSnapshot(attributes, self.code.references.class_attributes, self.code.mentioned_names)
        self._attribute_table.texts = self._snapshot.texts
        self._has_versioned_code = has_only_versioned_writes(attributes, self.code.unresolved_names)

"""Writes Python source that rebuilds an object. Unlike a pickle, whoever receives it can read what it will run."""

from __future__ import annotations

import argparse
import ast
import enum
import linecache
import sys
import textwrap
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

import torch

from ..sharding.dtensor import is_dtensor

# Hooks and flags that Module.__init__() creates, and the location of a checkpoint, which may name a user.
_OMITTED_ATTRIBUTES = {
    *(vars(torch.nn.Module()).keys() - {"training", "_parameters", "_buffers", "_modules"}),
    *("_compiled_call_impl", "_name_or_path", "name_or_path"),
}


class UnsupportedValueError(Exception):
    pass


def _find_import(value: Any) -> tuple[str, str] | None:
    """Returns the module and the name under which another process can import a class or a function."""
    module_name = getattr(value, "__module__", None) or "torch"
    name = value.__name__ if isinstance(value, BuiltinFunctionType) else value.__qualname__
    target: Any = sys.modules.get(module_name) if module_name not in ("__main__", "__mp_main__") else None
    for part in name.split("."):
        target = getattr(target, part, None)
    return (module_name, name) if target is value else None


class SourceWriter:
    """The source reads its tensors from the list `tensors`, and calls create_object() of runner.py."""

    def __init__(self) -> None:
        self.imports: set[str] = set()
        self.statements: list[str] = []
        self.tensors: list[Any] = []
        # By id: the object, which keeps the id unique, and its expression.
        self._expressions: dict[int, tuple[Any, str]] = {}
        self._global_names: set[str] = set()

    def format_value(self, value: Any) -> str:
        """Returns an expression, and appends the statements that it needs."""
        if id(value) in self._expressions:
            return self._expressions[id(value)][1]
        if value is None or type(value) in (bool, int, str, bytes) or isinstance(value, (torch.dtype, torch.Size)):
            return repr(value)
        if type(value) is float:
            return repr(value) if abs(value) < float("inf") else f"float({str(value)!r})"
        if isinstance(value, torch.device):
            return f"torch.device({value.type!r})"
        if isinstance(value, torch.Tensor):
            return self._format_tensor(value)
        if isinstance(value, dict):
            items = (f"{self.format_value(key)}: {self.format_value(item)}" for key, item in value.items())
            return f"{{{', '.join(items)}}}"
        if type(value) in (tuple, list, set):
            items_text = f"[{', '.join(map(self.format_value, value))}]"
            return items_text if type(value) is list else f"{type(value).__name__}({items_text})"
        if isinstance(value, enum.Enum):
            return f"{self.format_value(type(value))}[{value.name!r}]"
        if isinstance(value, MethodType):
            return f"{self.format_value(value.__func__)}.__get__({self.format_value(value.__self__)})"
        if isinstance(value, ModuleType):
            self.imports.add(value.__name__)
            return value.__name__
        if isinstance(value, (type, FunctionType, BuiltinFunctionType)):
            return self._format_definition(value)
        return self._format_object(value)

    def _add_variable(self, value: Any, prefix: str) -> str:
        name = f"{prefix}_{len(self._expressions)}"
        self._expressions[id(value)] = value, name
        return name

    def _format_tensor(self, tensor: Any) -> str:
        # clone() leaves the rest of a view's storage behind.
        self.tensors.append((tensor.full_tensor() if is_dtensor(tensor) else tensor).detach().clone())
        expression = f"tensors[{len(self.tensors) - 1}]"
        if isinstance(tensor, torch.nn.Parameter):
            expression = f"torch.nn.Parameter({expression}, {tensor.requires_grad})"
        elif tensor.requires_grad:
            expression += ".requires_grad_().clone()"
        name = self._add_variable(tensor, "tensor")
        self.statements.append(f"{name} = {expression}")
        return name

    def _format_object(self, value: Any) -> str:
        # FSDP2 derives a class from FSDPModule and the module's own.
        bases = type(value).__mro__
        object_type = bases[2] if bases[1].__name__ == "FSDPModule" else bases[0]
        if not hasattr(value, "__dict__") or object_type.__new__ is not object.__new__:  # type: ignore[comparison-overlap]
            raise UnsupportedValueError(object_type.__name__)
        type_expression = self.format_value(object_type)
        name = self._add_variable(value, "module" if isinstance(value, torch.nn.Module) else "object")
        self.statements.append(f"{name} = create_object({type_expression})")
        items = []
        for key, attribute in vars(value).items():
            try:
                if key not in _OMITTED_ATTRIBUTES:
                    items.append(f"{key!r}: {self.format_value(attribute)}")
            except UnsupportedValueError as error:
                self.statements.append(f"# {name} lacks its attribute {key!r}, of the type {error}.")
        text = textwrap.fill(
            ", ".join(item.replace(" ", "\0") for item in items), 116, break_long_words=False, break_on_hyphens=False
        )
        self.statements.append(f"vars({name}).update({{\n{textwrap.indent(text, '    ')}\n}})".replace("\0", " "))
        return name

    def _format_definition(self, value: Any) -> str:
        location = _find_import(value)
        if location is not None:
            self.imports.add(location[0])
            expression = ".".join(location)
            self._expressions[id(value)] = value, expression
            for key, member in vars(value).items() if isinstance(value, type) else ():
                # The script has replaced this method.
                if isinstance(member, FunctionType) and member.__module__ == "__main__":
                    self.statements.append(f"{expression}.{key} = {self.format_value(member)}")
            return expression
        if isinstance(value, BuiltinFunctionType):
            raise UnsupportedValueError(value.__name__)
        is_named = value.__name__.isidentifier()
        name = value.__name__ if is_named else f"function_{len(self._expressions)}"
        self._expressions[id(value)] = value, name
        self.statements.append(
            self._format_class(value) if isinstance(value, type) else self._format_function(value, name)
        )
        return name

    def _format_class(self, value: type) -> str:
        members = []
        for key, member in vars(value).items():
            function = member.fget if isinstance(member, property) else getattr(member, "__func__", member)
            if isinstance(function, FunctionType) and key != "__init__":
                members.append(self._format_function(function, key))
            elif type(member) in (bool, int, float, str) and not key.startswith("_"):
                members.append(f"{key} = {self.format_value(member)}")
        bases = ", ".join(map(self.format_value, value.__bases__))
        return f"\nclass {value.__name__}({bases}):\n" + textwrap.indent("\n".join(members) or "pass", "    ") + "\n"

    def _format_function(self, function: Any, name: str) -> str:
        """Returns its definition under `name`, and defines the global and enclosed names that it uses."""
        while hasattr(function, "__wrapped__"):
            function = function.__wrapped__
        code = function.__code__
        source = "".join(linecache.getlines(code.co_filename))
        nodes = [
            node
            for node in ast.walk(ast.parse(source))
            if isinstance(node, (ast.FunctionDef, ast.Lambda)) and getattr(node, "name", "<lambda>") == code.co_name
            if min(part.lineno for part in (node, *getattr(node, "decorator_list", ()))) == code.co_firstlineno
        ]
        if not nodes or not hasattr(ast, "unparse"):
            raise UnsupportedValueError(f"function {code.co_name}")
        used_names = {node.id for node in ast.walk(nodes[0]) if isinstance(node, ast.Name)} - set(code.co_varnames)
        cells = {key: cell.cell_contents for key, cell in zip(code.co_freevars, function.__closure__ or ())}
        for key, value in {**function.__globals__, **cells}.items():
            if key in used_names and isinstance(value, (argparse.Namespace, SimpleNamespace)):
                self._define_options(key, value, nodes[0])
            elif key in used_names and key not in self._global_names:
                self._global_names.add(key)
                expression = self.format_value(value)
                if expression != key:
                    self.statements.append(f"{key} = {expression}")
        if isinstance(nodes[0], ast.Lambda):
            return f"{name} = {ast.unparse(nodes[0])}"
        nodes[0].name = name
        return ast.unparse(nodes[0])

    def _define_options(self, name: str, options: Any, function_node: ast.AST) -> None:
        """Copies only the options that the function reads, since the others may be paths or credentials."""
        if name not in self._global_names:
            self._global_names.add(name)
            self.imports.add("types")
            self.statements.append(f"{name} = types.SimpleNamespace()")
        read_keys = {node.attr for node in ast.walk(function_node) if isinstance(node, ast.Attribute)}
        for key in sorted(read_keys & vars(options).keys()):
            self.statements.append(f"{name}.{key} = {self.format_value(getattr(options, key))}")

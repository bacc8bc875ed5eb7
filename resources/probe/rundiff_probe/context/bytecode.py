"""Lists the names that a function's code mentions."""

from __future__ import annotations

import dis
import functools
from types import CodeType
from typing import Iterator


def iterate_nested_code(code: CodeType) -> Iterator[CodeType]:
    """`code`, and its lambdas, comprehensions and inner functions."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from iterate_nested_code(constant)


@functools.lru_cache(4096)
def list_mentioned_names(code: CodeType) -> frozenset[str]:
    """Includes string constants, for getattr(config, "name") and config["name"]."""
    return frozenset(
        name
        for nested_code in iterate_nested_code(code)
        for name in (*nested_code.co_names, *nested_code.co_consts)
        if type(name) is str and name.isidentifier()
    )


@functools.lru_cache(4096)
def list_dotted_names(code: CodeType) -> list[tuple[bool, tuple[str, ...]]]:
    """Returns each expression such as `self.scale` or `F.gelu`, and whether its first name is a global."""
    dotted_names: list[tuple[bool, list[str]]] = []
    for nested_code in iterate_nested_code(code):
        names: list[str] = []
        for instruction in dis.get_instructions(nested_code):
            operation, operand = instruction.opname, instruction.argval
            if operation in ("LOAD_ATTR", "LOAD_METHOD"):
                names.append(operand)
            elif operation in ("LOAD_GLOBAL", "LOAD_DEREF") or "LOAD_FAST" in operation:
                # Since Python 3.13 one instruction may load two variables.
                names = [operand[-1] if isinstance(operand, tuple) else operand]
                dotted_names.append((operation == "LOAD_GLOBAL", names))
            elif operation != "EXTENDED_ARG":
                names = []
    return list(dict.fromkeys((is_global, tuple(names)) for is_global, names in dotted_names))

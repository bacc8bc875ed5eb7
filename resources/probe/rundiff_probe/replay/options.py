"""The options of one replay pass. Mirrors PassOptions of core/replay/passoptions.h."""

from __future__ import annotations

import json
from typing import Any, NamedTuple


class PassOptions(NamedTuple):
    # Receives this pass's results, and its tensors if `stores_tensors`.
    directory: str
    step: int
    # What ends a step: "update", "backward" or "call".
    step_unit: str
    # The pass whose state and tensors are substituted. Empty for that pass itself.
    reference_directory: str
    # An fp32 pass to compare with as well. May be empty.
    fp32_directory: str
    stores_tensors: bool
    # This pass and the fp32 pass compute in the same precision.
    is_fp32: bool
    # The script is the reference's. It then substitutes only the tensors that the fp32 pass has stored.
    is_reference_script: bool
    # The reference's names, for two implementations of a model. None if the names are equal.
    module_names: dict[str, str] | None
    parameter_names: dict[str, str] | None
    # In the reference's names: the subtrees to replay (None for all), and those that count as their caller's code.
    selected_modules: list[str] | None
    merged_modules: list[str]
    disk_budget: int
    # The modules whose operators are recorded.
    operator_modules: list[str]
    # None, or the keys that replay/reproducer.py reads.
    reproducer: dict[str, Any] | None


def read_options(path: str) -> PassOptions:
    with open(path, encoding="utf-8") as file:
        return PassOptions(**json.load(file))


def contains_module(outer: str, inner: str) -> bool:
    return not outer or f"{inner}.".startswith(f"{outer}.")

"""Records the optimizers' numeric options when they change."""

from __future__ import annotations

import numbers
from typing import Any

from .. import native

# The parameter groups whose options are recorded in summarized steps; layer-wise schedules would inflate the trace.
_SUMMARY_GROUP_COUNT = 2
# numbers.Real includes NumPy's scalars.
_NUMBER_TYPES = float, int, numbers.Real


def _is_numeric(option: Any) -> bool:
    """Comparing a tuple of tensors would run operators, and wait for the GPU."""
    return (
        all(isinstance(component, _NUMBER_TYPES) for component in option)
        if isinstance(option, tuple)
        else isinstance(option, _NUMBER_TYPES)
    )


class OptionRecorder:
    def __init__(self) -> None:
        self._options: dict[tuple[int, int], list[Any]] = {}

    def record_options(self, optimizer_index: int, optimizer: Any, is_full_trace: bool) -> None:
        for group_index, group in enumerate(optimizer.param_groups[: None if is_full_trace else _SUMMARY_GROUP_COUNT]):
            options = [item for item in group.items() if _is_numeric(item[1])]
            if self._options.get((optimizer_index, group_index)) == options:
                continue
            self._options[optimizer_index, group_index] = options
            for key, value in options:
                components = enumerate(value) if isinstance(value, tuple) else [("", value)]
                for component_index, scalar in components:
                    slot = f"{optimizer_index}.{group_index}.{key}{component_index}"
                    native.record_scalar(
                        native.register_site(native.Phase.UPDATE, native.TensorRole.OPTION, None, slot, False),
                        float(scalar),
                    )

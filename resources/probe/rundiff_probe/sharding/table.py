"""Lists the models' parameters, with the same names and order in every layout."""

from __future__ import annotations

from typing import Any, Iterator, NamedTuple

from ..inspection import iterate_modules
from ..modules import ModuleInfo
from ..session import Session
from . import fsdp, zero
from .parameter import ModelParameter
from .region import Partition


class ParameterEntry(NamedTuple):
    module_info: ModuleInfo
    slot: str
    parameter: ModelParameter

    def format_name(self) -> str:
        return f"{self.module_info.name}.{self.slot}" if self.module_info.name else self.slot


class ParameterTable:
    """A snapshot, which keeps the models alive."""

    def __init__(self, session: Session) -> None:
        # A tied parameter has one entry, under its first name.
        self.entries: list[ParameterEntry] = []
        # Its other names, each with its entry.
        self.ties: list[tuple[ModuleInfo, str, ParameterEntry]] = []
        self.modules: list[tuple[Any, ModuleInfo]] = []
        self._wrappers = session.modules.get_wrappers()
        self._flattened_parameters: dict[int, dict[str, fsdp.FlattenedParameter]] = {}
        self._swapped_parameters: dict[tuple[int, str], Any] = {}
        flat_wrappers = [wrapper for wrapper in self._wrappers if fsdp.is_flat_wrapper(wrapper)]
        # If False, there are no entries.
        self.is_supported = all(map(fsdp.is_wrapper_supported, flat_wrappers))
        for wrapper in flat_wrappers if self.is_supported else ():
            for module, slot, parameter in fsdp.iterate_flattened_slots(wrapper, session.guard):
                self._flattened_parameters.setdefault(id(module), {})[slot] = parameter
        for module in _iterate_unique_modules(session.get_root_modules()) if self.is_supported else ():
            for owner, slot, fsdp_parameter in fsdp.iterate_swapped_slots(module):
                self._swapped_parameters[id(owner), slot] = fsdp_parameter
            if id(module) in session.modules.info_by_id:
                self.modules.append((module, session.modules.info_by_id[id(module)]))
        self._add_entries()

    def iterate_partitions(self) -> Iterator[tuple[Any, Partition]]:
        """Yields each tensor that an optimizer updates in place of a parameter, once for each parameter in it."""
        for entry in self.entries:
            if isinstance(entry.parameter, fsdp.FlattenedParameter):
                yield entry.parameter.get_partition()
        for wrapper in zero.find_optimizer_wrappers(self._wrappers):
            yield from zero.iterate_partitions(wrapper)

    def iterate_buffers(self) -> Iterator[tuple[ModuleInfo, str, Any]]:
        for module, module_info in self.modules:
            yield from ((module_info, slot, buffer) for slot, buffer in module._buffers.items() if buffer is not None)

    def _add_entries(self) -> None:
        entries_by_key: dict[Any, ParameterEntry] = {}
        for module, module_info in self.modules:
            for slot, parameter in self._iterate_own_parameters(module):
                entry = entries_by_key.setdefault(parameter.key, ParameterEntry(module_info, slot, parameter))
                if entry.module_info is module_info and entry.slot == slot:
                    self.entries.append(entry)
                else:
                    self.ties.append((module_info, slot, entry))

    def _iterate_own_parameters(self, module: Any) -> Iterator[tuple[str, ModelParameter]]:
        flattened_parameters = self._flattened_parameters.get(id(module), {})
        yield from flattened_parameters.items()
        # Indexing `_parameters` would make ZeRO-3 all-gather.
        for slot, tensor in module._parameters.items():
            if tensor is None or slot in flattened_parameters or (slot == "_flat_param" and self._flattened_parameters):
                continue
            fsdp_parameter = self._swapped_parameters.get((id(module), slot))
            if fsdp_parameter is not None:
                yield slot, fsdp.SwappedParameter(tensor, fsdp_parameter)
            else:
                yield slot, zero.PartitionedParameter(tensor) if zero.is_partitioned(tensor) else ModelParameter(tensor)


def _iterate_unique_modules(roots: list[Any]) -> Iterator[Any]:
    return iter({id(module): module for root in roots for module in iterate_modules(root)}.values())

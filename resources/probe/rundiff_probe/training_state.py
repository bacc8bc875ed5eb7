"""Captures and restores weights, buffers and optimizer state, between runs with any sharding."""

from __future__ import annotations

from typing import Any, Iterator, NamedTuple

import torch

from .session import Session
from .sharding import dtensor
from .sharding.region import Partition, Shard, make_unreadable_region, make_whole_region, select_elements
from .sharding.table import ParameterTable


class TrainingState(NamedTuple):
    # Defined by the sender.
    label: list[int]
    # By tensor name: the tensor under the key "", and its optimizer state under other keys. A tensor is a Shard.
    entries: dict[str, dict[str, Any]]

    def is_sharded(self) -> bool:
        return any(entry[""].region.group.rank_count != 1 for entry in self.entries.values())

    def is_readable(self) -> bool:
        return all(entry[""].region.group.rank_count > 0 for entry in self.entries.values())


class _OptimizerState(NamedTuple):
    values: dict[str, Any]
    # The optimizer's tensor, and if that is flat, the parameter's part of it.
    tensor: Any
    partition: Partition | None

    def iterate_values(self) -> Iterator[tuple[str, Any]]:
        """Yields numbers and Shards."""
        for key, value in self.values.items():
            shard = to_shard(value)
            if shard is not None and self.partition is not None and value.dim() > 0:
                is_elementwise = value.shape == self.tensor.shape
                shard = select_elements(value, self.partition.offset, self.partition.region) if is_elementwise else None
            if shard is not None or type(value) in (int, float):
                yield key, value if shard is None else shard

    def assign_value(self, key: str, value: Any, source: Any) -> None:
        """`value` is from iterate_values(). Adam's step is a number in some releases, and a tensor in others."""
        if type(value) is Shard:
            copy_elements(torch.as_tensor(source), value)
        else:
            self.values[key] = type(value)(source)


class _Variable(NamedTuple):
    # All copies on this rank, the most precise first.
    copies: list[Shard]
    states: list[_OptimizerState]


def to_shard(value: Any) -> Shard | None:
    if type(value) is Shard:
        return value
    if dtensor.is_dtensor(value):
        return dtensor.get_shard(value)
    is_plain = type(value) in (torch.Tensor, torch.nn.Parameter)
    is_dense = is_plain and value.layout == torch.strided and value.device.type != "meta" and not value.is_quantized
    return Shard(value, make_whole_region(value.shape)) if is_dense else None


def _make_variable(*tensors: Any) -> _Variable:
    return _Variable([shard for shard in map(to_shard, tensors) if shard is not None], [])


def collect_variables(session: Session) -> dict[str, _Variable]:
    table = ParameterTable(session)
    if not table.is_supported:
        return {"": _Variable([Shard(None, make_unreadable_region(()))], [])}
    # By ModelParameter.key.
    variables: dict[Any, tuple[str, _Variable]] = {}
    for entry in table.entries:
        copies = entry.parameter.get_weight(), *entry.parameter.get_gathered_weights()
        variables[entry.parameter.key] = entry.format_name(), _make_variable(*copies)
    for module_info, slot, buffer in table.iterate_buffers():
        variables.setdefault(id(buffer), (f"{module_info.name}.{slot}", _make_variable(buffer)))
    flat_tensor_ids = set()
    for tensor, partition in table.iterate_partitions():
        flat_tensor_ids.add(id(tensor))
        if partition.parameter_key in variables:
            variable = variables[partition.parameter_key][1]
            if partition.is_master_copy:
                variable.copies.insert(0, select_elements(tensor, partition.offset, partition.region))
            states = [optimizer.state.get(tensor) for optimizer in session.optimizers]
            variable.states.extend(_OptimizerState(state, tensor, partition) for state in states if state)
    for optimizer in session.optimizers:
        for tensor in (tensor for group in optimizer.param_groups for tensor in group["params"]):
            if id(tensor) not in flat_tensor_ids:
                _, variable = variables.setdefault(id(tensor), (f"other.{len(variables)}", _make_variable(tensor)))
                variable.states.append(_OptimizerState(optimizer.state.get(tensor, {}), tensor, None))
    # A model may be called before it is assigned to an attribute of another, and then repeats that one's names.
    names = [name for name, _ in variables.values()]
    has_unique_names = len(set(names)) == len(names)
    return {
        name if has_unique_names else f"{index}.{name}": variable
        for index, (name, variable) in enumerate(variables.values())
        if variable.copies
    }


def capture_state(session: Session, label: list[int]) -> TrainingState:
    entries: dict[str, dict[str, Any]] = {}
    for name, variable in collect_variables(session).items():
        entries[name] = {"": variable.copies[0]}
        for index, state in enumerate(variable.states):
            entries[name].update((f"{index}.{key}", value) for key, value in state.iterate_values())
    return TrainingState(label, entries)


def restore_state(session: Session, rank_states: list[TrainingState]) -> bool:
    """`rank_states` together hold each tensor, and the last has precedence for a replicated one.

    Returns False and changes nothing if their shapes do not match the model.
    """
    variables, leader_entries = collect_variables(session), rank_states[-1].entries
    # Frameworks may prefix the names, so fall back to matching by order.
    names = list(variables if variables.keys() == leader_entries.keys() else leader_entries)
    shapes = [variable.copies[0].region.global_shape for variable in variables.values()]
    if shapes != [leader_entries[name][""].region.global_shape for name in names]:
        return False
    for variable, name in zip(variables.values(), names):
        entries = [state.entries[name] for state in rank_states if name in state.entries]
        weight = assemble_value([entry[""] for entry in entries])
        for copy in variable.copies:
            copy_elements(weight, copy)
        for index, state in enumerate(variable.states):
            for key, value in list(state.iterate_values()):
                source = assemble_value([entry[f"{index}.{key}"] for entry in entries if f"{index}.{key}" in entry])
                if source is not None:
                    state.assign_value(key, value, source)
    return True


def assemble_value(values: list[Any]) -> Any:
    """Returns the number or the global tensor of which `values` are the ranks' parts, or None if there are none."""
    values = [value for value in values if type(value) is not Shard or value.tensor is not None]
    if not values or type(values[-1]) is not Shard:
        return values[-1] if values else None
    tensor, region = values[-1]
    if region.group.rank_count == 1:
        return tensor.reshape(region.global_shape)
    global_tensor = tensor.new_zeros(region.global_shape)
    for shard in values:
        for local_block, global_block in shard.region.pair_blocks(shard.tensor, global_tensor):
            global_block.copy_(local_block)
    return global_tensor


def copy_elements(global_tensor: Any, target: Shard) -> None:
    if global_tensor is not None and target.tensor is not None and global_tensor.shape == target.region.global_shape:
        for local_block, global_block in target.region.pair_blocks(target.tensor.data, global_tensor):
            local_block.copy_(global_block)

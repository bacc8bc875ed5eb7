"""Gives this pass the reference's weights and optimizer state, and measures its gradients and updates."""

from __future__ import annotations

from typing import Any, Iterator

import torch

from .. import training_state
from ..session import Session
from ..sharding.region import Shard, select_elements
from ..sharding.table import ParameterTable
from ..state_stream import parse_region
from . import measure
from .operators import OperatorRecorder
from .options import contains_module
from .results import PassResults
from .store import load_tensor

# Profiles of all parameters would double the time of a pass.
_MIN_DETAILED_ERROR = 1e-4


class StateExchanger:
    def __init__(self, session: Session, results: PassResults, operators: OperatorRecorder) -> None:
        self._session, self._results, self._operators = session, results, operators
        self._options = results.options
        self._update_count = 0
        self._updated_names: set[str] = set()
        # By this pass's name: the label of the reference's value that the variable now has.
        self._labels: dict[str, str] = {}
        self._transposed_names: set[str] = set()
        self._unshared_names: set[str] = set()

    def exchange_state(self, label: str) -> None:
        """Handles the variables that it has not handled under `label`."""
        table = ParameterTable(self._session)
        # These are derived from the configuration, so a difference in them is the module's own.
        derived_names = {
            f"{info.name}.{slot}" for module, info in table.modules for slot in module._non_persistent_buffers_set
        }
        handled_names = self._results.states.setdefault(label, {})
        for name, variable in training_state.collect_variables(self._session).items():
            if name not in derived_names and self._map_name(name) not in handled_names:
                handled_names[self._map_name(name)] = {}
                if self._options.reference_directory:
                    self._restore_variable(label, name, variable)
                else:
                    self._store_value(label, name, "", variable.copies[0])
                    for index, state in enumerate(variable.states):
                        for key, value in state.iterate_values():
                            self._store_value(label, name, f"{index}.{key}", value)
        self._results.enforce_budget()

    def exchange_gradients(self, optimizer: Any) -> None:
        # A fused optimizer unscales the gradients itself.
        scale = vars(optimizer).get("grad_scale")
        label = f"gradient {self._update_count}"
        for name, shard in self._iterate_gradients(optimizer):
            self._updated_names.add(name)
            unscaled_shard = (
                shard if scale is None or shard.tensor is None else Shard(shard.tensor / scale, shard.region)
            )
            reference = self._exchange_shard(label, name, unscaled_shard, None)
            if reference is not None:
                training_state.copy_elements(reference if scale is None else reference * scale.cpu(), shard)

    def exchange_update(self) -> None:
        label = f"update {self._update_count}"
        for name, variable in training_state.collect_variables(self._session).items():
            if name in self._updated_names:
                reference = self._exchange_shard(label, name, variable.copies[0], self._labels.get(name))
                for copy in variable.copies if reference is not None else ():
                    training_state.copy_elements(reference, copy)
                    self._labels[name] = label
        self._updated_names.clear()
        self._update_count += 1

    def _map_name(self, name: str) -> str:
        names = self._options.parameter_names
        return name if names is None else names.get(name, f"{name} (unpaired)")

    def _get_module_name(self, name: str) -> str:
        """Returns the reference's name of the variable's module."""
        module_name, names = name.rpartition(".")[0], self._options.module_names
        return module_name if names is None else names.get(module_name, f"{module_name} (unpaired)")

    def _store_value(self, label: str, name: str, key: str, value: Any) -> None:
        if type(value) is Shard:
            tensor = value.tensor
            value = [None if tensor is None else self._results.state_writer.write_tensor(tensor), value.region]
        self._results.states.setdefault(label, {}).setdefault(self._map_name(name), {})[key] = value

    def _load_value(self, indices: list[dict[str, Any]], label: str, name: str, key: str = "") -> Any:
        """Returns the number or the global tensor, or None. With equal world sizes, a rank follows its own."""
        own_rank = self._results.rank if len(indices) == self._results.world_size else 0
        values = [
            index["states"].get(label, {}).get(self._map_name(name), {}).get(key)
            for index in sorted(indices, key=lambda index: index["rank"] == own_rank)
        ]
        if not values or not isinstance(values[-1], list):
            return values[-1] if values else None
        is_sharded = parse_region(*values[-1][1]).group.rank_count != 1
        parts = [value for value in (values if is_sharded else values[-1:]) if value]
        tensor = training_state.assemble_value(
            [Shard(record and load_tensor(record), parse_region(*region)) for record, region in parts]
        )
        return tensor.t().contiguous() if name in self._transposed_names and getattr(tensor, "ndim", 0) == 2 else tensor

    def _restore_variable(self, label: str, name: str, variable: Any) -> None:
        reference, own = self._results.reference, variable.copies[0]
        weight = self._load_value(reference, label, name)
        if self._options.parameter_names is not None and _is_transposed(weight, own):
            self._transposed_names ^= {name}
            weight = weight.t().contiguous()
        if weight is None or tuple(weight.shape) != own.region.global_shape:
            self._results.get_module_facts(self._get_module_name(name))["has_own_state"] = True
            return
        self._labels[name] = label
        for copy in variable.copies:
            training_state.copy_elements(weight, copy)
        for index, state in enumerate(variable.states):
            for key, value in list(state.iterate_values()):
                source = self._load_value(reference, label, name, f"{index}.{key}")
                if source is None:
                    self._unshared_names.add(name)
                else:
                    state.assign_value(key, value, source)

    def _iterate_gradients(self, optimizer: Any) -> Iterator[tuple[str, Shard]]:
        table = ParameterTable(self._session)
        names = {entry.parameter.key: entry.format_name() for entry in table.entries}
        tensors = {id(tensor): tensor for group in optimizer.param_groups for tensor in group["params"]}
        flat_ids = set()
        for tensor, partition in table.iterate_partitions():
            flat_ids.add(id(tensor))
            if id(tensor) in tensors and partition.parameter_key in names:
                yield names[partition.parameter_key], select_elements(tensor.grad, partition.offset, partition.region)
        for key, tensor in tensors.items():
            shard = training_state.to_shard(tensor.grad) if key in names and key not in flat_ids else None
            if shard is not None:
                yield names[key], shard

    def _exchange_shard(self, label: str, name: str, shard: Shard, base_label: str | None) -> Any:
        """Returns the reference's global tensor, or None. An update is measured from the value under `base_label`."""
        results, selected_modules = self._results, self._options.selected_modules
        module_name = self._get_module_name(name)
        if selected_modules is not None and not any(contains_module(outer, module_name) for outer in selected_modules):
            return None
        if self._options.stores_tensors and name not in self._transposed_names:
            self._store_value(label, name, "", shard)
        elif self._options.stores_tensors and shard.region.group.rank_count == 1 and shard.tensor is not None:
            self._store_value(label, name, "", training_state.to_shard(shard.tensor.detach().t()))
        references = {"reference": self._load_value(results.reference, label, name)} if name in self._labels else {}
        reference = references.get("reference")
        if reference is None or shard.tensor is None:
            return reference
        if not bool(reference.sum().isfinite()) and not bool(reference.isfinite().all()):
            results.flags.add("non_finite_gradients")
            return None
        references["fp32"] = self._load_value(results.fp32_reference, label, name)
        base = _select_region(self._load_value(results.reference, base_label, name), shard) if base_label else None
        measurement: dict[str, Any] = {
            "key": f"{label} {self._map_name(name)}",
            "boundary": "update" if base_label else "parameter_gradient",
            "module": module_name,
            "owner": module_name,
            "slot": name.rpartition(".")[2],
            "shape": list(shard.tensor.shape),
            "operator": self._operators.find_writer(shard.tensor),
            "has_own_state": bool(base_label) and name in self._unshared_names,
            "weight_norm": 0 if base is None else float(measure.convert_to_float(base).norm()) ** 2,
        }
        for source, other in references.items():
            if other is not None:
                own, other_shard = shard.tensor.detach(), _select_region(other, shard)
                difference = measurement[source] = measure.measure_difference(own, other_shard, base)
                is_fp32_pair = source == "fp32" if self._options.fp32_directory else not self._options.stores_tensors
                is_large = measure.get_relative_error(difference) > _MIN_DETAILED_ERROR
                if is_large and is_fp32_pair and self._options.is_fp32 and shard.region.group.rank_count == 1:
                    difference["axes"] = measure.measure_details(own, other_shard)["axes"]
        results.measurements.append(measurement)
        return reference


def _select_region(global_tensor: Any, shard: Shard) -> Any:
    if shard.region.group.rank_count == 1:
        return global_tensor.reshape(shard.tensor.shape)
    local_tensor = torch.empty(shard.tensor.shape, dtype=global_tensor.dtype, device="cpu")
    training_state.copy_elements(global_tensor, Shard(local_tensor, shard.region))
    return local_tensor


def _is_transposed(weight: Any, own: Shard) -> bool:
    """A square weight is transposed if that brings it closer to this pass's own."""
    if weight is None or weight.dim() != 2 or tuple(weight.t().shape) != own.region.global_shape:
        return False
    if weight.shape[0] != weight.shape[1] or own.tensor is None:
        return bool(weight.shape[0] != weight.shape[1])
    errors = [
        measure.measure_difference(own.tensor.detach(), _select_region(candidate.contiguous(), own))["error"]
        for candidate in (weight, weight.t())
    ]
    return bool(errors[1] < errors[0] / 4)

"""Reads DeepSpeed's optimizer wrappers, which update flat fp32 partitions, and ZeRO-3's partitioned parameters."""

from __future__ import annotations

from typing import Any, Iterator, Sequence

import torch

from ..inspection import Tensor
from ..isolation import call_without_dispatch
from .parameter import ModelParameter
from .region import (
    Partition,
    Region,
    Shard,
    get_shard_group,
    make_unreadable_region,
    make_whole_region,
    select_elements,
)


class PartitionedParameter(ModelParameter):
    """A parameter of ZeRO-3, which is empty between its uses."""

    def __init__(self, tensor: Any) -> None:
        super().__init__(tensor)
        self._region = _compute_stage3_region(tensor)

    def get_weight(self) -> Any:
        tensor = self.reference()
        if tensor is None:
            return None
        partition = tensor.ds_tensor
        # It is offloaded to NVMe, or quantized.
        if Tensor.numel(partition) != partition.ds_numel or partition.dtype != tensor.dtype:
            return Shard(None, make_unreadable_region(self._region.global_shape))
        return call_without_dispatch(lambda: select_elements(partition, 0, self._region))

    def get_gathered_weights(self) -> list[Any]:
        tensor = self.reference()
        return [tensor] if tuple(tensor.shape) == self._region.global_shape else []

    def get_global_shape(self) -> Sequence[int]:
        return self._region.global_shape


def is_partitioned(tensor: Any) -> bool:
    return vars(tensor).get("ds_tensor") is not None


def _compute_stage3_region(parameter: Any) -> Region:
    process_group, partition_length = parameter.ds_process_group, parameter.ds_tensor.ds_numel
    first_index = min(torch.distributed.get_rank(process_group) * partition_length, parameter.ds_numel)
    element_count = min(partition_length, parameter.ds_numel - first_index)
    return Region(tuple(parameter.ds_shape), get_shard_group(process_group), first_index, element_count)


def is_engine(module: Any) -> bool:
    return any(base.__name__ == "DeepSpeedEngine" for base in type(module).__mro__)


def find_optimizer_wrappers(module_wrappers: list[Any]) -> list[Any]:
    """Returns the engines' optimizers that update copies of the parameters through an inner optimizer."""
    optimizers = [vars(wrapper).get("optimizer") for wrapper in module_wrappers if is_engine(wrapper)]
    return [
        optimizer
        for optimizer in optimizers
        if type(optimizer).__module__.startswith("deepspeed.runtime.") and "optimizer" in vars(optimizer)
    ]


def get_parameter_groups(wrapper: Any) -> list[list[Any]]:
    """The model's parameters that `wrapper` updates."""
    attributes = vars(wrapper)
    return next((attributes[name] for name in ("bit16_groups", "bf16_groups", "fp16_groups") if name in attributes), [])


def iterate_partitions(wrapper: Any) -> Iterator[tuple[Any, Partition]]:
    """Yields, for each of the model's parameters, the inner optimizer's tensor and the parameter's part of it."""
    attributes, groups = vars(wrapper), get_parameter_groups(wrapper)
    # ZeRO-1 and ZeRO-2, and the optimizer for bf16.
    for name in attributes.keys() & {"single_partition_of_fp32_groups", "fp32_groups_flat_partition"}:
        for flat_tensor, group in zip(attributes[name], groups):
            yield from ((flat_tensor, _read_fragment(parameter)) for parameter in group)
    # ZeRO-3, and the fused optimizer for fp16.
    for name in attributes.keys() & {"fp32_partitioned_groups_flat", "fp32_groups_flat"}:
        for flat_tensor, group in zip(attributes[name], groups):
            offset = 0
            for parameter in group:
                is_stage3 = is_partitioned(parameter)
                region = _compute_stage3_region(parameter) if is_stage3 else make_whole_region(parameter.shape)
                yield flat_tensor, Partition(id(parameter), offset, region)
                offset += parameter.ds_tensor.ds_numel if is_stage3 else region.element_count
    for copies, group in zip(attributes.get("fp32_groups", ()), groups):
        for copy, parameter in zip(copies, group):
            yield copy, Partition(id(parameter), 0, make_whole_region(parameter.shape))


def _read_fragment(parameter: Any) -> Partition:
    shape, group, fragment = tuple(parameter.shape), get_shard_group(parameter._dp_group), parameter._hp_mapping
    if fragment is None:
        return Partition(id(parameter), 0, Region(shape, group, 0, 0))
    address = fragment.lp_fragment_address
    return Partition(
        id(parameter), fragment.hp_fragment_address.start, Region(shape, group, address.start, address.numel)
    )

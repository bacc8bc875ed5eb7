"""Decides when an optimizer's state is recorded, and selects its tensors."""

from __future__ import annotations

from typing import Any, Iterator

import torch

from .. import native
from ..inspection import Tensor
from ..sharding.dtensor import is_dtensor
from ..sharding.region import Partition, Region, Shard, make_unreadable_region, select_elements

# The state is a function of the recorded gradients, so a few steps suffice. It first exists in step 1.
_INITIAL_STEP_COUNT = 4
_STEP_INTERVAL = 50


class StateSchedule:
    def __init__(self) -> None:
        # By the optimizer's id: the id of its state, and whether that was empty.
        self._state_identities: dict[int, tuple[int, bool]] = {}

    def is_due(self, optimizer: Any, step: int) -> bool:
        # load_state_dict() replaces the dictionary, and a cleared one is filled again by the next update.
        state = vars(optimizer).get("state")
        identity = id(state), not state
        is_replaced = self._state_identities.get(id(optimizer)) != identity
        self._state_identities[id(optimizer)] = identity
        return is_replaced or step < _INITIAL_STEP_COUNT or step % _STEP_INTERVAL == 0


def _is_readable(value: Any) -> bool:
    """Other state, such as a quantized one, is skipped without a warning, since the updates show its effect."""
    is_dense = is_dtensor(value) or (type(value) is Tensor and value.layout == torch.strided)
    return is_dense and str(value.dtype).split(".")[-1] in native.DTYPES


def get_state_tensors(optimizer: Any, tensor: Any) -> list[tuple[str, Any]]:
    """Returns the state of `tensor`, which is in one of the parameter groups of `optimizer`."""
    state = vars(optimizer).get("state", {}).get(tensor)
    items = dict.items(state) if isinstance(state, dict) else ()
    return [(key, value) for key, value in items if type(key) is str and _is_readable(value)]


def iterate_state_shards(optimizer: Any, tensor: Any, partition: Partition) -> Iterator[tuple[str, Shard]]:
    """Yields the part of the state of the flat `tensor` that belongs to one parameter."""
    region, owner = partition.region, tensor
    if Tensor.numel(tensor) == 0:
        # An empty shard has no state, but the import expects a record from each rank.
        owner = next((key for key, state in vars(optimizer).get("state", {}).items() if state), tensor)
    for key, value in get_state_tensors(optimizer, owner):
        if Tensor.dim(value) == 0 and Tensor.dim(owner) > 0:
            # A scalar, such as the step count, belongs to the rank that has the parameter's first element.
            element_count = int(region.first_index == 0 and region.element_count > 0)
            yield key, select_elements(value, 0, Region((), region.group, 0, element_count))
        elif value.shape == owner.shape:
            yield key, select_elements(value, partition.offset, region)
        else:
            yield key, Shard(None, make_unreadable_region(region.global_shape))

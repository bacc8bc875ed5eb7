"""The elements of a global tensor that one rank holds."""

from __future__ import annotations

import functools
import itertools
import operator
import zlib
from typing import Any, Iterable, Iterator, NamedTuple, Sequence

import torch

from ..inspection import Tensor


class ShardGroup(NamedTuple):
    """The ranks that together hold one copy of a tensor."""

    key: int
    rank_count: int


SINGLE_RANK = ShardGroup(0, 1)
# For a tensor that is no concatenation of its ranks' elements, such as a partial sum.
UNREADABLE = ShardGroup(0, 0)


def make_shard_group(ranks: Sequence[int]) -> ShardGroup:
    return ShardGroup(zlib.crc32(repr(sorted(ranks)).encode()), len(ranks))


def get_shard_group(process_group: Any) -> ShardGroup:
    return make_shard_group(torch.distributed.get_process_group_ranks(process_group or torch.distributed.group.WORLD))


def compute_product(factors: Iterable[int]) -> int:
    return functools.reduce(operator.mul, factors, 1)


class Region(NamedTuple):
    global_shape: tuple[int, ...]
    group: ShardGroup
    # The row-major global index of the first local element.
    first_index: int
    element_count: int
    # For each axis, the global indices in local order. None for a flat tensor of consecutive global elements.
    axis_ranges: tuple[tuple[range, ...], ...] | None = None
    is_contiguous: bool = True

    def pair_blocks(self, local_tensor: Any, global_tensor: Any) -> Iterator[tuple[Any, Any]]:
        """Yields views of both tensors that correspond element by element. `global_tensor` is contiguous."""
        if self.axis_ranges is None:
            global_block = global_tensor.view(-1).narrow(0, self.first_index, self.element_count)
            yield local_tensor, global_block.view(local_tensor.shape)
            return
        for blocks in itertools.product(*(_add_local_offsets(ranges) for ranges in self.axis_ranges)):
            local_block, global_block = local_tensor, global_tensor
            for axis, (offset, indices) in enumerate(blocks):
                local_block = local_block.narrow(axis, offset, len(indices))
                global_block = global_block.narrow(axis, indices.start, len(indices))
            yield local_block, global_block


def _add_local_offsets(ranges: Sequence[range]) -> list[tuple[int, range]]:
    return list(zip(itertools.accumulate([0, *map(len, ranges)]), ranges))


def make_whole_region(shape: Sequence[int]) -> Region:
    return Region(tuple(shape), SINGLE_RANK, 0, compute_product(shape))


def make_unreadable_region(shape: Sequence[int]) -> Region:
    return Region(tuple(shape), UNREADABLE, 0, 0)


class Shard(NamedTuple):
    # The local elements. None if there are none, or for an absent gradient.
    tensor: Any
    region: Region

    def pad_to_global_shape(self) -> Any:
        """Zeros add nothing to a fingerprint."""
        local_tensor = Tensor.detach(self.tensor)
        global_tensor = local_tensor.new_zeros(self.region.global_shape)
        for local_block, global_block in self.region.pair_blocks(local_tensor, global_tensor):
            global_block.copy_(local_block)
        return global_tensor


def select_elements(tensor: Any, offset: int, region: Region) -> Shard:
    """Returns the shard that starts at index `offset` of the flattened `tensor`, which may be None."""
    if tensor is None or region.element_count == 0:
        return Shard(None, region)
    if Tensor.numel(tensor) == region.element_count:
        return Shard(tensor, region)
    return Shard(Tensor.detach(tensor).reshape(-1).narrow(0, offset, region.element_count), region)


class Partition(NamedTuple):
    """The part of a model's parameter in a flat tensor that an optimizer updates."""

    # ModelParameter.key
    parameter_key: Any
    offset: int
    region: Region
    # Whether the flat tensor is an fp32 copy, as in DeepSpeed, and not the parameter's own storage.
    is_master_copy: bool = True

"""Computes the region of a DTensor's local elements, as used by FSDP2 and tensor parallelism."""

from __future__ import annotations

import functools
from typing import Any, Sequence

from ..inspection import Tensor
from .region import Region, Shard, compute_product, make_shard_group, make_unreadable_region

_CACHED_REGION_COUNT = 4096


def is_dtensor(tensor: Any) -> bool:
    return hasattr(type(tensor), "device_mesh")


def unwrap_collective(tensor: Any) -> Any:
    """Returns the result of an asynchronous collective, for which the script's next operator would wait."""
    return tensor.trigger_wait() if type(tensor).__name__ == "AsyncCollectiveTensor" else tensor


def get_region(dtensor: Any) -> Region:
    spec = dtensor._spec
    is_reordered = any(
        list(entry.mesh_dims) != sorted(entry.mesh_dims) for entry in getattr(spec, "shard_order", None) or ()
    )
    # The order in which the mesh axes shard is known here only from the split factors.
    if is_reordered and not any(hasattr(placement, "split_factor") for placement in spec.placements):
        return make_unreadable_region(spec.shape)
    return _compute_region(spec.mesh, tuple(spec.placements), tuple(spec.shape))


def get_shard(dtensor: Any) -> Shard:
    region, local_tensor = get_region(dtensor), unwrap_collective(dtensor._local_tensor)
    if region.group.rank_count == 0 or Tensor.numel(local_tensor) != region.element_count:
        return Shard(None, make_unreadable_region(region.global_shape))
    return Shard(local_tensor if region.element_count else None, region)


@functools.lru_cache(_CACHED_REGION_COUNT)
def _compute_region(mesh: Any, placements: tuple[Any, ...], shape: tuple[int, ...]) -> Region:
    coordinate = mesh.get_coordinate()
    mesh_axes = [axis for axis, size in enumerate(mesh.shape) if size > 1 and not placements[axis].is_replicate()]
    if coordinate is None or any(
        type(placements[axis]).__name__ not in ("Shard", "_StridedShard") for axis in mesh_axes
    ):
        return make_unreadable_region(shape)
    axis_ranges = tuple(
        _shard_axis(
            size,
            [
                (mesh.shape[axis], coordinate[axis], getattr(placements[axis], "split_factor", 1))
                for axis in mesh_axes
                if placements[axis].dim % len(shape) == tensor_axis
            ],
        )
        for tensor_axis, size in enumerate(shape)
    )
    ranks = mesh.mesh
    for axis in reversed(range(len(coordinate))):
        ranks = ranks if axis in mesh_axes else ranks.select(axis, coordinate[axis])
    element_count = compute_product(sum(map(len, ranges)) for ranges in axis_ranges)
    first_index = last_index = 0
    for size, ranges in zip(shape, axis_ranges) if element_count else ():
        first_index, last_index = first_index * size + ranges[0][0], last_index * size + ranges[-1][-1]
    return Region(
        shape,
        make_shard_group(ranks.reshape(-1).tolist()),
        first_index,
        element_count,
        axis_ranges,
        element_count in (0, last_index + 1 - first_index),
    )


def _shard_axis(size: int, splits: list[tuple[int, int, int]]) -> tuple[range, ...]:
    """`splits` has the shard count, the shard index and the split factor for each mesh axis that shards this axis."""
    # FSDP2 shards a tensor-parallel shard again, and marks this reversed order by its split factor.
    if splits and splits[0][2] > 1 and splits[0][2] == compute_product(count for count, _, _ in splits[1:]):
        splits = [*splits[1:], (splits[0][0], splits[0][1], 1)]
    ranges = [range(size)]
    for shard_count, shard_index, split_factor in splits:
        ranges = [
            indices
            for split_index in range(split_factor)
            for indices in _select_chunk(_select_chunk(ranges, split_factor, split_index), shard_count, shard_index)
        ]
    return tuple(ranges)


def _select_chunk(ranges: Sequence[range], chunk_count: int, chunk_index: int) -> list[range]:
    """As torch.chunk() of the concatenated `ranges`."""
    chunk_length = -(-sum(map(len, ranges)) // chunk_count)
    start, chunk = chunk_index * chunk_length, []
    for indices in ranges:
        chunk.append(indices[max(start, 0) : max(start + chunk_length, 0)])
        start -= len(indices)
    return [indices for indices in chunk if indices]

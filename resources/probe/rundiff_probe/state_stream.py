"""Serializes a TrainingState in a format that every PyTorch release can read."""

from __future__ import annotations

import ctypes
import json
from typing import Any, BinaryIO

import torch

from .sharding.region import Region, Shard, ShardGroup
from .training_state import TrainingState


def view_bytes(tensor: Any) -> Any:
    return (ctypes.c_char * (tensor.numel() * tensor.element_size())).from_address(tensor.data_ptr())


def write_state(stream: BinaryIO, state: TrainingState) -> None:
    """Writes one line of JSON, followed by each tensor's bytes."""
    tensors = []

    def serialize_value(value: Any) -> list[Any]:
        if isinstance(value, range):
            return [value.start, value.stop]
        tensors.append(value)
        return [str(value.dtype).split(".")[-1], list(value.shape)]

    stream.write(json.dumps(state, default=serialize_value).encode() + b"\n")
    for tensor in tensors:
        dense_tensor = tensor.detach().cpu().contiguous()
        if dense_tensor.numel():
            stream.write(view_bytes(dense_tensor))
    stream.flush()


def read_state(stream: Any) -> TrainingState:
    """Raises EOFError if the writer has closed the stream."""
    line = stream.readline()
    if not line.endswith(b"\n"):
        raise EOFError
    state = TrainingState(*json.loads(line))
    for entry in state.entries.values():
        for key, value in entry.items():
            if isinstance(value, list):
                entry[key] = Shard(value[0] and read_tensor(stream, *value[0]), parse_region(*value[1]))
    return state


def read_tensor(stream: Any, dtype_name: str, shape: list[int]) -> Any:
    tensor = torch.empty(shape, dtype=getattr(torch, dtype_name), device="cpu")
    if tensor.numel() and stream.readinto(view_bytes(tensor)) < len(view_bytes(tensor)):
        raise EOFError
    return tensor


def parse_region(
    shape: list[int], group: list[int], first_index: int, element_count: int, axis_bounds: Any, is_contiguous: bool
) -> Region:
    axis_ranges = None
    if axis_bounds is not None:
        axis_ranges = tuple(tuple(range(*bounds) for bounds in axis) for axis in axis_bounds)
    return Region(tuple(shape), ShardGroup(*group), first_index, element_count, axis_ranges, is_contiguous)

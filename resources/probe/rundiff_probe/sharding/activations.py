"""Infers the regions of the ordinary tensors that pass between tensor-parallel modules.

A tensor that was converted from or to a DTensor has its region. Any other has the region of the latest converted tensor
of its shape. The import compares the ranks' fingerprints, and drops the records for which this was wrong.
"""

from __future__ import annotations

import sys
import weakref
from typing import Any, Callable

from ..inspection import Tensor
from ..isolation import call_without_dispatch, patch_attribute
from . import dtensor
from .region import Region

# By local shape. Empty without tensor parallelism.
regions_by_shape: dict[tuple[int, ...], Region] = {}
_regions_by_id: dict[int, tuple[weakref.ref[Any], Region]] = {}


def find_region(tensor: Any) -> Region | None:
    """Returns None for a tensor that is presumed to be replicated."""
    entry = _regions_by_id.get(id(tensor))
    if entry is not None and entry[0]() is tensor:
        return entry[1]
    return regions_by_shape.get(tuple(tensor.shape)) if Tensor.is_floating_point(tensor) else None


def get_global_shape(tensor: Any) -> Any:
    region = None if dtensor.is_dtensor(tensor) else find_region(tensor)
    return tensor.shape if region is None else region.global_shape


def begin_pass() -> None:
    """The model's inputs are replicated, whatever their shape."""
    regions_by_shape.clear()


def _register_conversion(local_tensor: Any, distributed_tensor: Any) -> Region | None:
    if not dtensor.is_dtensor(distributed_tensor) or not _has_elements(local_tensor):
        return None
    region: Region = call_without_dispatch(lambda: dtensor.get_region(distributed_tensor))
    _register_region(local_tensor, region)
    return region


def _has_elements(tensor: Any) -> bool:
    """False for the fake tensors with which a compiler traces."""
    return type(tensor) is Tensor or type(tensor).__name__ == "AsyncCollectiveTensor"


def _register_region(tensor: Any, region: Region | None) -> None:
    if region is None or not _has_elements(tensor):
        return
    tensor_id, regions_by_id = id(tensor), _regions_by_id
    regions_by_id[tensor_id] = weakref.ref(tensor, lambda _: regions_by_id.pop(tensor_id, None)), region
    if region.group.rank_count > 0:
        regions_by_shape[tuple(tensor.shape)] = region


def observe_conversions(guard: Callable[..., Any]) -> None:
    """Dynamo recognizes from_local() by identity, so its autograd function is patched instead."""
    api = sys.modules.get("torch.distributed.tensor._api") or sys.modules.get("torch.distributed._tensor.api")
    if api is None or hasattr(api._ToTorchTensor, "_rundiff"):
        return
    api._ToTorchTensor._rundiff = True

    def convert_to_local(original: Callable[..., Any], tensor: Any, *args: Any, **kwargs: Any) -> Any:
        result = original(tensor, *args, **kwargs)
        guard(_register_conversion, result, tensor)
        return result

    def convert_from_local(original: Callable[..., Any], context: Any, tensor: Any, *args: Any, **kwargs: Any) -> Any:
        result = original(context, tensor, *args, **kwargs)
        context._rundiff_region = guard(_register_conversion, tensor, result)
        return result

    def convert_gradient_from_local(original: Callable[..., Any], context: Any, gradient: Any) -> Any:
        results = original(context, gradient)
        guard(_register_conversion, gradient, results[0])
        return results

    def convert_gradient_to_local(original: Callable[..., Any], context: Any, gradient: Any) -> Any:
        results = original(context, gradient)
        guard(_register_region, results[0], getattr(context, "_rundiff_region", None))
        return results

    patch_attribute(api.DTensor, "to_local", convert_to_local)
    patch_attribute(api._ToTorchTensor, "backward", convert_gradient_from_local)
    patch_attribute(api._FromTorchTensor, "forward", convert_from_local)
    patch_attribute(api._FromTorchTensor, "backward", convert_gradient_to_local)

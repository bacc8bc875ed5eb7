"""Reads the parameters of FSDP1, which are parts of flat tensors, and of FSDP2, which are swapped for each pass."""

from __future__ import annotations

import itertools
import weakref
from typing import Any, Callable, Iterator, Sequence

from ..inspection import Tensor
from ..isolation import call_without_dispatch
from .parameter import ModelParameter, register_tensor_hook
from .region import Partition, Region, ShardGroup, get_shard_group, select_elements


class SwappedParameter(ModelParameter):
    """A DTensor of FSDP2. Its module holds an all-gathered parameter during a pass."""

    def __init__(self, tensor: Any, fsdp_parameter: Any) -> None:
        attributes = vars(fsdp_parameter)
        is_swapped = any(tensor is attributes.get(name) for name in ("_unsharded_param", "_sharded_post_forward_param"))
        super().__init__(fsdp_parameter.sharded_param if is_swapped else tensor)
        self._fsdp_reference = weakref.ref(fsdp_parameter)
        self._is_tensor_parallel = bool(attributes.get("is_dtensor"))

    def get_gathered_weights(self) -> list[Any]:
        fsdp_parameter = self._fsdp_reference()
        is_gathered = fsdp_parameter is not None and fsdp_parameter.sharded_state.name == "UNSHARDED"
        return [self._get_unsharded_parameter()] if is_gathered else []

    def is_tensor_parallel(self) -> bool:
        return self._is_tensor_parallel

    def register_hook(self, hook: Callable[[Any], None]) -> Any:
        return register_tensor_hook(self._get_unsharded_parameter(), hook)

    def _get_unsharded_parameter(self) -> Any:
        """None before the first all-gather."""
        return getattr(self._fsdp_reference(), "_unsharded_param", None)


def iterate_swapped_slots(module: Any) -> Iterator[tuple[Any, str, Any]]:
    """Yields the module, the slot and FSDP2's state for each parameter that fully_shard(module) manages."""
    if not hasattr(type(module), "_get_fsdp_state"):
        return
    state = vars(module._get_fsdp_state())
    for group in filter(None, state.get("_fsdp_param_groups") or [state.get("_fsdp_param_group")]):
        for fsdp_parameter in group.fsdp_params:
            info = fsdp_parameter._module_info
            for owner, slot in zip([info.module, *info.shared_modules], [info.param_name, *info.shared_param_names]):
                yield owner, slot, fsdp_parameter


class FlattenedParameter(ModelParameter):
    """One of the parameters in a FlatParameter of FSDP1."""

    def __init__(self, flat_parameter: Any, index: int, flat_offset: int, group: ShardGroup, guard: Any) -> None:
        super().__init__(flat_parameter)
        self.key = id(flat_parameter), index
        self._index = index
        self._flat_range = flat_offset, flat_parameter._numels[index]
        self._guard = guard
        info = flat_parameter._shard_param_infos[index]
        self._shard_offset = info.offset_in_shard or 0
        self._region = Region(
            tuple(flat_parameter._shapes[index]), group, info.intra_param_start_idx or 0, info.numel_in_shard or 0
        )

    def get_weight(self) -> Any:
        if self.reference() is None:
            return None
        return call_without_dispatch(lambda: select_elements(self._get_flat_shard(), self._shard_offset, self._region))

    def get_gathered_weights(self) -> list[Any]:
        flat_parameter = self.reference()
        is_gathered = Tensor.data_ptr(flat_parameter) != Tensor.data_ptr(self._get_flat_shard())
        return [self._select_parameter(flat_parameter.data)] if is_gathered else []

    def get_global_shape(self) -> Sequence[int]:
        return self._region.global_shape

    def get_dtype(self) -> Any:
        return self._get_flat_shard().dtype

    def is_trainable(self) -> bool:
        return self.reference() is not None and self._get_optimized_tensor().requires_grad

    def register_hook(self, hook: Callable[[Any], None]) -> Any:
        def pass_gradient(flat_gradient: Any) -> None:
            hook(call_without_dispatch(lambda: self._select_parameter(flat_gradient)))

        return register_tensor_hook(self.reference(), lambda gradient: self._guard(pass_gradient, gradient))

    def get_partition(self) -> tuple[Any, Partition]:
        """Returns the tensor that an optimizer updates, and this parameter's part of it."""
        tensor = self._get_optimized_tensor()
        offset = self._shard_offset if tensor is self.reference() else 0
        return tensor, Partition(self.key, offset, self._region, is_master_copy=False)

    def _get_optimized_tensor(self) -> Any:
        """With use_orig_params, each parameter is a view of its part of the flat shard."""
        flat_parameter = self.reference()
        return flat_parameter if flat_parameter._params is None else flat_parameter._params[self._index]

    def _get_flat_shard(self) -> Any:
        """The FlatParameter itself holds the all-gathered tensor during a pass."""
        flat_parameter = self.reference()
        return vars(flat_parameter).get("_local_shard", flat_parameter)

    def _select_parameter(self, flat_tensor: Any) -> Any:
        return Tensor.detach(flat_tensor).narrow(0, *self._flat_range).view(self._region.global_shape)


def is_flat_wrapper(module: Any) -> bool:
    return any(base.__name__ == "FullyShardedDataParallel" for base in type(module).__mro__)


def is_wrapper_supported(wrapper: Any) -> bool:
    """Requires PyTorch 2.1, parameters in row-major order, and no tensor parallelism inside FSDP1."""
    handle = vars(wrapper).get("_handle")
    if handle is None:
        return "_handle" in vars(wrapper)
    attributes = vars(handle.flat_param)
    return (
        "_shard_param_infos" in attributes
        and all(attributes.get("_contiguities", ()))
        and all(extension is None for extension in attributes["_param_extensions"])
    )


def iterate_flattened_slots(wrapper: Any, guard: Any) -> Iterator[tuple[Any, str, FlattenedParameter]]:
    """Yields the module, the slot and the parameter for each parameter that an FSDP1 wrapper manages."""
    handle = wrapper._handle
    if handle is None:
        return
    flat_parameter, group = handle.flat_param, get_shard_group(handle.process_group)
    offsets = itertools.accumulate([0, *flat_parameter._numels_with_padding])
    flat_offsets = [offset for offset, is_padding in zip(offsets, flat_parameter._is_padding_mask) if not is_padding]
    parameters = {}
    for index, info in enumerate(flat_parameter._param_infos):
        parameter = FlattenedParameter(flat_parameter, index, flat_offsets[index], group, guard)
        parameters[id(info.module), info.param_name] = parameter
        yield info.module, info.param_name, parameter
    for info in flat_parameter._shared_param_infos:
        yield info.module, info.param_name, parameters[id(info.prim_module), info.prim_param_name]

"""Records the parameters with their structure, gradients and optimizer state, and the buffers."""

from __future__ import annotations

import functools
from typing import Any, Iterator

from .. import native
from ..inspection import Tensor
from ..isolation import call_without_dispatch
from ..messages import define_message
from ..modules import ModuleInfo
from ..session import Session
from ..sharding import activations
from ..sharding.parameter import ModelParameter
from ..sharding.region import Partition, Shard, make_unreadable_region, select_elements
from ..sharding.table import ParameterTable
from .buffers import BufferSelector, is_initialized
from .optimizer_state import get_state_tensors, iterate_state_shards


class _ParameterInfo:
    """A parameter's trace sites and gradient hook."""

    def __init__(self, module_info: ModuleInfo | None, slot: str, parameter: ModelParameter) -> None:
        self.module = module_info.native_module if module_info else None
        self.slot = slot
        self.parameter = parameter
        self.hook: Any = None
        self.initial_site = native.register_site(native.Phase.INIT, native.TensorRole.WEIGHT, self.module, slot, False)
        self.backward_site = native.register_site(
            native.Phase.BACKWARD, native.TensorRole.GRADIENT, self.module, slot, True
        )
        self.gradient_site = native.register_site(
            native.Phase.GRADIENT, native.TensorRole.GRADIENT, self.module, slot, True
        )
        self.update_site = native.register_site(native.Phase.UPDATE, native.TensorRole.WEIGHT, self.module, slot, True)

    def register_hook(self) -> bool:
        """Returns False if it must be tried again."""
        if self.hook is None and is_initialized(self.parameter.reference()):
            hook = functools.partial(native.record_parameter_gradient, self.backward_site, self.module)
            self.hook = self.parameter.register_hook(hook)
        return self.hook is not None


class WeightRecorder:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._modules = session.modules
        # By ModelParameter.key.
        self._parameters: dict[Any, _ParameterInfo] = {}
        # By the id of a flat tensor that an optimizer updates.
        self._partitions: dict[int, list[Partition]] = {}
        self._is_supported = True
        self._unowned_count = 0
        self._registry_version = self._structure_version = 0
        self._model_parameters: list[_ParameterInfo] = []
        self._unhooked_parameters: list[_ParameterInfo] = []
        self._buffers = BufferSelector()
        self._has_initial_buffers = True

    def get_trainable_parameters(self) -> list[Any]:
        tensors = [info.parameter.reference() for info in self._model_parameters if info.parameter.is_trainable()]
        return list({id(tensor): tensor for tensor in tensors}.values())

    def record_initial_weights(self, is_full_trace: bool) -> None:
        """Called before the first pass of an update, and followed by record_new_models()."""
        trainable_parameters = [info for info in self._model_parameters if info.parameter.is_trainable()]
        self._unhooked_parameters = [info for info in trainable_parameters if info.hook is None]
        # Sharding and to_empty() replace the parameters of a model that may have been called already.
        if is_full_trace and any(info.parameter.reference() is None for info in self._model_parameters):
            self._registry_version = -1
        self._has_initial_buffers = not is_full_trace
        if not is_full_trace:
            return
        if not self._model_parameters and not self._session.get_root_modules():
            # A model of plain tensors can be found only through its optimizers.
            groups = [group for optimizer in self._session.optimizers for group in optimizer.param_groups]
            trainable_parameters = [self._get_parameter_info(tensor) for group in groups for tensor in group["params"]]
        native.record_tensors([(info.initial_site, info.parameter.get_weight()) for info in trainable_parameters], 0)

    def record_new_models(self) -> None:
        """Called before each outermost call and backward pass. Records new parameters, including frozen ones."""
        if self._registry_version != self._modules.version:
            self._register_models()
        if not self._has_initial_buffers:
            self._has_initial_buffers = True
            native.record_tensors(self._buffers.select_buffers(native.Phase.INIT), 0)
        if self._unhooked_parameters:
            self._unhooked_parameters = [info for info in self._unhooked_parameters if not info.register_hook()]

    def record_evaluation_weights(self) -> None:
        """Reads the modules anew, since an evaluation may use other tensors than the training."""
        table = self._read_models()
        if self._structure_version != self._modules.version:
            self._record_structure(table)
        items = [
            (native.TensorRole.WEIGHT, entry.module_info, entry.slot, entry.parameter.get_weight())
            for entry in table.entries
        ]
        items += [(native.TensorRole.BUFFER, *buffer_entry) for buffer_entry in table.iterate_buffers()]
        native.record_tensors(
            [
                (native.register_site(native.Phase.EVAL, role, module_info.native_module, slot, False), tensor)
                for role, module_info, slot, tensor in items
                if is_initialized(tensor)
            ],
            0,
        )

    def record_gradients(self, tensors: list[Any], is_scaled: bool) -> None:
        """`tensors` are those of an optimizer's parameter groups."""
        items = [
            (info.gradient_site, tensor.grad if partition is None else _select_gradient(tensor, partition))
            for tensor, partition, info in self._iterate_trainable(tensors)
        ]
        native.record_tensors(items, native.TensorFlag.LOSS_SCALED if is_scaled else 0)

    def record_optimizer_state(self, optimizer: Any, tensors: list[Any]) -> None:
        def select_state() -> list[tuple[int, Any]]:
            phase, role = native.Phase.GRADIENT, native.TensorRole.OPTIMIZER_STATE
            return [
                (native.register_site(phase, role, info.module, f"{info.slot}.{key}", False), value)
                for tensor, partition, info in self._iterate_trainable(tensors)
                for key, value in (
                    get_state_tensors(optimizer, tensor)
                    if partition is None
                    else iterate_state_shards(optimizer, tensor, partition)
                )
            ]

        native.record_tensors(call_without_dispatch(select_state), 0)

    def record_updated_weights(self, tensors: list[Any], is_full_trace: bool) -> None:
        items = [(info.update_site, info.parameter.get_weight()) for _, _, info in self._iterate_trainable(tensors)]
        native.record_tensors(items + self._buffers.select_buffers(native.Phase.UPDATE) if is_full_trace else items, 0)

    def release_parameter(self, tensor: Any) -> None:
        """Drops all references to `tensor`. The next pass registers it again."""
        info = self._parameters.pop(id(tensor), None)
        if info is not None and info.parameter.reference() is tensor:
            info.parameter.reference, self._registry_version = lambda: None, -1
            if info.hook is not None:
                info.hook.remove()
                # A new hook would be added to the empty dict, which belongs to the tensor that is swapped out.
                tensor._backward_hooks = tensor._backward_hooks or None

    def remove_hooks(self) -> None:
        """The next update's first pass registers them again."""
        for info in self._parameters.values():
            if info.hook is not None:
                info.hook.remove()
                info.hook = None

    def _read_models(self) -> ParameterTable:
        table = ParameterTable(self._session)
        self._is_supported = table.is_supported
        if not table.is_supported:
            self._session.report_untraced(
                define_message(
                    "probe.sharded_parameters_untraced",
                    "Sharded parameters, their gradients and their updates are not traced.",
                )
            )
        elif any(entry.parameter.is_tensor_parallel() for entry in table.entries):
            activations.observe_conversions(self._session.guard)
        return table

    def _register_models(self) -> None:
        self._registry_version = self._modules.version
        table = self._read_models()
        previous_parameters = set(self._model_parameters)
        self._model_parameters = [self._add_parameter(*entry) for entry in table.entries]
        self._unhooked_parameters = [info for info in self._model_parameters if info.parameter.is_trainable()]
        self._partitions = {}
        for tensor, partition in table.iterate_partitions():
            self._partitions.setdefault(id(tensor), []).append(partition)
        self._buffers.set_modules(table.modules)
        self._record_structure(table)
        new_parameters = [info for info in self._model_parameters if info not in previous_parameters]
        items = [(info.initial_site, info.parameter.get_weight()) for info in new_parameters]
        native.record_tensors([item for item in items if is_initialized(item[1])], 0)

    def _record_structure(self, table: ParameterTable) -> None:
        self._structure_version = self._modules.version
        texts = [
            (module_info, slot, f"{str(parameter.get_dtype()).split('.')[-1]}{list(parameter.get_global_shape())}")
            for module_info, slot, parameter in table.entries
            if is_initialized(parameter.reference())
        ]
        texts += [(module_info, slot, f"tied to {entry.format_name()}") for module_info, slot, entry in table.ties]
        for module_info, slot, text in texts:
            native.record_text(
                native.register_site(
                    native.Phase.INIT, native.TensorRole.STRUCTURE, module_info.native_module, slot, False
                ),
                text,
            )

    def _iterate_trainable(self, tensors: list[Any]) -> Iterator[tuple[Any, Partition | None, _ParameterInfo]]:
        """Yields each trainable parameter in an optimizer's `tensors`, with its partition if the tensor is flat."""
        for tensor in tensors if self._is_supported else ():
            partitions = self._partitions.get(id(tensor))
            if partitions is None and tensor.requires_grad:
                yield tensor, None, self._get_parameter_info(tensor)
            for partition in partitions or ():
                info = self._parameters.get(partition.parameter_key)
                if info is not None and info.parameter.is_trainable():
                    yield tensor, partition, info

    def _add_parameter(self, module_info: ModuleInfo | None, slot: str, parameter: ModelParameter) -> _ParameterInfo:
        info = self._parameters.get(parameter.key)
        if info is None or info.parameter.reference() is not parameter.reference():
            info = self._parameters[parameter.key] = _ParameterInfo(module_info, slot, parameter)
        return info

    def _get_parameter_info(self, tensor: Any) -> _ParameterInfo:
        info = self._parameters.get(id(tensor))
        if info is not None and info.parameter.reference() is tensor:
            return info
        module_info, slot = self._modules.owners.get(id(tensor), (None, ""))
        if module_info is None:
            slot, self._unowned_count = f"parameter{self._unowned_count}", self._unowned_count + 1
        return self._add_parameter(module_info, slot, ModelParameter(tensor))


def _select_gradient(tensor: Any, partition: Partition) -> Shard | None:
    gradient = tensor.grad
    if gradient is None and partition.region.group.rank_count == 1:
        return None
    # After no_sync(), FSDP1 holds a gradient that is not reduced.
    if gradient is not None and Tensor.numel(gradient) != Tensor.numel(tensor):
        return Shard(None, make_unreadable_region(partition.region.global_shape))
    shard: Shard = call_without_dispatch(lambda: select_elements(gradient, partition.offset, partition.region))
    return shard

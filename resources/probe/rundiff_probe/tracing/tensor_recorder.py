"""Tells the native library which tensors it can read, and runs the PyTorch operators that it needs."""

from __future__ import annotations

import contextlib
from typing import Any, Callable, Dict

import torch

from .. import native
from ..inspection import Tensor
from ..isolation import (
    call_without_dispatch,
    disable_torch_function,
    make_guard,
    patch_attribute,
    reraise_if_asynchronous,
)
from ..messages import define_message
from ..session import Session
from ..sharding import activations, dtensor
from ..sharding.region import Shard, compute_product

# A subclass that overrides one of these may misreport its storage, or would run its own code when it is read.
_LAYOUT_ATTRIBUTES = {"__torch_dispatch__", "data_ptr", "device", "dtype", "shape", "stride"}


class _PlainTypeCache(Dict[type, bool]):
    """Maps a tensor class to whether its instances hold their elements in ordinary strided storage."""

    def __missing__(self, tensor_type: type) -> bool:
        overrides_layout = any(
            _LAYOUT_ATTRIBUTES & vars(base).keys() for base in tensor_type.__mro__ if base not in Tensor.__mro__
        )
        self[tensor_type] = not overrides_layout and not tensor_type.__name__.startswith(("Uninitialized", "Sharded"))
        return self[tensor_type]


def make_label_reader() -> Callable[[Any], Any]:
    """Returns a function from a loss's autograd node to its labels, or to None if saved-tensor hooks have packed them.

    Unpacking would recompute a checkpointed region, or take the tensor from an offloader.
    """
    if hasattr(torch._C._autograd.SavedTensor, "unpack_hook"):
        return lambda node: node._saved_target if node._raw_saved_target.unpack_hook is None else None

    # Older releases do not expose which saved tensors are packed.
    uses_hooks = False

    def enter_context(original: Callable[..., Any], context: Any) -> Any:
        nonlocal uses_hooks
        uses_hooks = True
        return original(context)

    patch_attribute(torch.autograd.graph.saved_tensors_hooks, "__enter__", enter_context)
    return lambda node: None if uses_hooks else node._saved_target


class TensorRecorder:
    """core/probe uses its attributes, and its methods from `handle_exception` on."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.is_enabled = False
        # guard(action, *args): an exception ends the trace.
        self.guard = make_guard(self.handle_exception)
        self.disable_torch_function = disable_torch_function
        self.is_plain_type = _PlainTypeCache({Tensor: True, torch.nn.Parameter: True, Shard: False})
        self.dtypes = {getattr(torch, name): value for name, value in native.DTYPES.items() if hasattr(torch, name)}
        # While it is not empty, an activation of a plain type may be a shard.
        self.activation_regions = activations.regions_by_shape
        self.cpu_device = torch.device("cpu")
        get_stream = getattr(torch._C, "_cuda_getCurrentRawStream", None) or (
            lambda device: torch.cuda.current_stream(device).cuda_stream
        )
        self.get_stream = None if getattr(torch.version, "hip", None) else get_stream

    def begin_tracing(self, get_labels: Callable[[Any], Any]) -> None:
        self.get_labels = get_labels
        native.begin_trace(self.session.settings.get("trace_steps") or "", self)
        self.is_enabled = True

    def run_if_enabled(self, action: Callable[..., Any], *args: Any) -> None:
        if self.is_enabled and self.session.is_active:
            self.guard(action, *args)

    def stop_tracing(self, reason: object) -> None:
        """Training and step counting continue."""
        if self.is_enabled:
            self.is_enabled = False
            with contextlib.suppress(RuntimeError):
                native.finish_trace()
            self.session.report_untraced(
                define_message("probe.tracing_stopped", "Tracing stopped after %1 steps: %2").arg(
                    self.session.step + 1, reason
                )
            )

    def handle_exception(self, error: BaseException) -> None:
        reraise_if_asynchronous(error)
        self.stop_tracing(repr(error))

    def get_accumulator(self, leaf: Any) -> Any:
        """Returns the AccumulateGrad node of `leaf`, or None if gradients are disabled."""
        node = (
            call_without_dispatch(lambda: Tensor.view_as(leaf, leaf)).grad_fn
            if self.is_plain_type[type(leaf)]
            else None
        )
        return None if node is None else node.next_functions[0][0]

    def reshape(self, tensor: Any, shape: Any) -> Any:
        return (
            call_without_dispatch(lambda: Tensor.reshape(tensor, shape)) if self.is_plain_type[type(tensor)] else tensor
        )

    def locate_shard(self, tensor: Any, is_batched: bool) -> tuple[Any, ...]:
        """Returns the tensor to read, followed by the fields of ShardPosition if it is a shard."""
        location: tuple[Any, ...] = call_without_dispatch(lambda: self._locate_shard(tensor, is_batched))
        return location

    def _locate_shard(self, tensor: Any, is_batched: bool) -> tuple[Any, ...]:
        if type(tensor) is Shard:
            shard = tensor
        elif dtensor.is_dtensor(tensor):
            shard = dtensor.get_shard(tensor)
        else:
            local_region = activations.find_region(tensor) if is_batched else None
            tensor = dtensor.unwrap_collective(tensor)
            if local_region is None:
                return (tensor,)
            shard = Shard(tensor if local_region.element_count else None, local_region)
        local_tensor, region = shard
        if local_tensor is not None and (region.group.rank_count == 1 or not self.is_plain_type[type(local_tensor)]):
            return (local_tensor,)
        # The kernels take an index offset only for a single row of consecutive elements.
        if local_tensor is not None and (is_batched or not region.is_contiguous):
            local_tensor = shard.pad_to_global_shape()
        global_count = compute_product(region.global_shape)
        return (local_tensor, region.first_index, region.element_count, global_count, *region.group)

    def report_untraced_tensor(self, tensor: Any) -> None:
        """Called for a tensor that the native library cannot read."""
        if self.is_plain_type[type(tensor)] and Tensor.numel(tensor) == 0:
            return
        self.session.report_untraced(
            define_message(
                "probe.unsupported_tensors_untraced",
                "Some tensors are not traced: sparse, nested, complex, quantized, sharded and vmapped tensors, "
                "and devices other than CPU and CUDA, are unsupported.",
            )
        )

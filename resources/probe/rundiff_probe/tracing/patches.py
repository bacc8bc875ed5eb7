"""Patches PyTorch's functions for tracing. Each patch calls only the original while torch.compile traces it.

A replacement of Module.__call__ must name its first argument `self`, or PyTorch's profiler crashes.
"""

from __future__ import annotations

import functools
import re
import sys
from collections import deque
from typing import Any, Callable

import torch

from .. import native
from ..compiled.dynamo import instrument_dynamo
from ..compiled.recorder import GraphRecorder
from ..isolation import is_compiling, patch_attribute
from ..messages import define_message
from ..modules import FULL, OPAQUE
from ..session import Session
from .calls import CallTracker
from .cuda_graphs import Capture, CudaGraphTracker
from .passes import PassTracker
from .tensor_recorder import TensorRecorder, make_label_reader
from .updates import UpdateTracker

_MIN_TORCH_VERSION = 1, 10
# Their compiled functions call no module of the script, and are decorated on import.
_COMPILING_LIBRARIES = "torch.", "deepspeed."


class _TracingState:
    """The patches' state for the current training. A forked child or a pool's next task resets it."""

    def __init__(self, session: Session, is_tracing: bool) -> None:
        self.session = session
        self._call_module = torch.nn.Module.__call__
        self._get_labels = make_label_reader() if is_tracing else None
        self._create_trackers()

    def _create_trackers(self) -> None:
        self.recorder = TensorRecorder(self.session)
        self.passes = PassTracker(self.recorder)
        self.updates = UpdateTracker(self.passes)
        self.calls = CallTracker(self.passes, self._call_module)
        self.graph_recorder = GraphRecorder(self.passes, self.calls)
        self.graphs = CudaGraphTracker(self.passes, self.calls, self.updates)
        if self._get_labels is not None:
            self.recorder.begin_tracing(self._get_labels)

    def reset(self) -> None:
        self.recorder.is_enabled = False
        self.passes.weights.remove_hooks()
        self._create_trackers()

    def finish_trace(self) -> None:
        if self.recorder.is_enabled:
            self.updates.finish_manual_update()
            self.passes.end_pass()
            self.recorder.is_enabled = False
            native.finish_trace()

    def finish_forward_steps(self) -> None:
        if self.recorder.is_enabled:
            if self.passes.is_open:
                self.passes.end_evaluation()
            self.passes.forward_steps.confirm_steps()
            self.session.step = self.passes.forward_steps.step_count - 1


def install(session: Session) -> None:
    is_tracing = session.settings.get("trace") is not False
    if is_tracing and tuple(map(int, re.findall(r"\d+", torch.__version__)[:2])) < _MIN_TORCH_VERSION:
        session.warn(
            define_message(
                "probe.torch_too_old", "PyTorch %1 is not traced: tracing requires version 1.10 or later."
            ).arg(torch.__version__)
        )
        is_tracing = False
    state = _TracingState(session, is_tracing)
    session.on_reset.append(state.reset)
    session.on_start.append(lambda: state.updates.attach_to_wrappers())
    session.on_exit.append(state.finish_trace)
    session.on_forward_only_exit.append(state.finish_forward_steps)
    _wrap_optimizers(state)
    _wrap_scaler(state)
    if hasattr(torch.cuda, "make_graphed_callables"):
        _wrap_cuda_graphs(state)
    if not is_tracing:
        _wrap_start(session)
        return
    session.on_update.append(lambda: state.calls.context.note_update())
    session.on_exit.append(lambda: state.calls.context.write_sources())
    _raise_mmap_threshold()
    _wrap_modules(state)
    _wrap_backward(state)
    _wrap_loaders(state)
    _wrap_swapping(state)
    _wrap_compilation(state)
    _wrap_reactive_schedule(state)


def _raise_mmap_threshold() -> None:
    """Freeing a large block raises glibc's mmap and trim thresholds.

    Otherwise the probe's allocations can make glibc return the tensors' memory to the system at every step.
    """
    bytes(31 << 20)


def _wrap_start(session: Session) -> None:
    """With trace=false, the other components still need the registered models."""
    original = torch.nn.Module.__call__

    @functools.wraps(original)
    def call_module(self: Any, *args: Any, **kwargs: Any) -> Any:
        if not is_compiling() and session.step < 0 and torch.is_grad_enabled():
            session.guard(register_module, self)
        return original(self, *args, **kwargs)

    def register_module(module: Any) -> None:
        modules = session.modules
        if (modules.info_by_id.get(id(module)) or modules.register_module(module, None)).has_parameters:
            session.start_training()

    torch.nn.Module.__call__ = call_module


def _wrap_modules(state: _TracingState) -> None:
    original = torch.nn.Module.__call__

    @functools.wraps(original)
    def call_module(self: Any, *args: Any, **kwargs: Any) -> Any:
        if is_compiling():
            return original(self, *args, **kwargs)
        if not state.recorder.is_enabled:
            if state.graphs.capture is None:
                return original(self, *args, **kwargs)
            call = functools.partial(original, self, *args, **kwargs)
            return state.graphs.run_in_capture(call, Capture.add_call, self, args, kwargs)
        if state.session.traces_compiled_code and state.graph_recorder.is_compiler_module(self):
            return original(self, *args, **kwargs)
        if state.passes.update_pass_count and not state.passes.is_open:
            state.recorder.run_if_enabled(state.updates.finish_manual_update)
        return state.calls.call_module(self, args, kwargs)

    def replicate_module(original: Callable[..., Any], module: Any) -> Any:
        replica, modules = original(module), state.session.modules
        if id(module) in modules.info_by_id:
            modules.add_module(replica, modules.info_by_id[id(module)])
        return replica

    torch.nn.Module.__call__ = call_module
    patch_attribute(torch.nn.Module, "_replicate_for_data_parallel", replicate_module)


def _wrap_backward(state: _TracingState) -> None:
    def prepare_backward(roots: Any) -> None:
        state.calls.set_training_thread()
        state.updates.prepare_backward()
        if state.recorder.is_enabled:
            state.passes.prepare_backward(roots)

    def remove_hooks() -> None:
        native.remove_node_hooks()
        state.passes.weights.remove_hooks()
        state.session.report_untraced(
            define_message(
                "probe.compiled_backward_untraced",
                "Module gradients are not traced in a backward pass that uses compiled autograd.",
            )
        )

    def backward(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        recorder, passes, thread_state = state.recorder, state.passes, state.calls.thread_state
        roots = args[0] if args else kwargs.get("tensors")
        if state.graphs.capture is not None:
            return state.graphs.run_in_capture(lambda: original(*args, **kwargs), Capture.add_backward, roots)
        # Activation checkpointing and modules may call backward() recursively.
        is_outermost = recorder.is_enabled and not (
            passes.backward_depth or thread_state.stack or thread_state.is_muted
        )
        if is_outermost:
            recorder.guard(prepare_backward, roots)
        # Compiled autograd would make Dynamo trace the probe's hooks.
        if getattr(sys.modules.get("torch._dynamo.compiled_autograd"), "compiled_autograd_enabled", False):
            recorder.guard(remove_hooks)
        if not is_outermost:
            return original(*args, **kwargs)
        passes.backward_depth += 1
        try:
            return original(*args, **kwargs)
        finally:
            passes.backward_depth -= 1
            recorder.run_if_enabled(passes.end_pass)

    patch_attribute(torch.autograd, "backward", backward)


def _wrap_optimizers(state: _TracingState) -> None:
    def step(original: Callable[..., Any], optimizer: Any, *args: Any, **kwargs: Any) -> Any:
        if state.graphs.capture is not None:
            return state.graphs.run_in_capture(
                lambda: original(optimizer, *args, **kwargs), Capture.add_update, optimizer
            )
        return state.updates.step(original, optimizer, args, kwargs)

    def register_optimizer(optimizer: Any) -> None:
        state.session.add_optimizer(optimizer)
        optimizer_type = type(optimizer)
        if not getattr(optimizer_type.step, "_rundiff", False) or optimizer_type not in patched_types:
            patched_types.add(optimizer_type)
            patch_attribute(optimizer_type, "step", step)
            optimizer_type.step._rundiff = True

    def initialize_optimizer(original: Callable[..., Any], optimizer: Any, *args: Any, **kwargs: Any) -> Any:
        result = original(optimizer, *args, **kwargs)
        state.session.guard(register_optimizer, optimizer)
        return result

    patched_types: set[type] = set()
    patch_attribute(torch.optim.Optimizer, "__init__", initialize_optimizer)
    patch_attribute(torch.optim.Optimizer, "__setstate__", initialize_optimizer)


def _wrap_scaler(state: _TracingState) -> None:
    scaler = getattr(getattr(torch, "amp", None), "GradScaler", None)
    scaler = scaler or getattr(getattr(torch.cuda, "amp", None), "GradScaler", None)

    def scale(original: Callable[..., Any], self: Any, *args: Any, **kwargs: Any) -> Any:
        result = original(self, *args, **kwargs)
        state.passes.loss_scale = vars(self).get("_scale")
        return result

    def step(original: Callable[..., Any], self: Any, optimizer: Any, *args: Any, **kwargs: Any) -> Any:
        if state.graphs.capture is not None:
            return original(self, optimizer, *args, **kwargs)
        return state.updates.run_scaler_step(original, self, optimizer, args, kwargs)

    def initialize_scaler(original: Callable[..., Any], self: Any, *args: Any, **kwargs: Any) -> Any:
        # FSDP's ShardedGradScaler overrides scale() without calling its base.
        if "scale" in vars(type(self)) and type(self) not in patched_types:
            patched_types.add(type(self))
            patch_attribute(type(self), "scale", scale)
        return original(self, *args, **kwargs)

    patched_types = {scaler}
    if scaler is not None:
        patch_attribute(scaler, "__init__", initialize_scaler)
        patch_attribute(scaler, "scale", scale)
        patch_attribute(scaler, "step", step)


def _wrap_loaders(state: _TracingState) -> None:
    iterator_class = torch.utils.data.dataloader._BaseDataLoaderIter

    def iterate_loader(original: Callable[..., Any], loader: Any) -> Any:
        iterator = original(loader)
        state.recorder.run_if_enabled(state.passes.batches.register_iterator, loader, iterator)
        return iterator

    def reset(original: Callable[..., Any], iterator: Any, *args: Any, **kwargs: Any) -> Any:
        vars(iterator).pop("_rundiff_indices", None)
        return original(iterator, *args, **kwargs)

    def get_next_index(original: Callable[..., Any], iterator: Any) -> Any:
        indices = original(iterator)
        if state.recorder.is_enabled:
            vars(iterator).setdefault("_rundiff_indices", deque()).append(indices)
        return indices

    def fetch_batch(original: Callable[..., Any], iterator: Any) -> Any:
        recorder, batches, thread_state = state.recorder, state.passes.batches, state.calls.thread_state
        # Transforms are modules too, and a dataset may iterate a nested loader.
        is_nested, thread_state.is_muted = thread_state.is_muted, True
        try:
            batch = original(iterator)
        except StopIteration:
            recorder.run_if_enabled(batches.mark_exhausted, iterator)
            raise
        finally:
            thread_state.is_muted = is_nested
        if not is_nested:
            recorder.run_if_enabled(batches.register_batch, iterator, batch)
        return batch

    patch_attribute(torch.utils.data.DataLoader, "__iter__", iterate_loader)
    patch_attribute(iterator_class, "_reset", reset)
    patch_attribute(iterator_class, "_next_index", get_next_index)
    patch_attribute(iterator_class, "__next__", fetch_batch)


def _wrap_swapping(state: _TracingState) -> None:
    """swap_tensors(), used to convert or load a model, rejects a tensor that has a weak reference."""

    def swap_tensors(original: Callable[..., Any], t1: Any, t2: Any) -> Any:
        native.clear_tensor_cache(state.calls.thread_state.pass_state)
        for tensor in t1, t2:
            state.session.guard(state.passes.weights.release_parameter, tensor)
        return original(t1, t2)

    if hasattr(torch.utils, "swap_tensors"):
        patch_attribute(torch.utils, "swap_tensors", swap_tensors)


def _wrap_reactive_schedule(state: _TracingState) -> None:
    """With ReduceLROnPlateau, rounding drift can legitimately make learning rates differ."""

    def step(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        state.recorder.run_if_enabled(
            native.register_site, native.Phase.UPDATE, native.TensorRole.OPTION, None, "reactive", False
        )
        return original(*args, **kwargs)

    patch_attribute(torch.optim.lr_scheduler.ReduceLROnPlateau, "step", step)


def _wrap_compilation(state: _TracingState) -> None:
    session = state.session
    is_instrumentation_pending = bool(session.settings.get("trace_compiled"))

    def enable_graph_tracing() -> None:
        try:
            instrument_dynamo(session, lambda: state.graph_recorder)
            session.traces_compiled_code = True
        except (AttributeError, ImportError):
            session.warn(
                define_message("probe.trace_compiled_unsupported", "trace_compiled does not support PyTorch %1.").arg(
                    torch.__version__
                )
            )

    def compile_target(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        nonlocal is_instrumentation_pending
        # Importing Dynamo takes seconds, so wait until the script needs it.
        if is_instrumentation_pending:
            is_instrumentation_pending = False
            session.guard(enable_graph_tracing)
        target = args[0] if args else kwargs.get("model")
        is_function = callable(target) and not isinstance(target, torch.nn.Module)
        is_opaque = not kwargs.get("disable") and not session.traces_compiled_code
        if (
            is_function
            and is_opaque
            and not (getattr(target, "__module__", None) or "").startswith(_COMPILING_LIBRARIES)
        ):
            state.recorder.run_if_enabled(state.passes.opaque_regions.record_function)
        return original(*args, **kwargs)

    def compile_module(original: Callable[..., Any], module: Any, *args: Any, **kwargs: Any) -> Any:
        module_info = session.modules.info_by_id.get(id(module))
        if module_info is not None and module_info.trace_mode == FULL:
            module_info.trace_mode = OPAQUE
        return original(module, *args, **kwargs)

    if hasattr(torch, "compile"):
        patch_attribute(torch, "compile", compile_target)
    if hasattr(torch.nn.Module, "compile"):
        patch_attribute(torch.nn.Module, "compile", compile_module)


def _wrap_cuda_graphs(state: _TracingState) -> None:
    def begin_capture(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        return state.graphs.begin_capture(lambda: original(*args, **kwargs))

    def end_capture(original: Callable[..., Any], graph: Any) -> Any:
        return state.graphs.end_capture(graph, lambda: original(graph))

    def replay(original: Callable[..., Any], graph: Any) -> Any:
        return state.graphs.replay(graph, lambda: original(graph))

    def make_graphed_callables(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        return state.graphs.run_untraced(lambda: original(*args, **kwargs))

    patch_attribute(torch.cuda.CUDAGraph, "capture_begin", begin_capture)
    patch_attribute(torch.cuda.CUDAGraph, "capture_end", end_capture)
    patch_attribute(torch.cuda.CUDAGraph, "replay", replay)
    patch_attribute(torch.cuda, "make_graphed_callables", make_graphed_callables)
